import { sleep } from '../common/time';
import { ApiError, codeOf, NO_REPLY, type Reply, unwrap } from './client';

const TIMEOUT_MS = 12_000;
const PAUSES_MS = [300, 1000, 2000, 4000, 8000];

/** `wallet_unavailable` is not retried, because each retry would send another debit. */
const MAX_RETRIES = new Map([
  [NO_REPLY, PAUSES_MS.length],
  ['unavailable', PAUSES_MS.length],
  ['rate_limited', 2],
]);

/** After any other error, no money has moved and no card was drawn. */
export const mayHaveSucceeded = (error: unknown): boolean =>
  [NO_REPLY, 'unavailable', 'internal_error'].includes(codeOf(error));

/** Retrying is safe, because a bet has an idempotency key and an action names its step. */
export async function sendWithRetries<Data>(
  send: (signal: AbortSignal) => Promise<Reply<Data>>,
  onDelay: () => void,
  isObsolete: () => boolean,
): Promise<Data> {
  for (let retries = 0; ; retries++) {
    try {
      return await unwrap(send(AbortSignal.timeout(TIMEOUT_MS)));
    } catch (error) {
      if (!(error instanceof ApiError) || retries >= (MAX_RETRIES.get(error.code) ?? 0))
        throw error;
      if (!isObsolete()) onDelay();
      await sleep(Math.max(PAUSES_MS[retries] ?? 0, error.retryAfterSeconds * 1000));
      if (isObsolete()) throw error;
    }
  }
}
