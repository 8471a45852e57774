import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { type LogName, show } from '../../evidence';
import { type Fields, isObject } from '../../game/engine';
import { type Chunks, UsageError } from '../../infra/common';
import { naming } from '../input/files';
import { jsonIn } from '../input/kept-checkpoint';

export type Query = Record<string, string | number | boolean | null | undefined>;

export const PATHS: Record<LogName, string> = { rounds: '/audit', books: '/audit/books' };

/** A report may wait a minute for its turn, and run for two. */
const TIMEOUT_MS = 300_000;
const MAX_JSON_BYTES = 128 * 2 ** 20;
const MAX_ATTEMPTS = 4;

/** The server answered with an error. `problemCode` is the `code` in its answer, if there was one. */
class ServerRefusal extends UsageError {
  constructor(
    message: string,
    readonly problemCode: unknown,
  ) {
    super(message);
  }
}

/** The server under audit. If it does not answer, the audit stops with no finding, and the state stays as it was. */
export class AuditedServer {
  private dispatcher: Promise<Dispatcher> | undefined;

  constructor(
    private readonly url: string,
    private readonly apiKey: string,
  ) {}

  async *download(path: string, query: Query): Chunks {
    const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
      value === null || value === undefined ? [] : [[name, String(value)]],
    );
    try {
      yield* await this.answerTo(`${this.url}${path}?${new URLSearchParams(given).toString()}`);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      throw new UsageError(`the server did not answer in full (${message || String(code)})`);
    }
  }

  json(path: string, query: Query = {}): Promise<Fields> {
    return naming(this.nameOf(path), async () => {
      const fields = await objectIn(this.download(path, query));
      if (!fields) throw new UsageError('the answer is not a JSON object: is --url right?');
      return fields;
    });
  }

  nameOf(path: string): string {
    return `GET ${this.url}${path}`;
  }

  private async answerTo(url: string): Promise<Chunks> {
    const { request } = await loadClient();
    const dispatcher = await (this.dispatcher ??= createDispatcher());
    for (let attempt = 1; ; attempt++) {
      const { statusCode, body } = await request(url, {
        headers: { authorization: `Bearer ${this.apiKey}`, 'user-agent': 'ventuno audit' },
        dispatcher,
        headersTimeout: TIMEOUT_MS,
        bodyTimeout: TIMEOUT_MS,
      });
      if (statusCode === 200) return body;
      const { detail = 'no reason was given', code } = (await objectIn(body)) ?? {};
      if (attempt === MAX_ATTEMPTS || ![429, 503].includes(statusCode)) {
        const hint = statusCode === 401 ? '. Check VENTUNO_KEY' : '';
        throw new ServerRefusal(`status ${statusCode}, ${show(detail)}${hint}`, code);
      }
      await sleep(1000 * attempt);
    }
  }
}

/** It is loaded only for a request, so that `verify` starts sooner. */
const loadClient = () => import('undici');

async function createDispatcher(): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await loadClient();
  try {
    // Many proxies allow a tunnel only to port 443, so plain http is forwarded.
    return new EnvHttpProxyAgent({ proxyTunnel: false });
  } catch {
    // The value is not shown, because it may hold a password.
    throw new UsageError(
      'HTTPS_PROXY and HTTP_PROXY must be URLs, such as http://proxy.example:3128',
    );
  }
}

/** Gives the code of the server's refusal, if that is what caused the error. */
export function refusalCodeOf(error: unknown): unknown {
  if (error instanceof ServerRefusal) return error.problemCode;
  return error instanceof Error ? refusalCodeOf(error.cause) : undefined;
}

async function objectIn(source: Chunks): Promise<Fields | null> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of source) {
    length += chunk.length;
    if (length > MAX_JSON_BYTES) throw new UsageError('the answer is over 128 MiB long');
    chunks.push(chunk);
  }
  const value = jsonIn(Buffer.concat(chunks).toString());
  return isObject(value) ? value : null;
}
