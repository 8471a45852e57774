import { Refusal } from '../infra/common';
import type { LimitReached } from '../infra/http';
import { checkLive, lossCapIn } from '../operators';
import { capLeft, isExcluded, limitsLeft } from '../players';
import { remainingOf, whyUnusable } from '../promotions';
import { type BettingState, checkBet } from '../rounds';
import { checkCovered, type WalletProvider, walletUnavailable } from '../wallet';
import type { Betting, FreeChips, SessionView } from './session.dto';

interface Bettor extends Pick<SessionView, 'playerId' | 'maxBet' | 'endedAt'> {
  /** It is null if the operator's wallet did not answer, and undefined if that wallet was not asked. */
  balance: number | null | undefined;
  provider: WalletProvider;
  /** The operator's wallet said so of this session's last stake. */
  isSignedOut: boolean;
}

/** An excluded player is shown no promotion. */
export function freeChipsAt({ grants, round, facts }: BettingState): FreeChips[] {
  if (isExcluded(facts, facts.now)) return [];
  return grants
    .filter((grant) => !whyUnusable(grant, round, facts.now))
    .map((grant) => ({
      grantId: grant.id,
      amount: grant.amount,
      remaining: remainingOf(grant),
      expiresAt: grant.expiresAt,
    }));
}

/** Tries a free chip, or else the table's minimum bet, on the checks that a real bet meets. */
export function bettingOf(state: BettingState, bettor: Bettor): Betting {
  const [bet = { amount: state.config.terms.minBet }] = freeChipsAt(state);
  try {
    checkLive({ isLive: bettor.endedAt === null, needsRenewal: false });
    checkFunds(bettor, checkBet(state, bettor, { bets: [bet] }).amount);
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
  if (balance === undefined) return;
  if (balance === null) throw walletUnavailable();
  provider.checkStake(balance, 'bet', amount);
  checkCovered(balance, amount);
}
