import type { INestApplication } from '@nestjs/common';
import { type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import { describeApi } from './openapi';
import { operationsOf } from './openapi-operations';

interface Sent {
  url: string;
  headers: Record<string, string | undefined>;
  body?: string;
}

interface Answer {
  url: string;
  status: number;
  body?: { id?: string; token?: string; items?: { id?: string }[] };
}

interface DocsWindow {
  location: URL;
  ui?: { preauthorizeApiKey(scheme: string, value: string): void };
  /** The id of what the page created last, by the word in its path, such as `rounds`. */
  madeIds?: Record<string, string | undefined>;
}

// Both interceptors are sent to the browser as text, so they cannot use anything outside their own bodies.

/** Puts in what no example can know: the path's prefix, a new key and client seed, and the id of what was just made. */
export function requestInterceptor(request: Sent): Sent {
  const { location, madeIds = {} } = globalThis as unknown as DocsWindow;
  const url = new URL(request.url, location.href);
  const path = url.pathname.replace(
    /\/(\w+)\/019b5473-6a10-7c3e-9d52-3f1a8be07c44/,
    (example, noun: string) => (madeIds[noun] ? `/${noun}/${madeIds[noun]}` : example),
  );
  url.pathname = location.pathname.replace(/\/docs(\/(index\.html)?)?$/, '') + path;
  request.url = url.href;
  const random = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
  if (request.headers['Idempotency-Key'] === '{{$guid}}')
    request.headers['Idempotency-Key'] = random();
  request.body &&= request.body.replace('NEW-RANDOM-VALUE', random);
  return request;
}

export function responseInterceptor(answer: Answer): Answer {
  const page = globalThis as unknown as DocsWindow;
  const { token, items, id = items?.[0]?.id } = (answer.status === 201 && answer.body) || {};
  if (id) page.madeIds = { ...page.madeIds, [answer.url.split('/').at(-1) ?? '']: id };
  if (token) page.ui?.preauthorizeApiKey('sessionToken', token);
  return answer;
}

const AFTER_PLAY = {
  name: 'After play',
  description:
    'A bet needs a live session, so sessions end only here. The demo then opens a guest’s session.',
  operationIds: ['leaveSession', 'endSession', 'openDemoSession'],
};

/**
 * The page is run from top to bottom, so it lists the end of a session after the rounds.
 * `/openapi.json` keeps its tags, because generated clients name their classes after them.
 */
export function arrangeForPage(original: OpenAPIObject): OpenAPIObject {
  const document = JSON.parse(JSON.stringify(original)) as OpenAPIObject;
  const { operationIds, ...tag } = AFTER_PLAY;
  for (const operation of operationsOf(document))
    if (operationIds.includes(operation.operationId)) operation.tags = [tag.name];
  document.tags?.splice(
    document.tags.findIndex(({ name }) => name === 'Protection'),
    0,
    tag,
  );
  // A server that is not a sandbox would show an empty heading for the sandbox's routes.
  const used = new Set(operationsOf(document).flatMap(({ tags }) => tags));
  document.tags = document.tags?.filter(({ name }) => used.has(name));
  return document;
}

/** Both the document and the page's script are large and need no key, so all connections share one copy of each. */
export function serveApiDocs(app: INestApplication): void {
  const fastify = app.getHttpAdapter().getInstance() as FastifyInstance;
  let document: OpenAPIObject | undefined;
  let json: Buffer | undefined;
  let script: Buffer | undefined;
  const describe = () => (document ??= describeApi(app));

  fastify.get('/openapi.json', (_, reply) =>
    reply
      .type('application/json; charset=utf-8')
      .send((json ??= Buffer.from(JSON.stringify(describe())))),
  );
  fastify.addHook('onRoute', (route) => {
    if (route.method !== 'GET' || !route.url.endsWith('/swagger-ui-init.js')) return;
    route.onSend = (_, reply, body, done) =>
      done(null, reply.statusCode === 200 ? (script ??= Buffer.from(body as string)) : body);
  });
  SwaggerModule.setup('docs', app, () => arrangeForPage(describe()), {
    raw: false,
    customSiteTitle: 'Ventuno API',
    swaggerOptions: { validatorUrl: null, requestInterceptor, responseInterceptor },
  });
}
