import { type Card, isAce, pointsOf, rankOf } from './card';
import { isBlackjack, isCharlie, totalOf } from './hand';
import type { Rules } from './rules';

export const ACTIONS = [
  'hit',
  'stand',
  'double',
  'split',
  'surrender',
  'insure',
  'even_money',
  'decline',
] as const;

export type Action = (typeof ACTIONS)[number];

/** What a seat may answer when the dealer shows an ace. Empty when it is not asked. */
export function insuranceActions(rules: Rules, cards: readonly Card[]): Action[] {
  const actions: Action[] = [];
  if (rules.insurance) actions.push('insure');
  if (rules.evenMoney && isBlackjack(cards)) actions.push('even_money');
  return actions.length > 0 ? [...actions, 'decline'] : [];
}

/**
 * What may be done with one of a seat's `handCount` hands. Empty when the hand is not asked.
 * The offer, the check and the exact analysis all come from here.
 */
export function handActions(
  rules: Rules,
  cards: readonly Card[],
  handCount: number,
  isFreeChip = false,
): Action[] {
  const [first, second] = cards;
  const { total, soft } = totalOf(cards);
  if (!first || !second || total >= 21 || isCharlie(rules, cards)) return [];
  if (cards.length > 2) return ['hit', 'stand'];

  const wasSplit = handCount > 1;
  const maySplit = handCount < rules.maxHands && match(rules, first, second);
  if (wasSplit && isAce(first) && rules.splitAces !== 'play') {
    return rules.splitAces === 'resplit' && maySplit ? ['stand', 'split'] : [];
  }

  const actions: Action[] = ['hit', 'stand'];
  const inRange = doublesOn(rules, total) || (soft && doublesOn(rules, total - 10));
  if (inRange && (!wasSplit || rules.doubleAfterSplit)) actions.push('double');
  if (maySplit) actions.push('split');
  if (rules.surrender && !wasSplit && !isFreeChip) actions.push('surrender');
  return actions;
}

export function costOf(action: Action, bet: number): number {
  if (action === 'double' || action === 'split') return bet;
  return action === 'insure' ? bet / 2 : 0;
}

export function dealerDraws(rules: Rules, cards: readonly Card[]): boolean {
  const { total, soft } = totalOf(cards);
  return total < 17 || (total === 17 && soft && rules.dealerHitsSoft17);
}

const doublesOn = (rules: Rules, total: number): boolean =>
  total >= rules.doubleMin && total <= rules.doubleMax;

const match = (rules: Rules, a: Card, b: Card): boolean =>
  rules.splitBy === 'rank' ? rankOf(a) === rankOf(b) : pointsOf(a) === pointsOf(b);
