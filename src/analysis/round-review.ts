import { type Card, placeInDeck } from '../engine/card';
import type { EventOf, GameEvent } from '../engine/events';
import { applyEvent, emptyFelt, type Felt, handAt, seatAt } from '../engine/felt';
import { handActions, insuranceActions } from '../engine/options';
import type { Rules } from '../engine/rules';
import { settlementOf } from '../engine/settlement';
import type { Chart } from './strategy';

export interface RoundReview {
  bets: number[];
  /** In the shoe's order, each as its place in a new deck. */
  cards: number[];
  decisions: number;
  offStrategy: number;
  mispaid: number;
}

/** Reads a settled round. Null if no round of this game could have had these events. */
export function reviewOf(
  rules: Rules,
  chart: Chart,
  events: readonly GameEvent[],
): RoundReview | null {
  try {
    return read(rules, chart, events);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

function read(rules: Rules, chart: Chart, events: readonly GameEvent[]): RoundReview {
  const cards = cardsIn(events, rules.decks);
  const felt = emptyFelt();
  let decisions = 0;
  let offStrategy = 0;
  for (const event of events) {
    if (event.type === 'action_taken') {
      decisions += 1;
      offStrategy += Number(leavesChart(rules, chart, felt, event));
    }
    applyEvent(felt, event);
  }
  const bets = felt.seats.map(({ bet }) => bet);
  if (bets.length === 0 || bets.some((bet) => bet <= 0)) throw new RangeError('a bet is missing');
  return { bets, cards, decisions, offStrategy, mispaid: mispaidOn(rules, felt) };
}

function leavesChart(rules: Rules, chart: Chart, felt: Felt, taken: EventOf<'action_taken'>) {
  const seat = seatAt(felt, taken.seat);
  const { cards } = handAt(seat, taken.hand);
  const offered = [handActions(rules, cards, seat.hands.length), insuranceActions(rules, cards)];
  const options = offered.find((actions) => actions.includes(taken.action));
  const upCard = felt.dealer.cards[0];
  if (!options || !upCard) throw new RangeError(`${taken.action} was not an option`);
  return chart(cards, upCard, options) !== taken.action;
}

/** Settles the cards afresh, so a wrong outcome counts as much as wrong odds. */
function mispaidOn(rules: Rules, felt: Felt): number {
  return settlementOf(rules, felt).filter((due) => {
    if (due.type !== 'hand_settled' && due.type !== 'insurance_settled') return false;
    const seat = seatAt(felt, due.seat);
    const wager = due.type === 'hand_settled' ? handAt(seat, due.hand) : seat.insurance;
    return wager?.payout !== due.amount;
  }).length;
}

function cardsIn(events: readonly GameEvent[], decks: number): number[] {
  const shown: { position: number; card: Card }[] = [];
  for (const event of events) {
    if ('position' in event && event.card)
      shown.push({ position: event.position, card: event.card });
  }
  shown.sort((a, b) => a.position - b.position);
  const copies = new Map<Card, number>();
  return shown.map(({ card }) => {
    const count = (copies.get(card) ?? 0) + 1;
    if (count > decks) throw new RangeError(`the shoe does not hold ${count} of ${card}`);
    copies.set(card, count);
    return placeInDeck(card);
  });
}
