import cors, { type FastifyCorsOptions } from '@fastify/cors';
import type { FastifyInstance, FastifyRequest } from 'fastify';

/** The routes that a player's front-end calls. They use no cookies, so any origin is safe. */
const SESSION_ROUTES =
  /^\/(rounds(\/[^/]+(\/actions|\/evidence)?)?|sessions\/current[^?]*|games[^?]*|demo\/sessions|openapi\.json)(\?|$)/;

const READABLE = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': 'Idempotent-Replayed, Retry-After, X-Request-Id',
};

/** A preflight is allowed whichever headers it asks for. */
const OPEN: FastifyCorsOptions = {
  origin: '*',
  methods: 'GET, POST, DELETE',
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
  fastify.addHook('onRequest', ({ url }, reply, next) => {
    if (SESSION_ROUTES.test(url)) void reply.headers(READABLE);
    next();
  });
  // In a scope of its own the plugin sees only preflights, and does not work out its options for each bet.
  void fastify.register(async (preflights) => {
    await preflights.register(cors, {
      delegator: (request, answer) => answer(null, optionsFor(request)),
    });
    // It adds `Vary: Origin` even to a refusal, though every origin gets one answer.
    preflights.addHook('onRequest', (_, reply, next) => {
      void reply.removeHeader('Vary');
      next();
    });
  });
}
