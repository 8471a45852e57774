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

/** The server gives these before it looks at the move, so they say nothing about an earlier attempt. */
const EARLY_REFUSALS: ErrorCode[] = ['rate_limited', 'session_expired', 'unauthenticated'];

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
  let isInDoubt = false;
  for (let retries = 0; ; retries++) {
    try {
      return await send();
    } catch (caught) {
      const error = caught as VentunoError;
      isInDoubt ||= error.mayHaveSucceeded;
      if (EARLY_REFUSALS.includes(error.code)) error.mayHaveSucceeded = isInDoubt;
      if (retries >= (MAX_RETRIES.get(error.code) ?? 0) || isOver()) throw error;
      if (error.code !== 'not_sealed') onDelay?.();
      await pause(Math.max(PAUSES_MS[retries] ?? 0, error.retryAfterSeconds * 1000), signal);
      if (signal.aborted || isOver()) throw error;
    }
  }
}
