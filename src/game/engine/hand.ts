import { type Card, pointsOf } from './card';
import type { Rules } from './rules';

export interface Total {
  total: number;
  /** An ace is counted as 11. */
  soft: boolean;
}

export function totalOf(cards: readonly Card[]): Total {
  let points = 0;
  let hasAce = false;
  for (const card of cards) {
    const value = pointsOf(card);
    points += value;
    hasAce ||= value === 1;
  }
  const soft = hasAce && points + 10 <= 21;
  return { total: soft ? points + 10 : points, soft };
}

export const isBust = (cards: readonly Card[]): boolean => totalOf(cards).total > 21;

export const isCharlie = ({ charlieCards }: Rules, cards: readonly Card[]): boolean =>
  charlieCards !== undefined && cards.length >= charlieCards && !isBust(cards);

/** `handCount` is how many hands the seat holds: 21 after a split is never a blackjack. */
export const isBlackjack = (cards: readonly Card[], handCount = 1): boolean =>
  handCount === 1 && cards.length === 2 && totalOf(cards).total === 21;
