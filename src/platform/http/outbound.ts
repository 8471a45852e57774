import { once } from 'node:events';
import { Agent, request } from 'undici';
import { packageVersion } from '../package-root';

export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** A whole reply, or why none came. */
export type Reply = { status: number; text: string } | { cause: string };

/** Common firewalls refuse a request that has none. */
export const USER_AGENT = `Ventuno/${packageVersion()}`;
const MAX_REPLY_BYTES = 16 * 1024;

// Its own agent: no redirects, and no proxy from the environment.
const dispatcher = new Agent({
  maxResponseSize: MAX_REPLY_BYTES,
  keepAliveTimeout: 2000,
  connectTimeout: 6000,
});

const CAUSES: Record<string, string | undefined> = {
  ECONNREFUSED: 'a refused connection',
  ECONNRESET: 'a dropped connection',
  UND_ERR_SOCKET: 'a dropped connection',
  UND_ERR_RES_EXCEEDED_MAX_SIZE: `a reply of more than ${MAX_REPLY_BYTES} bytes`,
};

/** Sends a request, once, with its reply bounded in size and time. It never throws. */
export async function postOnce(outgoing: Outgoing, seconds: number): Promise<Reply> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), seconds * 1000);
  // undici heeds the signal only once it has connected, which a dead host never lets it do.
  const silence = once(patience.signal, 'abort').then(() => ({
    cause: `no answer in ${seconds} s`,
  }));
  try {
    return await Promise.race([silence, exchange(outgoing, patience.signal)]);
  } finally {
    clearTimeout(timer);
  }
}

async function exchange({ url, headers, body }: Outgoing, signal: AbortSignal): Promise<Reply> {
  try {
    const reply = await request(url, { method: 'POST', headers, body, dispatcher, signal });
    return { status: reply.statusCode, text: await reply.body.text() };
  } catch (error) {
    const { name, code = name } = error as NodeJS.ErrnoException;
    return { cause: CAUSES[code] ?? `no usable answer (${code})` };
  }
}
