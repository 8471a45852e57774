import {
  type Action,
  blackjackOutcome,
  type Card,
  handAt,
  isAce,
  pointsOf,
  Round,
  type Rules,
  seatAt,
  type Shoe,
  totalOf,
  type WagerTotals,
} from '../engine';

export const STRATEGY_HANDS = ['hard', 'soft', 'pair', 'blackjack', 'spade_blackjack'] as const;
export type StrategyHand = (typeof STRATEGY_HANDS)[number];

/** One cell of the basic-strategy chart. Insurance has none: it is always declined. */
export interface StrategyCell {
  /** `pair` holds only while the hand may be split. A blackjack's cell answers even money. */
  hand: StrategyHand;
  /** The hand's total, or the value of one card of a pair, an ace being 11. */
  value: number;
  /** The value of the dealer's up card, 2 to 11. */
  upCard: number;
  action: Action;
  /** What to do when `action` is not offered. */
  fallback: Action;
  /** The numbers of cards with which the Charlie rule calls for another play. Absent if there are none. */
  byCardCount?: CardCountPlay[];
}

export interface CardCountPlay {
  cards: number;
  action: Action;
}

export type Chart = (cards: readonly Card[], upCard: Card, offered: readonly Action[]) => Action;

export const valueOf = (card: Card): number => (isAce(card) ? 11 : pointsOf(card));

const cellKeyOf = (hand: StrategyHand, value: number, upCard: number): number =>
  (STRATEGY_HANDS.indexOf(hand) * 22 + value) * 12 + upCard;

/** Gives the chart's action for a turn, always one of those offered. */
export function chartOf(rules: Rules, strategy: readonly StrategyCell[]): Chart {
  const cells = new Map(
    strategy.map((cell) => [cellKeyOf(cell.hand, cell.value, cell.upCard), cell]),
  );

  function cellFor(cards: readonly Card[], upCard: number, offered: readonly Action[]) {
    const { total, soft } = totalOf(cards);
    if (offered.includes('even_money')) {
      return cells.get(cellKeyOf(blackjackOutcome(rules, cards), total, upCard));
    }
    return offered.includes('split')
      ? cells.get(cellKeyOf('pair', valueOf(cards[0] as Card), upCard))
      : cells.get(cellKeyOf(soft ? 'soft' : 'hard', total, upCard));
  }

  return (cards, upCard, offered) => {
    const cell = cellFor(cards, valueOf(upCard), offered);
    const byCount = cell?.byCardCount?.find((play) => play.cards === cards.length);
    if (byCount && offered.includes(byCount.action)) return byCount.action;
    if (cell && offered.includes(cell.action)) return cell.action;
    if (cell && offered.includes(cell.fallback)) return cell.fallback;
    return offered.includes('decline') ? 'decline' : 'stand';
  };
}

/** The chart's action for the round's present turn, or null if there is none. */
export function chartActionIn(chart: Chart, { turn, felt }: Round): Action | null {
  if (!turn) return null;
  const { cards } = handAt(seatAt(felt, turn.seat), turn.hand);
  const offered = turn.options.map(({ action }) => action);
  return chart(cards, felt.dealer.cards[0] as Card, offered);
}

/** What the hands of a round's one seat staked and were paid. A chart never insures. */
export function handTotalsIn({ felt }: Round): WagerTotals {
  const totals = { staked: 0, paid: 0 };
  for (const { stake, payout } of seatAt(felt, 1).hands) {
    totals.staked += stake;
    totals.paid += payout ?? 0;
  }
  return totals;
}

/** A whole round of one seat, on the real engine, with the same stake on each side bet. */
export function playByChart(rules: Rules, chart: Chart, shoe: Shoe, bet: number): Round {
  const round = new Round(rules, shoe);
  round.bet(1, bet);
  for (const { kind } of rules.sideBets ?? []) round.sideBet(1, kind, bet);
  round.deal();
  for (let action; (action = chartActionIn(chart, round));) round.act(action);
  return round;
}
