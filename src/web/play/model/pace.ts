import { isMine, isMyTurnIn } from '#client';
import {
  type FeltState,
  isCaughtUp,
  mayBeReplaced,
  queueOf,
  type TrackedRound,
} from './felt-state';
import { isPeekAfter } from './peek';

/** The pause after each event, in beats. A beat is the time that one card takes. */
const BEATS: Record<string, number> = {
  bet_placed: 0.6,
  side_bet_placed: 0.2,
  side_bet_decided: 0.5,
  card_dealt: 1,
  card_revealed: 1.6,
  action_taken: 0.6,
  insurance_settled: 0.8,
  hand_settled: 0.6,
};
const PEEK_BEATS = 3;
const RESULT_MS = 2500;
/** The player's own result is shown for at least this long, even when the felt is behind. */
const MIN_RESULT_MS = 1000;

/** How much of the player's time the animation may take. */
const SHARE_OF_TURN = 0.06;
const SHARE_OF_BETTING = 0.3;

/** The pause before each remaining step. The last step may be to make room for the next round. */
function pausesIn(tracked: TrackedRound, beatMs: number, hasNext: boolean): number[] {
  const { round, shown, isPeeking } = tracked;
  const peek = (isDue: boolean) => (isDue ? [PEEK_BEATS * beatMs] : []);
  const later = round.events.slice(shown).flatMap((_, index) => {
    const count = shown + index;
    const beats = BEATS[round.events[count - 1]?.type ?? ''] ?? 0;
    return [beats * beatMs, ...peek(isPeekAfter(round, count + 1))];
  });
  const pauses = [...peek(isPeeking), ...later];
  return hasNext && mayBeReplaced(tracked) ? [...pauses, round.endedAt ? RESULT_MS : 0] : pauses;
}

/** When the felt must have caught up, if a clock is running for the player. */
function catchUpBy({ game: { round, session } }: FeltState): number {
  const { table } = session;
  if (!round) return Infinity;
  if (round.turn && isMyTurnIn(round))
    return Date.parse(round.turn.deadline) - (1 - SHARE_OF_TURN) * table.turnSeconds * 1000;
  if (round.bettingClosesAt)
    return Date.parse(round.bettingClosesAt) - (1 - SHARE_OF_BETTING) * table.bettingSeconds * 1000;
  return Infinity;
}

/** When the felt's next step is due, by the server's clock. Null if there is no step. */
export function nextBeatAt(state: FeltState, beatMs: number, lastBeatAt: number): number | null {
  const queue = queueOf(state);
  const [onFelt] = queue;
  const pauses = queue.map((tracked, place) => pausesIn(tracked, beatMs, place < queue.length - 1));
  const pause = pauses[0]?.[0];
  if (!onFelt || pause === undefined) return null;
  const backlog = pauses.flat().reduce((all, each) => all + each, 0);
  const timeScale = Math.min(1, Math.max(0, catchUpBy(state) - lastBeatAt) / Math.max(1, backlog));
  const least = isCaughtUp(onFelt) && isMine(onFelt.round) ? MIN_RESULT_MS : 0;
  return lastBeatAt + Math.max(least, pause * timeScale);
}
