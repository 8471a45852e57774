import type { INestApplication } from '@nestjs/common';
import { type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { describeApi } from './openapi';

interface Sent {
  url: string;
  headers: Record<string, string | undefined>;
}

interface Answer {
  url: string;
  status: number;
  body?: { id?: string; token?: string };
}

interface DocsWindow {
  location: URL;
  ui?: { preauthorizeApiKey(scheme: string, value: string): void };
  /** By the path's word for them, the ids of what the page has made last. */
  madeIds?: Record<string, string | undefined>;
}

// These two are sent to the browser as text, so they can use nothing from outside themselves.

/** Puts in what no example can know: the path's prefix, a new key, and the id of what was just made. */
export function requestInterceptor(request: Sent): Sent {
  const { location, madeIds = {} } = globalThis as unknown as DocsWindow;
  const url = new URL(request.url, location.href);
  const path = url.pathname.replace(
    /\/(\w+)\/019b5473-6a10-7c3e-9d52-3f1a8be07c44/,
    (example, noun: string) => (madeIds[noun] ? `/${noun}/${madeIds[noun]}` : example),
  );
  url.pathname = location.pathname.replace(/\/docs(\/(index\.html)?)?$/, '') + path;
  request.url = url.href;
  if (request.headers['Idempotency-Key'] === '{{$guid}}')
    request.headers['Idempotency-Key'] = crypto.getRandomValues(new Uint32Array(4)).join('-');
  return request;
}

export function responseInterceptor(answer: Answer): Answer {
  const page = globalThis as unknown as DocsWindow;
  const { id, token } = (answer.status === 201 && answer.body) || {};
  if (id) page.madeIds = { ...page.madeIds, [answer.url.split('/').at(-1) ?? '']: id };
  if (token) page.ui?.preauthorizeApiKey('sessionToken', token);
  return answer;
}

export function serveApiDocs(app: INestApplication): void {
  let document: OpenAPIObject | undefined;
  SwaggerModule.setup('docs', app, () => (document ??= describeApi(app)), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Ventuno API',
    swaggerOptions: { validatorUrl: null, requestInterceptor, responseInterceptor },
  });
}
