import type { Felt, Seat } from './felt';
import { type Action, costOf, handActions, insuranceActions } from './options';
import type { Rules } from './rules';

export interface Option {
  action: Action;
  cost: number;
}

export interface Turn {
  /** Counts the round's decisions from 0. */
  step: number;
  seat: number;
  hand: number;
  options: Option[];
}

export function insuranceTurn(rules: Rules, felt: Felt, step: number): Turn | null {
  for (const seat of felt.seats) {
    if (seat.answeredInsurance) continue;
    const actions = insuranceActions(rules, seat.hands[0]?.cards ?? []);
    if (actions.length > 0) return turnOf(step, seat, 0, actions);
  }
  return null;
}

export function handTurn(rules: Rules, felt: Felt, step: number): Turn | null {
  for (const seat of felt.seats) {
    let index = 0;
    for (const hand of seat.hands) {
      const actions = hand.endedBy
        ? []
        : handActions(rules, hand.cards, seat.hands.length, seat.grantId !== undefined);
      if (actions.length > 0) return turnOf(step, seat, index, actions);
      index += 1;
    }
  }
  return null;
}

export const optionFor = (turn: Turn, action: Action): Option | undefined =>
  turn.options.find((option) => option.action === action);

/** An absent player never draws a card or stakes more. */
export const timeoutAction = (turn: Turn): Action =>
  optionFor(turn, 'decline') ? 'decline' : 'stand';

const turnOf = (step: number, { seat, bet }: Seat, hand: number, actions: Action[]): Turn => ({
  step,
  seat,
  hand,
  options: actions.map((action) => ({ action, cost: costOf(action, bet) })),
});
