import { type Fields, isObject } from './fields';
import { HOLE_CARD_RULES, type Rules, SPLIT_ACES_RULES, SPLIT_BY_RULES } from './rules';
import { linesOfKind, SIDE_BET_KINDS } from './side-bets';

export interface RuleFault {
  field: string;
  message: string;
}

/** The values that one rule may have. */
export interface Domain {
  holds: (value: unknown) => boolean;
  expected: string;
  /** Checks the parts of a value that has passed `holds`. */
  within?: (value: unknown, field: string) => RuleFault[];
}

export const ODDS_PATTERN = '(100|[1-9][0-9]?):(100|[1-9][0-9]?)';

export const RULE_RANGES = {
  decks: { min: 1, max: 8 },
  doubleMin: { min: 2, max: 20 },
  doubleMax: { min: 2, max: 20 },
  maxHands: { min: 1, max: 4 },
  charlieCards: { min: 5, max: 8 },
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

export const SIDE_BET_ODDS = { min: 1, max: 1000 } as const;

export const shortened = (name: string): string => name.slice(0, 64).toWellFormed();

/** Names the fields that `domains` lacks, and those that are missing or outside their domain. */
function faultsAmong(
  fields: Fields,
  domains: Record<string, Domain>,
  noun: string,
  path = '',
): RuleFault[] {
  const fault = (name: string, why: string) => ({
    field: path + name,
    message: `${path}${name} ${why}`,
  });
  const unknown = Object.keys(fields)
    .filter((name) => !Object.hasOwn(domains, name))
    .map((name) => fault(shortened(name), `is not ${noun}`));
  const invalid = Object.entries(domains).flatMap(([name, { holds, expected, within }]) =>
    holds(fields[name])
      ? (within?.(fields[name], path + name) ?? [])
      : fault(name, `must be ${expected}`),
  );
  return [...unknown, ...invalid];
}

function faultsInSideBet(sideBet: Fields, before: Fields[], path: string): RuleFault[] {
  const kind = SIDE_BET_KINDS.find((known) => known === sideBet.kind);
  const fault = (why: string) => [{ field: `${path}kind`, message: `${path}kind ${why}` }];
  if (!kind) {
    const given = typeof sideBet.kind === 'string' ? `, not ${shortened(sideBet.kind)}` : '';
    return fault(`must be one of ${SIDE_BET_KINDS.join(', ')}${given}`);
  }
  if (before.some((other) => other.kind === kind)) return fault(`gives ${kind} a second time`);
  const lines = Object.fromEntries(linesOfKind(kind).map((line) => [line, whole(SIDE_BET_ODDS)]));
  const pays: Domain = {
    holds: isObject,
    expected: `an object with the odds of ${linesOfKind(kind).join(', ')}`,
    within: (value, field) => faultsAmong(value as Fields, lines, `a line of ${kind}`, `${field}.`),
  };
  return faultsAmong(sideBet, { kind: oneOf([kind]), pays }, 'a field of a side bet', path);
}

/** The rule that format 2 adds. */
export const SIDE_BETS_DOMAIN: Domain = {
  holds: (value) => Array.isArray(value) && value.length > 0 && value.every(isObject),
  expected: 'a list of one or more side bets, each with a kind and what it pays',
  within: (value, field) =>
    // One more than there are kinds is enough to show a repeat.
    (value as Fields[])
      .slice(0, SIDE_BET_KINDS.length + 1)
      .flatMap((each, index, all) =>
        faultsInSideBet(each, all.slice(0, index), `${field}[${index}].`),
      ),
};

/** The rule that format 3 adds. */
export const CHARLIE_DOMAIN = whole(RULE_RANGES.charlieCards);

export const orAbsent = ({ holds, expected, within }: Domain): Domain => ({
  holds: (value) => value === undefined || holds(value),
  expected,
  within: (value, field) => (value === undefined ? [] : (within?.(value, field) ?? [])),
});

/** The rules of format 1. Released records depend on these, so a new rule goes in `RULE_DOMAINS`. */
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
export const RULE_DOMAINS: Record<keyof Rules, Domain> = {
  ...BASIC_DOMAINS,
  sideBets: orAbsent(SIDE_BETS_DOMAIN),
  charlieCards: orAbsent(CHARLIE_DOMAIN),
};

/** Fields that are unknown, missing, or hold a value that no game may have. */
export const malformedRules = (
  candidate: Fields,
  domains: Record<string, Domain> = RULE_DOMAINS,
): RuleFault[] => faultsAmong(candidate, domains, 'a rule');

/** Values that are each valid but cannot stand together in a new game. */
export const contradictionsIn = (rules: Rules): RuleFault[] => basicContradictionsIn(rules);

/** The contradictions of format 1. A new contradiction goes in `contradictionsIn`, or a released record could fail it. */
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
