import { checkLive } from '../access/session-renewal';
import { Refusal } from '../platform/refusal';
import { admit, type Door } from '../rounds/decide/admission';
import { checkCovered } from '../wallet/postings';
import type { Betting, SessionView } from './session.dto';

type Bettor = Pick<SessionView, 'playerId' | 'maxBet' | 'balance' | 'endedAt'>;

/** Tries the table's least bet on the checks that a real one meets, so that the two cannot disagree. */
export function bettingOf(door: Door, bettor: Bettor): Betting {
  const amount = door.pinned.terms.minBet;
  try {
    checkLive({ isLive: bettor.endedAt === null, needsRenewal: false });
    admit(door, bettor, { bets: [{ amount }] });
    if (bettor.balance !== null) checkCovered(bettor.balance, amount);
    return { allowed: true, reason: null, until: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { retryAt = null, limit } = error.extra;
    return { allowed: false, reason: error.code, until: retryAt, limit };
  }
}
