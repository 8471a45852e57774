import * as http from 'node:http';
import * as https from 'node:https';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { packageVersion } from '../common';

export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** A whole reply, or why none came. */
export type Reply =
  { status: number; text: string; retryAfterSeconds?: number } | { cause: string };

/** Common firewalls refuse a request that has none. */
export const USER_AGENT = `Ventuno/${packageVersion()}`;

const MAX_REPLY_BYTES = 16 * 1024;
const MAX_RETRY_AFTER_SECONDS = 3600;

/** An idle connection is closed before a common server would close it, so that no call meets a closing one. */
const KEEP_ALIVE = { keepAlive: true, timeout: 2000 };

const CLIENTS = {
  plain: { request: http.request, agent: new http.Agent(KEEP_ALIVE) },
  secure: { request: https.request, agent: new https.Agent(KEEP_ALIVE) },
};
const utf8 = new TextDecoder();

/**
 * Sends a request once, with its reply bounded in size and time. It never throws. Node's own client follows no
 * redirect and uses no proxy, so a signed call goes only to the address that the host has set.
 */
export function postOnce(
  { url, headers, body }: Outgoing,
  seconds: number,
  { needsBody = true } = {},
): Promise<Reply> {
  const { request, agent } = /^https:/i.test(url) ? CLIENTS.secure : CLIENTS.plain;
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Reply>((resolve, reject) => {
    const sent = request(url, { method: 'POST', headers, agent }, (response) => {
      readReply(response, needsBody).then(resolve, reject);
    });
    timer = setTimeout(() => {
      resolve({ cause: `no answer in ${seconds} s` });
      sent.destroy();
    }, seconds * 1000);
    sent.on('error', reject).end(body);
  })
    .catch((error: unknown) => ({ cause: describeFailure(error as NodeJS.ErrnoException) }))
    .finally(() => clearTimeout(timer));
}

async function readReply(response: http.IncomingMessage, needsBody: boolean): Promise<Reply> {
  const { statusCode: status = 0, headers } = response;
  const isGzipped = needsBody && headers['content-encoding'] === 'gzip';
  const body = isGzipped ? pipeline(response, createGunzip(), () => undefined) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES && !needsBody) break;
    if (size > MAX_REPLY_BYTES) return { cause: `a reply of more than ${MAX_REPLY_BYTES} bytes` };
    chunks.push(chunk);
  }
  const retryAfter = headers['retry-after'];
  const retryAfterSeconds = retryAfter ? readRetryAfter(retryAfter) : undefined;
  return { status, text: utf8.decode(Buffer.concat(chunks)), retryAfterSeconds };
}

/** The header is either a number of seconds or a date. */
function readRetryAfter(header: string): number | undefined {
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_RETRY_AFTER_SECONDS) : undefined;
}

function describeFailure({ name, code = name }: NodeJS.ErrnoException): string {
  if (code === 'ECONNREFUSED') return 'a refused connection';
  return code === 'ECONNRESET' ? 'a dropped connection' : `no usable answer (${code})`;
}
