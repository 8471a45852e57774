import { createParser } from 'eventsource-parser';
import { errorIn, VentunoError } from './errors';

export interface Endpoint {
  /** Where the server is, including any path prefix. In a browser it may be relative to the page. */
  url: string | URL;
  /** The session's token. */
  token: string;
  /** Replaces the global `fetch`, for example in a test. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface HttpRequest {
  method?: 'POST' | 'DELETE';
  path: string;
  body?: object;
  idempotencyKey?: string;
  /** The reply is not JSON. */
  isText?: boolean;
  timeoutMs?: number;
}

const REPLY_TIMEOUT_MS = 12_000;
/** This is three missed heartbeats. A connection can die without closing. */
const SILENCE_MS = 16_000;

/** Whether the text is valid in an Authorization header. */
export const isCredential = (text: unknown): boolean =>
  typeof text === 'string' && /^[!-~]{1,512}$/.test(text);

/** Ends early if the signal aborts, so that no timer keeps a Node process alive. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener('abort', end);
    if (signal.aborted) end();
  });

function baseOf(url: string | URL): URL {
  const page = typeof location === 'undefined' ? undefined : location.href;
  const wrong = new TypeError(`url must be the server's http or https address: ${String(url)}`);
  let base;
  try {
    base = new URL(url, page);
  } catch {
    throw wrong;
  }
  if (!url || !['http:', 'https:'].includes(base.protocol)) throw wrong;
  if (!base.pathname.endsWith('/')) base.pathname += '/';
  return base;
}

/** Single attempts at requests. Every failure is a `VentunoError`. */
export class Http {
  private readonly base: URL;

  constructor(private readonly endpoint: Endpoint) {
    this.base = baseOf(endpoint.url);
    if (!isCredential(endpoint.token))
      throw new VentunoError('unauthenticated', 'token must be a session’s token.');
  }

  send<Data>(request: HttpRequest, signal?: AbortSignal): Promise<Data> {
    return this.exchange(request, signal, async (response) => {
      const isText = request.isText === true || response.status === 204;
      return (await (isText ? response.text() : response.json())) as Data;
    });
  }

  /** Reads server-sent events until the stream ends or falls silent. EventSource cannot send a token. */
  stream(
    path: string,
    signal: AbortSignal,
    on: { open: () => void; message: (name: string | undefined, data: unknown) => void },
  ): Promise<void> {
    return this.exchange(
      { path, timeoutMs: SILENCE_MS },
      signal,
      async ({ body }, restartTimer) => {
        if (!body) return;
        const [reader, decoder] = [body.getReader(), new TextDecoder()];
        const parser = createParser({
          onEvent: ({ event, data }) => on.message(event, JSON.parse(data)),
        });
        on.open();
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          restartTimer();
          parser.feed(decoder.decode(chunk.value, { stream: true }));
        }
      },
    );
  }

  private async exchange<Data>(
    { method, path, body, idempotencyKey, timeoutMs = REPLY_TIMEOUT_MS }: HttpRequest,
    signal: AbortSignal | undefined,
    read: (response: Response, restartTimer: () => void) => Promise<Data>,
  ): Promise<Data> {
    const { token, fetch: send = fetch } = this.endpoint;
    const attempt = new AbortController();
    const init = {
      method,
      body: JSON.stringify(body),
      headers: {
        Authorization: `Bearer ${token}`,
        ...(body && { 'Content-Type': 'application/json' }),
        ...(idempotencyKey && { 'Idempotency-Key': idempotencyKey }),
      },
      signal: attempt.signal,
    };
    const abort = () => attempt.abort();
    let timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    try {
      const response = await send(new URL(path, this.base).href, init);
      if (!response.ok) throw errorIn(response, await response.json());
      return await read(response, () => {
        clearTimeout(timer);
        timer = setTimeout(abort, timeoutMs);
      });
    } catch (cause) {
      abort();
      throw cause instanceof VentunoError ? cause : Object.assign(errorIn(), { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }
}
