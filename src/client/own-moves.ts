import { betsOn } from '../game/engine';
import { seatsOf } from './received';
import type { Action, Bet, Round, RoundEvent } from './types';

export interface SentAction {
  step: number;
  action: Action;
  /** The server answered that it took this action. */
  isAccepted: boolean;
}

const stakesOf = ({ amount, grantId, sideBets }: Bet): string =>
  [
    amount,
    grantId?.toLowerCase(),
    ...(sideBets ?? []).map((side) => `${side.kind} ${side.amount}`).sort(),
  ].join();

/** Whether the player's bets in the round are exactly these. The server chooses the seat of a bet that names none. */
export function hasBets(round: Round, bets: readonly Bet[]): boolean {
  const made = betsOn(round.events, seatsOf(round));
  const isOnItsSeat = (bet: Bet) =>
    !bet.seat || made.some((each) => each.seat === bet.seat && stakesOf(each) === stakesOf(bet));
  return (
    made.map(stakesOf).sort().join(';') === bets.map(stakesOf).sort().join(';') &&
    bets.every(isOnItsSeat)
  );
}

const isByPlayer = (event: RoundEvent) => event.type === 'action_taken' && event.by === 'player';

const isThe = (event: RoundEvent, { step, action }: Omit<SentAction, 'isAccepted'>) =>
  event.type === 'action_taken' && event.step === step && event.action === action;

export const hasAction = ({ events }: Round, sent: Omit<SentAction, 'isAccepted'>): boolean =>
  events.some((event) => isByPlayer(event) && isThe(event, sent));

/** An action that this client did not send may come from the player's other device, or from a dishonest server. */
export const hasOnlyActions = (round: Round, sent: readonly SentAction[]): boolean =>
  round.events.every(
    (event) =>
      !isByPlayer(event) ||
      !('seat' in event && seatsOf(round).includes(event.seat ?? 0)) ||
      sent.some((each) => isThe(event, each)),
  );
