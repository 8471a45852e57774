import { type GameEvent, wagerTotalsOf } from '../../../game/engine';
import {
  type ClientState,
  isMine,
  isResultShown,
  seatsOf,
  type TrackedRound,
} from './client-state';
import { type PlayPosition, positionOf, type Statement } from './statements';

/** What the player has staked in the events that the felt has shown. */
export const stakeShownIn = ({ round, shown }: TrackedRound): number =>
  wagerTotalsOf(round.events.slice(0, shown) as GameEvent[], seatsOf(round)).staked;

/** A `PlayPosition`, resolved against the player's own rounds. */
interface Point {
  /** The rounds that had ended by then. */
  ended: TrackedRound[];
  /** The stake in the round after those. */
  staked: number;
}

/** A command always commits within this time after it reads the clock. */
const SURELY_COMMITTED_MS = 10_000;

/** Returns null if the position names a round, or an end, that the page has not received. */
function pointOf(
  { roundId, staked, at }: PlayPosition,
  mine: TrackedRound[],
  gone: string[],
): Point | null {
  if (roundId === null || gone.includes(roundId)) {
    const before = Date.parse(at) - SURELY_COMMITTED_MS;
    const ended = mine.filter(({ round }) => round.endedAt && Date.parse(round.endedAt) < before);
    return { ended, staked: 0 };
  }
  const index = mine.findIndex(({ round }) => round.id === roundId);
  const isEnd = staked === Infinity;
  const ended = mine.slice(0, index + Number(isEnd));
  if (index < 0 || ended.some(({ round }) => !round.endedAt)) return null;
  return { ended, staked: isEnd ? 0 : staked };
}

const paidIn = (rounds: TrackedRound[]) => rounds.reduce((all, { round }) => all + round.paid, 0);
const aheadOfFelt = ({ ended }: Point) => ended.filter((tracked) => !isResultShown(tracked));
const isShown = (point: Point | null) => point !== null && aheadOfFelt(point).length === 0;

/** While a payout is owed, it is unknown whether the operator's wallet has added it. */
const hasPayoutsSurely = (statement: Statement & Point): boolean =>
  aheadOfFelt(statement).every(
    ({ round }) =>
      round.paid === 0 ||
      (statement.owed === 0 && (statement.isOfSession || statement.roundId === round.id)),
  );

const lacksStake = ({ ended, staked }: Point, mine: TrackedRound[]): boolean => {
  const [open, ...later] = mine.slice(ended.length);
  return later.length > 0 || (open !== undefined && staked < stakeShownIn(open));
};

/**
 * The balance always comes from the server. The only adjustment is to subtract payouts that the
 * cards have not shown yet.
 */
export function fundsOf({ rounds, statements, sessions, gone }: ClientState) {
  const mine = rounds.filter(({ round }) => isMine(round));
  const usable = statements
    .flatMap((statement) => {
      const point = pointOf(statement, mine, gone);
      return point ? { ...statement, ...point } : [];
    })
    .filter(hasPayoutsSurely)
    .sort((a, b) => a.ended.length - b.ended.length || a.staked - b.staked);
  const best = usable.at(-1);
  // The latest session that reveals no result before the cards do.
  const settled = sessions.findLast((session) => isShown(pointOf(positionOf(session), mine, gone)));
  // Up to this much is missing from the balance.
  const owed = Math.max(
    settled?.owed ?? 0,
    // A payout counts as owed until a balance includes it.
    usable.findLast((each) => each.isOfSession && isShown(each))?.owed ?? 0,
    best && isShown(best) ? best.owed : 0,
    best ? paidIn(mine.slice(best.ended.length).filter(isResultShown)) : 0,
  );
  // Only the wallet knows how much of a payout is bonus money, so this waits for the cards.
  const bonus = usable.findLast(isShown)?.bonusBalance;
  // A balance that still includes a stake on the felt would be too high, so none is shown.
  if (!best || lacksStake(best, mine)) return { balance: null, bonusBalance: bonus, owed, settled };
  const balance = Math.max(0, best.balance - paidIn(aheadOfFelt(best)));
  return { balance, bonusBalance: bonus && Math.min(bonus, balance), owed, settled };
}
