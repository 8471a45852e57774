# From the repository's root: docker build -f docker/Dockerfile -t ventuno .
FROM node:24-slim AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && mkdir data

FROM node:24-slim
WORKDIR /app
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/package.json ./
COPY --from=build /src/openapi/*.json openapi/
COPY --from=build /src/dist dist
# The one place that it may write to, and only the demo's embedded database does.
COPY --from=build --chown=1000:1000 /src/data data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 VENTUNO_DATA_DIR=data
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s --retries=3 \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/health/ready`).then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["node", "dist/src/cli/main.js"]
CMD ["serve"]
