import type { ErrorCode, VentunoError } from './errors';
import { pause } from './http';

const PAUSES_MS = [300, 1000, 2000, 4000, 8000];

/** `wallet_unavailable` is not retried, because each retry would send another debit. */
const MAX_RETRIES = new Map<ErrorCode, number>([
  ['no_reply', PAUSES_MS.length],
  ['unavailable', PAUSES_MS.length],
  ['not_sealed', PAUSES_MS.length],
  ['rate_limited', 2],
]);

export interface RetryOptions {
  signal: AbortSignal;
  /** Retries stop once this returns true, such as when the stream has brought the answer. */
  isOver?: () => boolean;
  onDelay?: () => void;
}

/** Retrying is safe, because a bet has an idempotency key and an action names its step. */
export async function withRetries<Data>(
  send: () => Promise<Data>,
  { signal, isOver = () => false, onDelay }: RetryOptions,
): Promise<Data> {
  let doubt: VentunoError | undefined;
  for (let retries = 0; ; retries++) {
    try {
      return await send();
    } catch (caught) {
      const error = caught as VentunoError;
      if (error.mayHaveSucceeded) doubt = error;
      // A rate limit says nothing about an earlier attempt that got no answer.
      const verdict = error.code === 'rate_limited' ? (doubt ?? error) : error;
      if (retries >= (MAX_RETRIES.get(error.code) ?? 0) || isOver()) throw verdict;
      if (error.code !== 'not_sealed') onDelay?.();
      await pause(Math.max(PAUSES_MS[retries] ?? 0, error.retryAfterSeconds * 1000), signal);
      if (signal.aborted || isOver()) throw verdict;
    }
  }
}
