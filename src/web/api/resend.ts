import { sleep } from '../common/time';
import { answerTo, codeOf, NO_REPLY, Refused, type Reply } from './client';

const TIMEOUT_MS = 12_000;
const PAUSES_MS = [300, 1000, 2000, 4000, 8000];

/** How often each passing fault is worth another try. A silent wallet is not: it would get another debit. */
const RESENDS = new Map([
  [NO_REPLY, PAUSES_MS.length],
  ['unavailable', PAUSES_MS.length],
  ['rate_limited', 2],
]);

/** Any other refusal has moved no money and drawn no card. */
export const mayHaveCounted = (error: unknown): boolean =>
  [NO_REPLY, 'unavailable', 'internal_error'].includes(codeOf(error));

/** Sends the very same request until it is answered: a bet's key and an action's step make that safe. */
export async function resending<Data>(
  send: (signal: AbortSignal) => Promise<Reply<Data>>,
  onDelay: () => void,
  isMoot: () => boolean,
): Promise<Data> {
  for (let resent = 0; ; resent++) {
    try {
      return await answerTo(send(AbortSignal.timeout(TIMEOUT_MS)));
    } catch (error) {
      if (!(error instanceof Refused) || resent >= (RESENDS.get(error.code) ?? 0)) throw error;
      if (!isMoot()) onDelay();
      await sleep(Math.max(PAUSES_MS[resent] ?? 0, error.retryAfterSeconds * 1000));
      if (isMoot()) throw error;
    }
  }
}
