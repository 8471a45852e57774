import type { Card } from './card';
import type { EventOf, GameEvent } from './events';
import type { Felt, Hand, Seat, SideBet } from './felt';
import { isBlackjack, isBust, isCharlie, totalOf } from './hand';
import { type HandResult, insurancePayoutOf, lessFreeChip, payoutOf } from './paytable';
import { type Rules, sideBetIn } from './rules';
import { type SideBetOutcome, sideBetOutcomeOf, sideBetPayoutOf } from './side-bets';

/** The dealer draws on only while some hand's result depends on it. */
export const awaitsDealer = (rules: Rules, felt: Felt): boolean =>
  felt.seats.some(({ hands }) =>
    hands.some(
      ({ cards, endedBy }) =>
        endedBy !== 'surrender' &&
        !isBust(cards) &&
        !isBlackjack(cards, hands.length) &&
        !isCharlie(rules, cards),
    ),
  );

/** Call this after the deal, and before any hand is split. */
export function sideBetDecisionsOf(rules: Rules, felt: Felt): EventOf<'side_bet_decided'>[] {
  const [upCard] = felt.dealer.cards;
  return felt.seats.flatMap(({ seat, sideBets, hands }) =>
    sideBets.map(({ kind, stake }) => {
      const [rule, [first, second] = []] = [sideBetIn(rules, kind), hands[0]?.cards];
      if (!rule || !first || !second || !upCard) throw new RangeError(`nothing decides ${kind}`);
      const outcome = sideBetOutcomeOf(kind, [first, second, upCard]);
      const amount = sideBetPayoutOf(rule, outcome, stake);
      return { type: 'side_bet_decided' as const, seat, kind, outcome, amount };
    }),
  );
}

/** How each kind of wager is closed. */
interface Closing {
  sideBet(sideBet: SideBet): { outcome: SideBetOutcome; amount: number };
  insurance(stake: number): number;
  hand(seat: Seat, hand: Hand): HandResult;
  last: GameEvent;
}

export const settlementOf = (rules: Rules, felt: Felt): GameEvent[] =>
  closeWagers(rules, felt, {
    sideBet({ kind, outcome, payout }) {
      if (outcome === null || payout === null) throw new RangeError(`${kind} is undecided`);
      return { outcome, amount: payout };
    },
    insurance: (stake) => insurancePayoutOf(stake, isBlackjack(felt.dealer.cards)),
    hand: (seat, hand) => outcomeOf(rules, hand, seat.hands.length, felt.dealer.cards),
    last: { type: 'round_settled' },
  });

export const refundOf = (rules: Rules, felt: Felt): GameEvent[] =>
  closeWagers(rules, felt, {
    sideBet: ({ stake }) => ({ outcome: 'void', amount: stake }),
    insurance: (stake) => stake,
    hand: () => 'void',
    last: { type: 'round_voided' },
  });

function closeWagers(rules: Rules, felt: Felt, close: Closing): GameEvent[] {
  const events: GameEvent[] = [];
  for (const seat of felt.seats) {
    for (const sideBet of seat.sideBets) {
      const { kind } = sideBet;
      events.push({ type: 'side_bet_settled', seat: seat.seat, kind, ...close.sideBet(sideBet) });
    }
    if (seat.insurance) {
      const amount = close.insurance(seat.insurance.stake);
      events.push({ type: 'insurance_settled', seat: seat.seat, amount });
    }
    seat.hands.forEach((hand, index) => {
      const outcome = close.hand(seat, hand);
      const payout = payoutOf(rules, outcome, hand.stake);
      const amount =
        index === 0 && seat.grantId !== undefined ? lessFreeChip(payout, seat.bet) : payout;
      events.push({ type: 'hand_settled', seat: seat.seat, hand: index, outcome, amount });
    });
  }
  events.push(close.last);
  return events;
}

/** Without a hole card the dealer's blackjack shows late, so it takes doubles and splits too. */
export function outcomeOf(
  rules: Rules,
  hand: { cards: readonly Card[]; endedBy: Hand['endedBy'] },
  handCount: number,
  dealer: readonly Card[],
): HandResult {
  if (hand.endedBy === 'even_money' || hand.endedBy === 'surrender') return hand.endedBy;
  if (isBust(hand.cards)) return 'bust';
  const blackjack = isBlackjack(hand.cards, handCount);
  if (isBlackjack(dealer)) return blackjack ? 'push' : 'lose';
  if (blackjack) return blackjackOutcome(rules, hand.cards);
  if (isCharlie(rules, hand.cards)) return 'charlie';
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
