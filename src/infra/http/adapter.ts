import { randomUUID } from 'node:crypto';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { invalidField, Refusal } from '../common';
import type { Logger } from '../config';
import type { Database } from '../db';
import { handleInTurn, MAX_STALL_MS } from './connections';
import { allowBrowsers } from './cors';
import {
  MAX_BODY_BYTES,
  PROBLEM_JSON,
  type ProblemFilter,
  problemOf,
  SEND_JSON,
  sendProblem,
} from './problem';
import { spoolForHttp10 } from './spool';

/** Past this many reads and writes waiting for the database, a quick 503 serves better than a slow 200. */
const MAX_BACKLOG = 512;
const OVERLOADED = new Refusal('unavailable', 'The server is busy. Send the same request again.');

export function createAdapter(database: Database, logger: Logger, problems: ProblemFilter) {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 30_000,
    connectionTimeout: MAX_STALL_MS,
    http: { connectionsCheckingInterval: 1000 },
    routerOptions: { maxParamLength: 16 * 1024 },
    // Requests that reach a closing server are still answered properly.
    return503OnClosing: false,
    skipMiddie: true,
    genReqId: requestIdOf,
    frameworkErrors: (error: Error, _: FastifyRequest, reply: FastifyReply) =>
      problems.answer(error, reply),
    clientErrorHandler: refuseBrokenHttp,
  });
  const fastify = adapter.getInstance<FastifyInstance>();

  // Nest cannot give a route its own limit, but it passes the route's config on.
  fastify.addHook('onRoute', (route) => {
    const config: { bodyLimit?: number } | undefined = route.config;
    route.bodyLimit = config?.bodyLimit;
  });

  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => {
    try {
      done(null, parseJson(body as Buffer));
    } catch (error) {
      // V8 quotes the text around the fault, which may be a secret.
      const fault = (error as Error).message.replace(/, (\.{3})?".*/s, '');
      done(invalidField('body', `must be JSON in UTF-8 (${fault})`));
    }
  });

  // Some clients label an empty body as a form.
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => {
    if (body.length === 0) done(null, undefined);
    else done(new Refusal('unsupported_media_type', SEND_JSON));
  });

  fastify.addHook('onRequest', (request, reply, next) =>
    handleInTurn(request.raw, reply.raw, next),
  );
  spoolForHttp10(fastify);

  fastify.addHook('onRequest', (request, reply, next) => {
    void reply.headers({
      'X-Request-Id': request.id,
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
    });
    next();
  });

  // The CORS headers come before any refusal, so that a browser can read the refusal.
  allowBrowsers(fastify);

  fastify.addHook('onRequest', (request, reply, next) => {
    const costsNothing = request.method === 'OPTIONS' || request.url.startsWith('/health/');
    if (database.backlog < MAX_BACKLOG || costsNothing) next();
    else sendProblem(reply, OVERLOADED);
  });

  // The route and not the URL, and no headers: neither a player's id nor a token is logged.
  fastify.addHook('onResponse', ({ id, method, routeOptions }, reply, next) => {
    const ms = Math.round(reply.elapsedTime * 10) / 10;
    logger.info(
      { requestId: id, method, route: routeOptions.url, status: reply.statusCode, ms },
      'request',
    );
    next();
  });
  return adapter;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Some clients send the content type with no body, even on DELETE. */
const parseJson = (body: Buffer): unknown =>
  body.length === 0 ? undefined : JSON.parse(utf8.decode(body));

function requestIdOf({ headers }: Pick<IncomingMessage, 'headers'>): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.-]{1,64}$/.test(given) ? given : randomUUID();
}

function refuseBrokenHttp(error: NodeJS.ErrnoException, socket: Socket): void {
  // Browsers and proxies open connections ahead of need, and would take this for a later answer.
  if (socket.writable && socket.bytesRead > 0) socket.write(answerToBroken(error));
  socket.destroySoon();
}

function answerToBroken({ code, message }: NodeJS.ErrnoException): string {
  const head = (status: number) =>
    `HTTP/1.1 ${status} ${String(STATUS_CODES[status])}\r\nConnection: close\r\n`;
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') return `${head(408)}Content-Length: 0\r\n\r\n`;
  const refusal = new Refusal('invalid_request', `This is not a valid request: ${message}.`);
  const body = JSON.stringify(problemOf(refusal, randomUUID()));
  return `${head(400)}Content-Type: ${PROBLEM_JSON}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}
