import { isMine, type Round, seatsOf, type Session } from '#client';
import { wagerTotalsOf } from '../../../game/engine';
import { type FeltState, isResultShown, type TrackedRound } from './felt-state';

/** What the player has staked in the events that the felt has shown. */
export const stakeShownIn = ({ round, shown }: TrackedRound): number =>
  wagerTotalsOf(round.events.slice(0, shown), seatsOf(round)).staked;

const sumOf = (rounds: TrackedRound[], amountIn: (tracked: TrackedRound) => number) =>
  rounds.reduce((sum, tracked) => sum + amountIn(tracked), 0);
const paidIn = (rounds: TrackedRound[]) => sumOf(rounds, ({ round }) => round.paid);

/** A command always commits within this time after it reads the clock. */
const SURELY_COMMITTED_MS = 10_000;

/** How many of the player's rounds had ended when the server wrote this copy. -1 if that is not known. */
function countEnded(copy: Round | Session, mine: TrackedRound[], { game }: FeltState): number {
  const [roundId, isOver] =
    'now' in copy
      ? [copy.openRoundId ?? copy.lastRoundId, !copy.openRoundId]
      : [copy.id, !!copy.endedAt];
  const index = mine.findIndex(({ round }) => round.id === roundId);
  if (index >= 0) return index + Number(isOver);
  // The client has stopped asking for a round that the server cannot show.
  const isGone = copy === game.session && game.missingRoundIds.length === 0;
  if (!('now' in copy) || (roundId !== null && !isGone)) return -1;
  const before = Date.parse(copy.now) - SURELY_COMMITTED_MS;
  return mine.filter(({ round }) => round.endedAt && Date.parse(round.endedAt) < before).length;
}

/** How a copy differs from the felt. The result is an empty list while the page lacks a round that the copy includes. */
function compareWithFelt<Copy extends Round | Session>(copy: Copy, state: FeltState) {
  const mine = state.rounds.filter(({ round }) => isMine(round));
  const count = countEnded(copy, mine, state);
  const [ended, later] = [mine.slice(0, count), mine.slice(count)];
  if (count < 0 || ended.some(({ round }) => !round.endedAt)) return [];
  const openStake = 'now' in copy ? copy.openStake : copy.endedAt ? 0 : copy.staked;
  return {
    copy,
    unshown: ended.filter((tracked) => !isResultShown(tracked)),
    lacksStake:
      sumOf(later.slice(1), stakeShownIn) > 0 || sumOf(later.slice(0, 1), stakeShownIn) > openStake,
    lackedPayouts: paidIn(later.filter(isResultShown)),
  };
}

/** The client's money, with each payout held back until the felt has shown its cards. */
export function moneyShown(state: FeltState) {
  const balances = state.balanceSources
    .flatMap((copy) => compareWithFelt(copy, state))
    // While a payout is owed, it is unknown whether the operator's wallet has added it.
    .filter(({ copy, unshown }) =>
      unshown.every(
        ({ round }) =>
          round.paid === 0 || (copy.owed === 0 && ('now' in copy || copy.id === round.id)),
      ),
    );
  const isShown = ({ unshown }: { unshown: TrackedRound[] }) => unshown.length === 0;
  const [newest, shown] = [balances.at(-1), balances.findLast(isShown)];
  const session = state.sessions.findLast((copy) =>
    [compareWithFelt(copy, state)].flat().some(isShown),
  );
  // A balance that still includes a stake on the felt would be too high, so none is shown.
  const balance =
    newest && !newest.lacksStake
      ? Math.max(0, (newest.copy.balance ?? 0) - paidIn(newest.unshown))
      : null;
  // Only the wallet knows how much of a payout is bonus money, so this waits for the cards.
  const bonus = shown?.copy.bonusBalance;
  const { totals, netResult } = session ?? state.sessions[0] ?? state.game.session;
  return {
    balance,
    isBalanceLastKnown: balance !== null && state.game.isBalanceLastKnown,
    bonusBalance: bonus && Math.min(bonus, balance ?? bonus),
    // A payout counts as owed until a balance includes it.
    owed: Math.max(
      session?.owed ?? 0,
      balances.findLast((each) => 'now' in each.copy && isShown(each))?.copy.owed ?? 0,
      newest === shown ? (newest?.copy.owed ?? 0) : 0,
      newest?.lackedPayouts ?? 0,
    ),
    totals,
    netResult,
  };
}
