import { type GameEvent, isBet } from '../../../game/engine';
import type { Round, Session } from '../../api/types';
import { type Statement, statementsWith } from './statements';

/** The newest copy of a round, and how much of it the felt has shown. */
export interface TrackedRound {
  round: Round;
  /** How many of the round's events have been shown. */
  shown: number;
  /** The round was shown at once, and no step has been animated since. */
  isLaidOut: boolean;
  isCleared: boolean;
}

/** What the page keeps of the server's replies and stream. */
export interface ClientState {
  /** In the order of play. The felt shows the first round that is not cleared. */
  rounds: TrackedRound[];
  /** The latest few, oldest first. */
  sessions: Session[];
  statements: Statement[];
  /** Rounds that the server will not show again. */
  gone: string[];
}

/** `laid_out` skips a new round's animation, and `seen` keeps it off the felt. */
export type Entrance = 'dealt' | 'laid_out' | 'seen';

export type Update =
  | { type: 'round'; round: Round; entrance?: Entrance }
  | { type: 'session'; session: Session }
  | { type: 'gone'; roundId: string }
  /** It is time for the felt's next step. */
  | { type: 'beat' }
  /** The player has seen the result. */
  | { type: 'clear' };

export const INITIAL_STATE: ClientState = { rounds: [], sessions: [], statements: [], gone: [] };

const KEPT = 8;

export const isMine = ({ seats }: Round): boolean => seats.some(({ mine }) => mine);
export const seatsOf = ({ seats }: Round): number[] =>
  seats.flatMap(({ seat, mine }) => (mine ? seat : []));

/** A round is won only if it pays more than all its cash stakes, whatever single hands did. */
export const isWon = ({ paid, staked }: Round): boolean => paid > staked;

export const isCaughtUp = ({ round, shown }: TrackedRound): boolean =>
  shown === round.events.length;
export const isResultShown = (tracked: TrackedRound): boolean =>
  !!tracked.round.endedAt && isCaughtUp(tracked);

/** The round on the felt, followed by the rounds that wait to be shown. */
export const queueOf = ({ rounds }: ClientState): TrackedRound[] =>
  rounds.filter(({ isCleared }) => !isCleared);

/** The player's own round stays on the felt until its end is known. */
export const mayBeReplaced = ({ round }: TrackedRound): boolean =>
  !!round.endedAt || !isMine(round);

/** Replies and stream copies may come in any order, twice, or never. */
export function applyUpdate(state: ClientState, update: Update): ClientState {
  switch (update.type) {
    case 'round':
      return {
        ...state,
        rounds: mergeRound(state.rounds, update.round, update.entrance ?? 'dealt'),
        statements: statementsWith(state.statements, update.round),
      };
    case 'session':
      return {
        ...state,
        sessions: [...state.sessions, update.session]
          .sort((a, b) => a.now.localeCompare(b.now))
          .slice(-KEPT),
        statements: statementsWith(state.statements, update.session),
      };
    case 'gone':
      return {
        ...state,
        rounds: state.rounds.filter(({ round }) => round.id !== update.roundId || round.endedAt),
        gone: [...state.gone.slice(-KEPT), update.roundId],
      };
    case 'beat':
    case 'clear':
      return { ...state, rounds: applyStep(state, update.type) };
  }
}

function applyStep(state: ClientState, step: 'beat' | 'clear'): TrackedRound[] {
  const [onFelt, next] = queueOf(state);
  if (!onFelt) return state.rounds;
  const changed = (change: Partial<TrackedRound>) =>
    state.rounds.map((tracked) => (tracked === onFelt ? { ...tracked, ...change } : tracked));
  if (step === 'clear') return changed({ isCleared: isResultShown(onFelt) });
  if (!isCaughtUp(onFelt)) return changed({ shown: onFelt.shown + 1, isLaidOut: false });
  return changed({ isCleared: next !== undefined && mayBeReplaced(onFelt) });
}

function mergeRound(rounds: TrackedRound[], round: Round, entrance: Entrance): TrackedRound[] {
  const before = rounds.find((tracked) => tracked.round.id === round.id);
  if (before && !isAhead(round, before.round)) return rounds;
  const isPast = rounds.some((tracked) => tracked.round.startedAt > round.startedAt);
  const tracked: TrackedRound = before
    ? { ...before, round }
    : {
        round,
        shown: entrance === 'dealt' ? 0 : round.events.length,
        isLaidOut: entrance !== 'dealt',
        isCleared: entrance === 'seen' || (isPast && !isMine(round)),
      };
  // The player's chips are on the spots already, and must not blink.
  tracked.shown = Math.max(tracked.shown, betsIn(round));
  // The round may have been cleared before the player's own bet in it was known.
  if (before && isMine(round) && !isMine(before.round)) tracked.isCleared = false;
  return prune(
    [...rounds.filter((other) => other !== before), tracked].sort(
      (a, b) => a.round.startedAt.localeCompare(b.round.startedAt) || openLast(a, b),
    ),
  );
}

const betsIn = ({ events }: Round) => (events as GameEvent[]).filter(isBet).length;
const openLast = (a: TrackedRound, b: TrackedRound) =>
  Number(!a.round.endedAt) - Number(!b.round.endedAt);

/** After an outage the server extends the deadline without adding an event. */
const isAhead = (round: Round, tracked: Round): boolean =>
  round.events.length === tracked.events.length
    ? deadlineOf(round) > deadlineOf(tracked)
    : round.events.length > tracked.events.length;

const deadlineOf = ({ turn, bettingClosesAt }: Round) => turn?.deadline ?? bettingClosesAt ?? '';

/** Other players' rounds have their own limit, so that they never push out the player's own. */
function prune(rounds: TrackedRound[]): TrackedRound[] {
  const mine = rounds.filter(({ round }) => isMine(round));
  const others = rounds.filter(({ round }) => !isMine(round));
  const old = [
    ...mine.slice(0, -KEPT).filter(({ isCleared }) => isCleared),
    ...others.slice(0, -KEPT),
  ];
  // Skip other players' rounds that passed while the felt was busy, so that it keeps up.
  const missed = rounds.filter(({ isCleared }) => !isCleared).slice(1, -1);
  return rounds
    .filter((tracked) => !old.includes(tracked))
    .map((tracked) =>
      missed.includes(tracked) && !isMine(tracked.round)
        ? { ...tracked, isCleared: true }
        : tracked,
    );
}
