import { type Card, rankOf, RANKS, suitOf } from './card';

/** A seat's first two cards, and the dealer's up card. */
export type SideBetCards = readonly [first: Card, second: Card, upCard: Card];

const isRed = (card: Card): boolean => 'HD'.includes(suitOf(card));
const isPair = ([a, b]: SideBetCards): boolean => rankOf(a) === rankOf(b);
const isTrips = ([a, b, c]: SideBetCards): boolean =>
  rankOf(a) === rankOf(b) && rankOf(b) === rankOf(c);
const isFlush = ([a, b, c]: SideBetCards): boolean =>
  suitOf(a) === suitOf(b) && suitOf(b) === suitOf(c);

/** The ace stands at both ends, so that A 2 3 and Q K A are in it, and K A 2 is not. */
const LADDER = [...RANKS, 'A'];
const STRAIGHTS = LADDER.slice(2).map((_, low) =>
  LADDER.slice(low, low + 3)
    .sort()
    .join(),
);
const isStraight = (cards: SideBetCards): boolean =>
  STRAIGHTS.includes(cards.map(rankOf).sort().join());

/** Each side bet's lines, of which only the first that fits is paid. Format 2 depends on these lines, so they must not change. */
const LINES = {
  pair: {
    identical: ([a, b]) => a === b,
    sameColour: (cards) => isPair(cards) && isRed(cards[0]) === isRed(cards[1]),
    mixed: isPair,
  },
  poker: {
    suitedTrips: (cards) => isFlush(cards) && isTrips(cards),
    straightFlush: (cards) => isFlush(cards) && isStraight(cards),
    trips: isTrips,
    straight: isStraight,
    flush: isFlush,
  },
} satisfies Record<string, Record<string, (cards: SideBetCards) => boolean>>;

export type SideBetKind = keyof typeof LINES;
export type SideBetLine = { [Kind in SideBetKind]: keyof (typeof LINES)[Kind] }[SideBetKind];
export type SideBetOutcome = SideBetLine | 'lose' | 'void';

/** A side bet that a game offers. `pays` has the odds to one of each of its lines. */
export interface SideBetRule {
  kind: SideBetKind;
  pays: Partial<Record<SideBetLine, number>>;
}

export const SIDE_BET_KINDS = Object.keys(LINES) as SideBetKind[];

export const linesOfKind = (kind: SideBetKind) => Object.keys(LINES[kind]) as SideBetLine[];

export const SIDE_BET_LINES = SIDE_BET_KINDS.flatMap(linesOfKind);
export const SIDE_BET_OUTCOMES: readonly SideBetOutcome[] = [...SIDE_BET_LINES, 'lose', 'void'];

export const USUAL_SIDE_BETS: SideBetRule[] = [
  { kind: 'pair', pays: { identical: 25, sameColour: 12, mixed: 6 } },
  {
    kind: 'poker',
    pays: { suitedTrips: 100, straightFlush: 40, trips: 30, straight: 10, flush: 5 },
  },
];

export function sideBetOutcomeOf(kind: SideBetKind, cards: SideBetCards): SideBetLine | 'lose' {
  const [line = 'lose'] = Object.entries(LINES[kind]).find(([, fits]) => fits(cards)) ?? [];
  return line as SideBetLine | 'lose';
}

/** All that comes back, the stake included. */
export const sideBetPayoutOf = (
  { pays }: SideBetRule,
  outcome: SideBetLine | 'lose',
  stake: number,
): number => (outcome === 'lose' ? 0 : stake * (1 + (pays[outcome] as number)));

export const topOddsOf = (...offered: SideBetRule[]): number =>
  Math.max(...offered.flatMap(({ pays }) => Object.values(pays)));
