import { HOLE_CARD_RULES, type Rules, SPLIT_ACES_RULES, SPLIT_BY_RULES } from './rules';

export interface RuleFault {
  field: string;
  message: string;
}

/** The values that one rule may have. */
export interface Domain {
  holds: (value: unknown) => boolean;
  expected: string;
}

export const ODDS_PATTERN = '(100|[1-9][0-9]?):(100|[1-9][0-9]?)';

export const RULE_RANGES = {
  decks: { min: 1, max: 8 },
  doubleMin: { min: 2, max: 20 },
  doubleMax: { min: 2, max: 20 },
  maxHands: { min: 1, max: 4 },
} as const;

const whole = ({ min, max }: { min: number; max: number }): Domain => ({
  holds: (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  expected: `a whole number from ${min} to ${max}`,
});
const oneOf = (values: readonly unknown[]): Domain => ({
  holds: (value) => values.includes(value),
  expected: `one of ${values.join(', ')}`,
});
const flag: Domain = { holds: (value) => typeof value === 'boolean', expected: 'true or false' };
const odds: Domain = {
  holds: (value) => typeof value === 'string' && new RegExp(`^${ODDS_PATTERN}$`).test(value),
  expected: 'odds such as 3:2, each side from 1 to 100',
};

/** The rules of format 1. Released records rest on these, so a new rule goes in `RULE_DOMAINS`. */
export const BASIC_DOMAINS = {
  decks: whole(RULE_RANGES.decks),
  holeCard: oneOf(HOLE_CARD_RULES),
  dealerHitsSoft17: flag,
  blackjackPays: odds,
  spadeBlackjackPays: {
    holds: (value) => value === 'none' || odds.holds(value),
    expected: `none, or ${odds.expected}`,
  },
  doubleMin: whole(RULE_RANGES.doubleMin),
  doubleMax: whole(RULE_RANGES.doubleMax),
  doubleAfterSplit: flag,
  splitBy: oneOf(SPLIT_BY_RULES),
  maxHands: whole(RULE_RANGES.maxHands),
  splitAces: oneOf(SPLIT_ACES_RULES),
  surrender: flag,
  insurance: flag,
  evenMoney: flag,
} satisfies Partial<Record<keyof Rules, Domain>>;

/** Every rule that a new game may have. */
export const RULE_DOMAINS: Record<keyof Rules, Domain> = { ...BASIC_DOMAINS };

/** Fields that are unknown, missing, or hold a value that no game may have. */
export function malformedRules(
  candidate: Record<string, unknown>,
  domains: Record<string, Domain> = RULE_DOMAINS,
): RuleFault[] {
  const unknown = Object.keys(candidate)
    .filter((field) => !Object.hasOwn(domains, field))
    .map((field) => ({ field, message: `${field} is not a rule` }));
  const invalid = Object.entries(domains)
    .filter(([field, domain]) => !domain.holds(candidate[field]))
    .map(([field, domain]) => ({ field, message: `${field} must be ${domain.expected}` }));
  return [...unknown, ...invalid];
}

/** Values that are each valid but cannot stand together in a new game. */
export const contradictionsIn = (rules: Rules): RuleFault[] => basicContradictionsIn(rules);

/** Those of format 1. A new one goes in `contradictionsIn`, or a released record could fail it. */
export function basicContradictionsIn(rules: Rules): RuleFault[] {
  const faults: RuleFault[] = [];
  if (rules.doubleMin > rules.doubleMax) {
    faults.push({ field: 'doubleMin', message: 'doubleMin must not be above doubleMax' });
  }
  if (rules.surrender && rules.holeCard !== 'peek') {
    faults.push({ field: 'surrender', message: 'surrender needs holeCard to be peek' });
  }
  return faults;
}
