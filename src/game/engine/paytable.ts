import type { Odds, Rules } from './rules';

export const HAND_RESULTS = [
  'even_money',
  'surrender',
  'bust',
  'push',
  'lose',
  'spade_blackjack',
  'blackjack',
  'win',
  'void',
  'charlie',
] as const;

export type HandResult = (typeof HAND_RESULTS)[number];

export interface PaytableLine {
  outcome: HandResult | 'insurance';
  odds: Odds;
}

const INSURANCE_PAYS: Odds = '2:1';

export function paytableOf(rules: Rules): PaytableLine[] {
  const lines: PaytableLine[] = [];
  if (rules.spadeBlackjackPays !== 'none') {
    lines.push({ outcome: 'spade_blackjack', odds: rules.spadeBlackjackPays });
  }
  lines.push({ outcome: 'blackjack', odds: rules.blackjackPays }, { outcome: 'win', odds: '1:1' });
  if (rules.charlieCards) lines.push({ outcome: 'charlie', odds: '1:1' });
  if (rules.evenMoney) lines.push({ outcome: 'even_money', odds: '1:1' });
  if (rules.insurance) lines.push({ outcome: 'insurance', odds: INSURANCE_PAYS });
  return lines;
}

/** All that comes back, the stake included. */
export function payoutOf(rules: Rules, outcome: HandResult, stake: number): number {
  switch (outcome) {
    case 'bust':
    case 'lose':
      return 0;
    case 'surrender':
      return stake / 2;
    case 'push':
    case 'void':
      return stake;
    case 'win':
    case 'charlie':
    case 'even_money':
      return stake * 2;
    case 'blackjack':
      return atOdds(stake, rules.blackjackPays);
    case 'spade_blackjack':
      return atOdds(stake, spadeOdds(rules));
  }
}

/** The free chip itself is never paid out. */
export const lessFreeChip = (payout: number, chip: number): number => Math.max(payout - chip, 0);

export const insurancePayoutOf = (stake: number, dealerHasBlackjack: boolean): number =>
  dealerHasBlackjack ? atOdds(stake, INSURANCE_PAYS) : 0;

/** Every multiple of this bet gives whole stakes and payouts, so nothing is ever rounded. */
export function smallestBetStep(rules: Rules): number {
  const halves = rules.insurance || rules.surrender ? 2 : 1;
  return [rules.blackjackPays, spadeOdds(rules)]
    .map(sidesOf)
    .map(([wins, per]) => per / gcd(wins, per))
    .reduce((a, b) => (a * b) / gcd(a, b), halves);
}

const spadeOdds = (rules: Rules): Odds =>
  rules.spadeBlackjackPays === 'none' ? rules.blackjackPays : rules.spadeBlackjackPays;

function atOdds(stake: number, odds: Odds): number {
  const [wins, per] = sidesOf(odds);
  return stake + (stake * wins) / per;
}

const sidesOf = (odds: Odds) => odds.split(':').map(Number) as [wins: number, per: number];

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
