import type { FastifyReply, FastifyRequest } from 'fastify';

/** The routes that a player's front-end calls. They use no cookies, so any origin is safe. */
const SESSION_ROUTES =
  /^\/(rounds(\/[^/]+(\/actions)?)?|sessions\/current[^?]*|games[^?]*|demo\/sessions|openapi\.json)(\?|$)/;

const USUAL_HEADERS = 'Authorization, Content-Type, Idempotency-Key, X-Request-Id';

export function allowBrowsers(request: FastifyRequest, reply: FastifyReply): 'answered' | 'next' {
  if (!SESSION_ROUTES.test(request.url)) return 'next';
  void reply.headers({
    'Access-Control-Allow-Origin': '*',
    'Access-Control-Expose-Headers': 'Idempotent-Replayed, Retry-After, X-Request-Id',
  });
  if (request.method !== 'OPTIONS') return 'next';
  void reply
    .status(204)
    .headers({
      'Access-Control-Allow-Methods': 'GET, POST',
      'Access-Control-Allow-Headers':
        request.headers['access-control-request-headers'] ?? USUAL_HEADERS,
      Vary: 'Access-Control-Request-Headers',
      'Access-Control-Max-Age': 7200,
    })
    .send();
  return 'answered';
}
