import cors, { type FastifyCorsOptions } from '@fastify/cors';
import type { FastifyInstance, FastifyRequest } from 'fastify';

/** The routes that a player's front-end calls. They use no cookies, so any origin is safe. */
const SESSION_ROUTES =
  /^\/(rounds(\/[^/]+(\/actions)?)?|sessions\/current[^?]*|games[^?]*|demo\/sessions|openapi\.json)(\?|$)/;

/** A preflight is allowed whichever headers it asks for. */
const OPEN: FastifyCorsOptions = {
  origin: '*',
  methods: 'GET, POST',
  exposedHeaders: 'Idempotent-Replayed, Retry-After, X-Request-Id',
  maxAge: 7200,
  strictPreflight: false,
};

const OPEN_TO_USUAL_HEADERS: FastifyCorsOptions = {
  ...OPEN,
  allowedHeaders: 'Authorization, Content-Type, Idempotency-Key, X-Request-Id',
};

const CLOSED: FastifyCorsOptions = { origin: false };

function optionsFor({ url, headers }: FastifyRequest): FastifyCorsOptions {
  if (!SESSION_ROUTES.test(url)) return CLOSED;
  return headers['access-control-request-headers'] === undefined ? OPEN_TO_USUAL_HEADERS : OPEN;
}

export function allowBrowsers(fastify: FastifyInstance): void {
  void fastify.register(cors, {
    delegator: (request, answer) => answer(null, optionsFor(request)),
  });
  // The plugin adds `Vary: Origin`, which would split caches, though every origin gets one answer.
  fastify.addHook('onRequest', (_, reply, next) => {
    void reply.removeHeader('Vary');
    next();
  });
}
