import type { Card } from './card';
import type { GameEvent } from './events';
import type { Felt, Hand, Seat } from './felt';
import { isBlackjack, isBust, totalOf } from './hand';
import { insurancePayoutOf, type Outcome, payoutOf } from './paytable';
import type { Rules } from './rules';

/** The dealer draws on only while some hand's result depends on it. */
export const awaitsDealer = (felt: Felt): boolean =>
  felt.seats.some(({ hands }) =>
    hands.some(
      ({ cards, endedBy }) =>
        endedBy !== 'surrender' && !isBust(cards) && !isBlackjack(cards, hands.length),
    ),
  );

export function settlementOf(rules: Rules, felt: Felt): GameEvent[] {
  const dealer = felt.dealer.cards;
  const events = closeWagers(
    rules,
    felt,
    (stake) => insurancePayoutOf(stake, isBlackjack(dealer)),
    (seat, hand) => outcomeOf(rules, seat, hand, dealer),
  );
  events.push({ type: 'round_settled' });
  return events;
}

export function refundOf(rules: Rules, felt: Felt): GameEvent[] {
  const events = closeWagers(
    rules,
    felt,
    (stake) => stake,
    () => 'void',
  );
  events.push({ type: 'round_voided' });
  return events;
}

function closeWagers(
  rules: Rules,
  felt: Felt,
  insurancePayout: (stake: number) => number,
  judge: (seat: Seat, hand: Hand) => Outcome,
): GameEvent[] {
  const events: GameEvent[] = [];
  for (const seat of felt.seats) {
    if (seat.insurance) {
      const amount = insurancePayout(seat.insurance.stake);
      events.push({ type: 'insurance_settled', seat: seat.seat, amount });
    }
    seat.hands.forEach((hand, index) => {
      const outcome = judge(seat, hand);
      const amount = payoutOf(rules, outcome, hand.stake);
      events.push({ type: 'hand_settled', seat: seat.seat, hand: index, outcome, amount });
    });
  }
  return events;
}

/** Without a hole card the dealer's blackjack shows late, so it takes doubles and splits too. */
function outcomeOf(rules: Rules, seat: Seat, hand: Hand, dealer: readonly Card[]): Outcome {
  if (hand.endedBy === 'even_money' || hand.endedBy === 'surrender') return hand.endedBy;
  if (isBust(hand.cards)) return 'bust';
  const blackjack = isBlackjack(hand.cards, seat.hands.length);
  if (isBlackjack(dealer)) return blackjack ? 'push' : 'lose';
  if (blackjack) return blackjackOutcome(rules, hand.cards);
  if (isBust(dealer)) return 'win';
  const lead = totalOf(hand.cards).total - totalOf(dealer).total;
  if (lead === 0) return 'push';
  return lead > 0 ? 'win' : 'lose';
}

/** Which odds a winning blackjack is paid at. */
export const blackjackOutcome = (
  rules: Rules,
  cards: readonly Card[],
): 'blackjack' | 'spade_blackjack' =>
  rules.spadeBlackjackPays !== 'none' && cards.includes('AS') && cards.includes('JS')
    ? 'spade_blackjack'
    : 'blackjack';
