import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import axios, { type AxiosError } from 'axios';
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

const client = axios.create({
  httpAgent: new HttpAgent(KEEP_ALIVE),
  httpsAgent: new HttpsAgent(KEEP_ALIVE),
  // A signed call goes only to the address that the host has set.
  maxRedirects: 0,
  proxy: false,
  maxContentLength: MAX_REPLY_BYTES,
  // The body is signed, so it must go out byte for byte.
  transformRequest: [],
  responseType: 'text',
  validateStatus: null,
});

/** Sends a request once, with its reply bounded in size and time. It never throws. */
export async function postOnce({ url, headers, body }: Outgoing, seconds: number): Promise<Reply> {
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const reply = await client.post<string>(url, body, { headers, signal });
    const retryAfterSeconds = readRetryAfter(String(reply.headers['retry-after'] ?? ''));
    return { status: reply.status, text: reply.data, retryAfterSeconds };
  } catch (error) {
    return {
      cause: signal.aborted ? `no answer in ${seconds} s` : describeFailure(error as AxiosError),
    };
  }
}

/** The header is either a number of seconds or a date. */
function readRetryAfter(header: string): number | undefined {
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_RETRY_AFTER_SECONDS) : undefined;
}

function describeFailure({ name, code = name, message }: AxiosError): string {
  if (message.startsWith('maxContentLength'))
    return `a reply of more than ${MAX_REPLY_BYTES} bytes`;
  if (code === 'ECONNREFUSED') return 'a refused connection';
  if (code === 'ECONNRESET' || code === 'ERR_BAD_RESPONSE') return 'a dropped connection';
  return `no usable answer (${code})`;
}
