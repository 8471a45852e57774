import type { SideBetRule } from './side-bets';

export const HOLE_CARD_RULES = ['none', 'peek'] as const;
export const SPLIT_BY_RULES = ['rank', 'value'] as const;
export const SPLIT_ACES_RULES = ['play', 'one_card', 'resplit'] as const;

export const MAX_SEATS = 7;

/** `3:2` wins 3 for each 2 staked. */
export type Odds = `${number}:${number}`;

/** A rule that is added must be optional, and where it is absent the engine must play as before. */
export interface Rules {
  decks: number;
  holeCard: (typeof HOLE_CARD_RULES)[number];
  dealerHitsSoft17: boolean;
  blackjackPays: Odds;
  spadeBlackjackPays: Odds | 'none';
  doubleMin: number;
  doubleMax: number;
  doubleAfterSplit: boolean;
  splitBy: (typeof SPLIT_BY_RULES)[number];
  maxHands: number;
  splitAces: (typeof SPLIT_ACES_RULES)[number];
  surrender: boolean;
  insurance: boolean;
  evenMoney: boolean;
  /** Absent in a game without side bets. The list is never empty. */
  sideBets?: SideBetRule[];
  /** A hand of this many cards that is not bust stands and wins. Absent in a game without the rule. */
  charlieCards?: number;
}

export const sideBetIn = (rules: Rules, kind: string): SideBetRule | undefined =>
  rules.sideBets?.find((offered) => offered.kind === kind);

/** As a change of `charlieCards`, this takes the rule away. */
export const NO_CHARLIE = 0;

/** These rules with some changed. An empty list of side bets takes them away. */
export function changedRules(base: Rules, changes: Partial<Rules>): Rules {
  const { sideBets = [], charlieCards = NO_CHARLIE, ...rules } = { ...base, ...changes };
  return {
    ...rules,
    ...(!(Array.isArray(sideBets) && sideBets.length === 0) && { sideBets }),
    ...(charlieCards !== NO_CHARLIE && { charlieCards }),
  };
}

/** A hand takes at most 30 points of cards, the dealer 26, and a deck holds 340. */
export const shoeSuffices = (rules: Rules, seats: number): boolean =>
  seats * rules.maxHands * 30 + 26 <= rules.decks * 340;
