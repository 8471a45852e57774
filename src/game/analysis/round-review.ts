import {
  applyEvent,
  type Card,
  emptyFelt,
  type EventOf,
  type Felt,
  freeChipsIn,
  type GameEvent,
  handActions,
  handAt,
  insuranceActions,
  isBet,
  placeInDeck,
  type Rules,
  seatAt,
  settlementOf,
  sideBetDecisionsOf,
} from '../engine';
import type { Chart } from './strategy';

export interface RoundReview {
  /** The first bets that were cash. */
  bets: number[];
  freeChipSeats: number[];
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
  let sideBetsDue: EventOf<'side_bet_decided'>[] | undefined;
  for (const event of events) {
    if (!isBet(event) && event.type !== 'card_dealt' && event.type !== 'shoe_stacked')
      sideBetsDue ??= sideBetDecisionsOf(rules, felt);
    if (event.type === 'action_taken') {
      const isOff = leavesChart(rules, chart, felt, event);
      if (seatAt(felt, event.seat).grantId === undefined) {
        decisions += 1;
        offStrategy += Number(isOff);
      }
    }
    applyEvent(felt, event);
  }
  const sideBets = felt.seats.flatMap((seat) => seat.sideBets);
  const stakes = [...felt.seats.map(({ bet }) => bet), ...sideBets.map(({ stake }) => stake)];
  if (felt.seats.length === 0 || !stakes.every((stake) => stake > 0))
    throw new RangeError('a bet is missing');
  const mispaid = mispaidOn(rules, felt) + mispaidSideBets(sideBetsDue ?? [], events);
  const bets = felt.seats.flatMap(({ bet, grantId }) => (grantId === undefined ? bet : []));
  const freeChipSeats = freeChipsIn(events).map(({ seat }) => seat);
  return { bets, freeChipSeats, cards, decisions, offStrategy, mispaid };
}

function leavesChart(rules: Rules, chart: Chart, felt: Felt, taken: EventOf<'action_taken'>) {
  const seat = seatAt(felt, taken.seat);
  const { cards } = handAt(seat, taken.hand);
  const offered = [
    handActions(rules, cards, seat.hands.length, seat.grantId !== undefined),
    insuranceActions(rules, cards),
  ];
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

/** Each side bet must have been decided once and paid once, as its cards say. */
const mispaidSideBets = (
  dues: EventOf<'side_bet_decided'>[],
  events: readonly GameEvent[],
): number =>
  dues.filter(({ seat, kind, outcome, amount }) => {
    const recorded = events.flatMap((event) =>
      'kind' in event && 'outcome' in event && event.seat === seat && event.kind === kind
        ? `${event.type} ${event.outcome} ${event.amount}`
        : [],
    );
    return (
      recorded.join() !==
      `side_bet_decided ${outcome} ${amount},side_bet_settled ${outcome} ${amount}`
    );
  }).length;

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
