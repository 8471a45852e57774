import { type GameState, isMine, type Round, type Session } from '#client';
import { isBet } from '../../../game/engine';
import { isPeekAfter } from './peek';

/** The newest copy of a round, and how much of it the felt has shown. */
export interface TrackedRound {
  round: Round;
  /** How many of the round's events have been shown. */
  shown: number;
  /** The dealer is checking for blackjack. That is no event, but it takes a step of its own. */
  isPeeking: boolean;
  /** The round was shown at once, and no step has been animated since. */
  isLaidOut: boolean;
  isCleared: boolean;
}

/** The felt lags behind the client's state, because it shows one event at a time. */
export interface FeltState {
  game: GameState;
  /** In the order of play. The felt shows the first round that is not cleared. */
  rounds: TrackedRound[];
  /** The client's latest sessions and balances, oldest first. The newest may reveal a result. */
  sessions: Session[];
  balanceSources: (Round | Session)[];
}

/** `laid_out` skips a new round's animation, and `seen` keeps it off the felt. */
export type Entrance = 'dealt' | 'laid_out' | 'seen';

/** `beat` is the felt's next step. `clear` means that the player has seen the result. */
export type Step = 'beat' | 'clear';

const KEPT = 24;

/** A round is won only if it pays more than all its cash stakes, whatever single hands did. */
export const isWon = ({ paid, staked }: Round): boolean => paid > staked;

export const isCaughtUp = ({ round, shown, isPeeking }: TrackedRound): boolean =>
  shown === round.events.length && !isPeeking;
export const isResultShown = (tracked: TrackedRound): boolean =>
  !!tracked.round.endedAt && isCaughtUp(tracked);

/** The round on the felt, followed by the rounds that wait to be shown. */
export const queueOf = ({ rounds }: FeltState): TrackedRound[] =>
  rounds.filter(({ isCleared }) => !isCleared);

/** The player's own round stays on the felt until its end is known. */
export const mayBeReplaced = ({ round }: TrackedRound): boolean =>
  !!round.endedAt || !isMine(round);

const extend = <Item>(items: Item[] = [], item: Item | null): Item[] =>
  item === null || item === items.at(-1) ? items : [...items, item].slice(-KEPT);

export function followGame(
  state: FeltState | null,
  game: GameState,
  entranceOf: (round: Round) => Entrance,
): FeltState {
  const before = state?.rounds ?? [];
  // The client keeps only its latest rounds, but the player must see each of their results.
  const unshown = before.filter(
    ({ round, isCleared }) =>
      !isCleared &&
      isMine(round) &&
      round.endedAt &&
      !game.rounds.some(({ id }) => id === round.id),
  );
  const tracked = game.rounds.map((round) => {
    const known = before.find((each) => each.round.id === round.id);
    const isPast = round !== game.round && !isMine(round);
    return track(round, known ?? enter(round, isPast ? 'seen' : entranceOf(round)));
  });
  return {
    game,
    rounds: skipMissed([...unshown, ...tracked]),
    sessions: extend(state?.sessions, game.session),
    balanceSources: extend(state?.balanceSources, game.balanceSource),
  };
}

export function applyStep(state: FeltState, step: Step): FeltState {
  const [onFelt, next] = queueOf(state);
  if (!onFelt) return state;
  const changed = (change: Partial<TrackedRound>) => ({
    ...state,
    rounds: state.rounds.map((each) => (each === onFelt ? { ...each, ...change } : each)),
  });
  if (step === 'clear') return changed({ isCleared: isResultShown(onFelt) });
  if (onFelt.isPeeking) return changed({ isPeeking: false });
  const shown = onFelt.shown + 1;
  if (!isCaughtUp(onFelt))
    return changed({ shown, isPeeking: isPeekAfter(onFelt.round, shown), isLaidOut: false });
  return changed({ isCleared: next !== undefined && mayBeReplaced(onFelt) });
}

const enter = (round: Round, entrance: Entrance): TrackedRound => ({
  round,
  shown: entrance === 'dealt' ? 0 : round.events.length,
  isPeeking: false,
  isLaidOut: entrance !== 'dealt',
  isCleared: entrance === 'seen',
});

const track = (round: Round, before: TrackedRound): TrackedRound => ({
  ...before,
  round,
  // The player's chips are on the spots already, and must not blink.
  shown: Math.max(before.shown, round.events.filter(isBet).length),
  // The round may have been cleared before the player's own bet in it was known.
  isCleared: before.isCleared && isMine(round) === isMine(before.round),
});

/** Skips other players' rounds that passed while the felt was busy, so that it keeps up. */
function skipMissed(rounds: TrackedRound[]): TrackedRound[] {
  const missed = rounds.filter(({ isCleared }) => !isCleared).slice(1, -1);
  return rounds.map((tracked) =>
    missed.includes(tracked) && !isMine(tracked.round) ? { ...tracked, isCleared: true } : tracked,
  );
}
