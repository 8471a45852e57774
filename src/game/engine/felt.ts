import type { Card } from './card';
import type { EventOf, GameEvent } from './events';
import type { Action } from './options';
import type { HandResult } from './paytable';
import type { SideBetKind, SideBetOutcome } from './side-bets';

export interface Hand {
  cards: Card[];
  stake: number;
  /** The decision that finished the hand, if one did. */
  endedBy: Action | null;
  outcome: HandResult | null;
  payout: number | null;
}

export interface SideBet {
  kind: SideBetKind;
  stake: number;
  outcome: SideBetOutcome | null;
  payout: number | null;
}

export interface Seat {
  seat: number;
  bet: number;
  /** The bet is a free chip from this grant. The chip stays with the seat's first hand. */
  grantId: string | undefined;
  answeredInsurance: boolean;
  insurance: { stake: number; payout: number | null } | null;
  sideBets: SideBet[];
  hands: Hand[];
}

/** What lies on the table. It is built from events alone, so it cannot hold an unseen card. */
export interface Felt {
  dealer: { cards: Card[]; hasHiddenCard: boolean };
  /** In seat order. */
  seats: Seat[];
}

export const emptyFelt = (): Felt => ({ dealer: { cards: [], hasHiddenCard: false }, seats: [] });

export function feltAfter(events: readonly GameEvent[]): Felt {
  const felt = emptyFelt();
  for (const event of events) applyEvent(felt, event);
  return felt;
}

/** Changes `felt` in place. */
export function applyEvent(felt: Felt, event: GameEvent): void {
  switch (event.type) {
    case 'bet_placed':
      felt.seats.push(newSeat(event));
      if (felt.seats.length > 1) felt.seats.sort((a, b) => a.seat - b.seat);
      break;
    case 'card_dealt':
      if (!event.card) felt.dealer.hasHiddenCard = true;
      else if (event.seat === undefined) felt.dealer.cards.push(event.card);
      else handAt(seatAt(felt, event.seat), event.hand ?? 0).cards.push(event.card);
      break;
    case 'card_revealed':
      felt.dealer.cards.push(event.card);
      felt.dealer.hasHiddenCard = false;
      break;
    case 'action_taken':
      applyAction(seatAt(felt, event.seat), event);
      break;
    case 'hand_settled': {
      const hand = handAt(seatAt(felt, event.seat), event.hand);
      hand.outcome = event.outcome;
      hand.payout = event.amount;
      break;
    }
    case 'insurance_settled': {
      const { insurance } = seatAt(felt, event.seat);
      if (insurance) insurance.payout = event.amount;
      break;
    }
    case 'side_bet_placed': {
      const { kind, amount: stake } = event;
      seatAt(felt, event.seat).sideBets.push({ kind, stake, outcome: null, payout: null });
      break;
    }
    case 'side_bet_decided':
    case 'side_bet_settled': {
      const sideBet = sideBetAt(seatAt(felt, event.seat), event.kind);
      sideBet.outcome = event.outcome;
      sideBet.payout = event.amount;
      break;
    }
    case 'shoe_stacked':
    case 'round_settled':
    case 'round_voided':
      break;
  }
}

function applyAction(seat: Seat, { action, hand: index, amount }: EventOf<'action_taken'>): void {
  const hand = handAt(seat, index);
  switch (action) {
    case 'hit':
      break;
    case 'stand':
    case 'surrender':
    case 'double':
      hand.stake += amount;
      hand.endedBy = action;
      break;
    case 'split':
      seat.hands.splice(index + 1, 0, newHand(hand.cards.splice(1), amount));
      break;
    case 'insure':
    case 'even_money':
    case 'decline':
      seat.answeredInsurance = true;
      if (action === 'insure') seat.insurance = { stake: amount, payout: null };
      if (action === 'even_money') hand.endedBy = action;
      break;
  }
}

export function seatAt(felt: Felt, number: number): Seat {
  const seat = felt.seats.find((candidate) => candidate.seat === number);
  if (!seat) throw new RangeError(`seat ${number} has no bet`);
  return seat;
}

export function handAt(seat: Seat, index: number): Hand {
  const hand = seat.hands[index];
  if (!hand) throw new RangeError(`seat ${seat.seat} has no hand ${index}`);
  return hand;
}

function sideBetAt(seat: Seat, kind: SideBetKind): SideBet {
  const sideBet = seat.sideBets.find((placed) => placed.kind === kind);
  if (!sideBet) throw new RangeError(`seat ${seat.seat} has no ${kind} bet`);
  return sideBet;
}

const newHand = (cards: Card[], stake: number): Hand => ({
  cards,
  stake,
  endedBy: null,
  outcome: null,
  payout: null,
});

const newSeat = ({ seat, amount: bet, grantId }: EventOf<'bet_placed'>): Seat => ({
  seat,
  bet,
  grantId,
  answeredInsurance: false,
  insurance: null,
  sideBets: [],
  hands: [newHand([], bet)],
});
