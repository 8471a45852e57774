// Writes openapi/openapi.json from the built code. Preview mode needs no database.
require('reflect-metadata');
const { writeFileSync } = require('node:fs');
const { NestFactory } = require('@nestjs/core');
const { FastifyAdapter } = require('@nestjs/platform-fastify');
const { packagePath } = require('../dist/src/infra/common/package-root');
const { AppModule } = require('../dist/src/server/app.module');
const { describeApi } = require('../dist/src/server/openapi');

const root = AppModule.with({}, { database: {}, keyring: {}, isSandbox: true }, {});
NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: ['error'] }).then((app) => {
  writeFileSync(
    packagePath('openapi/openapi.json'),
    `${JSON.stringify(describeApi(app), null, 2)}\n`,
  );
});
