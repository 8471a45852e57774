import { Refusal } from '../infra/common';
import type { LimitReached } from '../infra/http';
import { checkLive, lossCapIn } from '../operators';
import { capLeft, limitsLeft } from '../players';
import { type BettingState, checkBet } from '../rounds';
import { checkCovered, type WalletProvider, walletUnavailable } from '../wallet';
import type { Betting, SessionView } from './session.dto';

interface Bettor extends Pick<SessionView, 'playerId' | 'maxBet' | 'balance' | 'endedAt'> {
  provider: WalletProvider;
  /** The operator's wallet said so of this session's last stake. */
  isSignedOut: boolean;
}

/** Tries the table's least bet on the checks that a real one meets. */
export function bettingOf(state: BettingState, bettor: Bettor): Betting {
  const amount = state.config.terms.minBet;
  try {
    checkLive({ isLive: bettor.endedAt === null, needsRenewal: false });
    checkBet(state, bettor, { bets: [{ amount }] });
    checkFunds(bettor, amount);
    return { allowed: true, reason: null, until: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { retryAt = null, limit } = error.extra;
    return { allowed: false, reason: error.code, until: retryAt, limit };
  }
}

export function tightestLimitAt({
  limits,
  usages,
  facts,
  round,
}: BettingState): LimitReached | undefined {
  const [limit] = limitsLeft(limits, usages);
  const amount = lossCapIn(facts.policy, round.currency);
  const cap = amount === undefined ? undefined : capLeft(amount, facts.sessionLost ?? 0);
  return cap && cap.remaining < (limit?.remaining ?? Infinity) ? cap : limit;
}

/** An operator's wallet decides for itself, so for that this goes by what it said last. */
function checkFunds({ provider, balance, isSignedOut }: Bettor, amount: number): void {
  if (isSignedOut)
    throw new Refusal('wallet_session_expired', 'The casino’s own session has ended.');
  if (balance === null) throw walletUnavailable();
  provider.checkStake(balance, 'bet', amount);
  checkCovered(balance, amount);
}
