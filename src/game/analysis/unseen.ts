import { type Card, DECK, pointsOf, RANKS } from '../engine';

/** One card for each number of points, ace first. Once the deal is over, nothing else matters. */
export const POINT_CARDS: readonly Card[] = DECK.slice(0, 10);

const PER_DECK = POINT_CARDS.map(
  (kind) => DECK.filter((card) => pointsOf(card) === pointsOf(kind)).length,
);

export const indexOf = (card: Card): number => pointsOf(card) - 1;

export const copiesOfRank = (decks: number): number => (decks * DECK.length) / RANKS.length;

// Five bits for each count: no hand holds 32 of a kind.
const KEY_UNITS = POINT_CARDS.map((_, index) => 32 ** index);

/** The key of a set of cards, after one more card is added. */
export const keyWith = (key: number, card: Card): number =>
  key + (KEY_UNITS[indexOf(card)] as number);

/** The same number for the same points in any order. */
export const keyOf = (cards: readonly Card[]): number => cards.reduce(keyWith, 0);

const NO_CARDS = POINT_CARDS.map(() => 0);

/** How many of the cards there are of each of `POINT_CARDS`. */
export function countsOf(cards: readonly Card[]): number[] {
  const counts = NO_CARDS.slice();
  for (const card of cards) (counts[indexOf(card)] as number) += 1;
  return counts;
}

/** The cards that the player has not seen: the shoe and any hole card. */
export class Unseen {
  private constructor(
    /** In the order of `POINT_CARDS`. */
    readonly counts: readonly number[],
    readonly size: number,
  ) {}

  static fullShoe(decks: number): Unseen {
    const counts = PER_DECK.map((count) => count * decks);
    return new Unseen(counts, decks * DECK.length);
  }

  without(cards: readonly Card[]): Unseen {
    return this.withoutCounts(countsOf(cards), cards.length);
  }

  withoutCounts(taken: readonly number[], size: number): Unseen {
    const counts = this.counts.slice();
    for (let kind = 0; kind < counts.length; kind++)
      (counts[kind] as number) -= taken[kind] as number;
    return new Unseen(counts, this.size - size);
  }

  countOf(card: Card): number {
    return this.counts[indexOf(card)] as number;
  }

  /** The chance that the next card is the one at this place in `POINT_CARDS`. */
  chanceOf(kind: number): number {
    return (this.counts[kind] as number) / this.size;
  }

  /** Calls `visit` with each card that can come next. */
  forEachDraw(visit: (card: Card, chance: number) => void): void {
    for (const card of POINT_CARDS) {
      const count = this.countOf(card);
      if (count > 0) visit(card, count / this.size);
    }
  }
}
