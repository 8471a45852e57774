import { isMine, isMyTurnIn, type Round, seatsOf, type Session } from '#client';
import { betsOn, feltAfter, type GameEvent, viewOfFelt } from '../../../game/engine';
import type { Bet, RoundEvent } from '../../api/types';
import {
  type FeltState,
  isCaughtUp,
  isResultShown,
  queueOf,
  type TrackedRound,
} from './felt-state';
import { areCovered } from './free-chips';
import { moneyShown, stakeShownIn } from './money-shown';

type Phase = 'betting' | 'playing' | 'watching' | 'over';

/** What the player sees. */
export type View = ReturnType<typeof viewOf>;

function focusAfter(events: RoundEvent[]): RoundEvent | null {
  const last = events.findLast(({ type, seat }) => type !== 'card_dealt' || seat === undefined);
  return last?.type === 'action_taken' ? last : null;
}

function phaseOf(onFelt: TrackedRound | undefined, isBehind: boolean): Phase {
  if (!onFelt) return isBehind ? 'playing' : 'betting';
  if (isResultShown(onFelt)) return 'over';
  if (isMine(onFelt.round)) return 'playing';
  return onFelt.round.status === 'betting' ? 'betting' : 'watching';
}

/** When the free chips run out, there is nothing to repeat, so that Rebet never stakes cash in their place. */
function betsToRepeat(round: Round | null, { lastBets, freeChips }: Session): Bet[] {
  if (!round) return lastBets;
  const bets = betsOn(round.events, seatsOf(round));
  return areCovered(bets, freeChips) ? bets : [];
}

export function viewOf(state: FeltState) {
  const { session, commitment, missingRoundIds: missing } = state.game;
  const [onFelt] = queueOf(state);
  const round = onFelt?.round ?? null;
  const events: RoundEvent[] = round?.events.slice(0, onFelt?.shown) ?? [];
  const mine = state.rounds.filter((tracked) => isMine(tracked.round));
  const lastFinished = mine.findLast(isResultShown)?.round ?? null;
  const isPresent = onFelt && isCaughtUp(onFelt) && !missing.includes(onFelt.round.id);
  const turn = isPresent ? onFelt.round.turn : null;
  return {
    session,
    phase: phaseOf(onFelt, missing.length > 0),
    /** The round on the felt, and the events of it that have been shown. */
    round,
    events,
    felt: viewOfFelt(feltAfter(events as GameEvent[])),
    /** The round was shown at once, with no animation. */
    isLaidOut: onFelt?.isLaidOut ?? false,
    isPeeking: onFelt?.isPeeking ?? false,
    /** The hand in turn, or else the hand that is taking a card. */
    focus: turn ?? focusAfter(events),
    mySeats: round ? seatsOf(round) : [],
    staked: onFelt ? stakeShownIn(onFelt) : 0,
    /** Null until the felt has caught up. */
    turn,
    myTurn: round && isMyTurnIn(round) ? turn : null,
    /** The newest round that the server has sent. */
    latest: state.game.round,
    /** The player's rounds whose end the felt has not shown yet. */
    unfinished: mine.flatMap((tracked) => (isResultShown(tracked) ? [] : tracked.round)),
    /** The player's last round whose end the felt has shown. */
    lastFinished,
    /** The page has missed part of a round of the player's, and is asking for it. */
    isBehind: missing.length > 0,
    /** The commitment of the next round that takes bets. */
    commitment,
    lastBets: betsToRepeat(lastFinished, session),
    ...moneyShown(state),
  };
}
