import {
  betsOn,
  type Card,
  feltAfter,
  type FeltView,
  type GameEvent,
  isAce,
  pointsOf,
  viewOfFelt,
} from '../../../game/engine';
import type { Bet, Round, RoundEvent, Session } from '../../api/types';
import {
  type ClientState,
  isMine,
  isShownOut,
  isStill,
  queueOf,
  seatsOf,
  type TrackedRound,
} from './client-state';
import { fundsOf, stakeShownIn } from './funds';
import { missingRounds } from './missing';

export type Phase = 'betting' | 'playing' | 'watching' | 'over';

/** What the player sees. */
export interface View extends Pick<Session, 'balance' | 'owed' | 'totals' | 'netResult'> {
  session: Session;
  phase: Phase;
  /** The round on the felt, and those of its events that are. */
  round: Round | null;
  events: RoundEvent[];
  felt: FeltView;
  /** The page found it so, and has not seen it happen. */
  isLaidOut: boolean;
  isPeeking: boolean;
  /** The hand in turn, or else the one that is taking a card. */
  focus: { seat?: number; hand?: number } | null;
  mySeats: number[];
  staked: number;
  /** Null until the felt has caught up. */
  turn: Round['turn'];
  myTurn: Round['turn'];
  /** The newest round that the server has told of. */
  latest: Round | null;
  /** The player's rounds whose end the felt has yet to show. */
  unfinished: Round[];
  /** The last whose end it has shown. */
  lastFinished: Round | null;
  /** A round of the player's has gone on without the page, which is asking for it. */
  isBehind: boolean;
  /** To the next round that is open to a bet. */
  commitment: string;
  lastBets: Bet[];
}

export const isMyTurnIn = (round: Round): boolean =>
  round.turn !== null && seatsOf(round).includes(round.turn.seat);

const INSURANCE_ANSWERS = ['insure', 'even_money', 'decline'];
export const isAnswer = (event?: RoundEvent): boolean =>
  INSURANCE_ANSWERS.includes(event?.action ?? '');

/** With an ace or a ten up, the dealer looks at the hole card once insurance is answered. */
export function isPeekAfter({ events, status, dealer }: Round, count: number): boolean {
  const [last, next] = [events[count - 1], events[count]];
  const isHoleCard = (event?: RoundEvent) => event?.type === 'card_dealt' && !event.card;
  const upCard = dealer.cards[0] as Card | undefined;
  if (!upCard || !(isAce(upCard) || pointsOf(upCard) === 10) || !events.some(isHoleCard))
    return false;
  const isSideResult = (event?: RoundEvent) => event?.type === 'side_bet_decided';
  const isOfferOpen = next ? isAnswer(next) : status === 'insurance';
  return (
    (isHoleCard(last) || isSideResult(last) || isAnswer(last)) &&
    !isSideResult(next) &&
    !isOfferOpen
  );
}

function focusAfter(events: RoundEvent[]): View['focus'] {
  const last = events.findLast(({ type, seat }) => type !== 'card_dealt' || seat === undefined);
  return last?.type === 'action_taken' ? last : null;
}

function phaseOf(onFelt: TrackedRound | undefined, isBehind: boolean): Phase {
  if (!onFelt) return isBehind ? 'playing' : 'betting';
  if (isShownOut(onFelt)) return 'over';
  if (isMine(onFelt.round)) return 'playing';
  return onFelt.round.status === 'betting' ? 'betting' : 'watching';
}

/** The session's, unless a round shows it to be out of date. */
function commitmentOf({ rounds }: ClientState, { nextServerSeedHash, now }: Session): string {
  const latest = rounds.at(-1)?.round;
  if (!latest) return nextServerSeedHash;
  const isDealt = rounds.some(
    ({ round }) =>
      round.status !== 'betting' && round.fairness.serverSeedHash === nextServerSeedHash,
  );
  if (!isDealt && now > latest.startedAt) return nextServerSeedHash;
  return latest.fairness[latest.status === 'betting' ? 'serverSeedHash' : 'nextServerSeedHash'];
}

const betsIn = (round: Round): Bet[] => betsOn(round.events as GameEvent[], seatsOf(round));

/** Null until a session has been heard of. */
export function viewOf(state: ClientState): View | null {
  const session = state.sessions.at(-1);
  if (!session) return null;
  const [onFelt] = queueOf(state);
  const round = onFelt?.round ?? null;
  const events = round?.events.slice(0, onFelt?.shown) ?? [];
  const mine = state.rounds.filter((known) => isMine(known.round));
  const lastFinished = mine.findLast(isShownOut)?.round ?? null;
  const missing = missingRounds(state);
  const isPresent = onFelt && isStill(onFelt) && !missing.includes(onFelt.round.id);
  const turn = isPresent ? onFelt.round.turn : null;
  const { balance, owed, settled } = fundsOf(state);
  const { totals, netResult } = settled ?? state.sessions[0] ?? session;
  return {
    session,
    phase: phaseOf(onFelt, missing.length > 0),
    round,
    events,
    felt: viewOfFelt(feltAfter(events as GameEvent[])),
    isLaidOut: onFelt?.isLaidOut ?? false,
    isPeeking: round !== null && isPeekAfter(round, events.length),
    focus: turn ?? focusAfter(events),
    mySeats: round ? seatsOf(round) : [],
    staked: onFelt ? stakeShownIn(onFelt) : 0,
    turn,
    myTurn: round && isMyTurnIn(round) ? turn : null,
    latest: state.rounds.at(-1)?.round ?? null,
    unfinished: mine.flatMap((known) => (isShownOut(known) ? [] : known.round)),
    lastFinished,
    isBehind: missing.length > 0,
    commitment: commitmentOf(state, session),
    lastBets: lastFinished ? betsIn(lastFinished) : session.lastBets,
    balance,
    owed,
    totals,
    netResult,
  };
}
