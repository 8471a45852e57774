import { type Card, DECK, pointsOf, RANKS } from '../engine';

/** One card for each number of points, ace first. Once the deal is over, nothing else matters. */
export const POINT_CARDS: readonly Card[] = DECK.slice(0, 10);

const PER_DECK = POINT_CARDS.map(
  (kind) => DECK.filter((card) => pointsOf(card) === pointsOf(kind)).length,
);

export const indexOf = (card: Card): number => pointsOf(card) - 1;

export const copiesOfRank = (decks: number): number => (decks * DECK.length) / RANKS.length;

// Five bits for each count: no hand and its split cards hold 32 of a kind.
const KEY_UNITS = POINT_CARDS.map((_, index) => 32 ** index);

/** The same number for the same points in any order. */
export function keyOf(cards: readonly Card[]): number {
  let key = 0;
  for (const card of cards) key += KEY_UNITS[indexOf(card)] as number;
  return key;
}

/** The cards that the player has not seen: the shoe and any hole card. */
export class Unseen {
  private constructor(
    /** In the order of `POINT_CARDS`. */
    readonly counts: readonly number[],
    readonly size: number,
    /** Of the cards taken out. */
    readonly key: number,
  ) {}

  static fullShoe(decks: number): Unseen {
    const counts = PER_DECK.map((count) => count * decks);
    return new Unseen(counts, decks * DECK.length, 0);
  }

  without(cards: readonly Card[]): Unseen {
    const counts = [...this.counts];
    for (const card of cards) (counts[indexOf(card)] as number) -= 1;
    return new Unseen(counts, this.size - cards.length, this.key + keyOf(cards));
  }

  countOf(card: Card): number {
    return this.counts[indexOf(card)] as number;
  }

  /** Calls `visit` with each card that can come next. */
  forEachDraw(visit: (card: Card, chance: number) => void): void {
    for (const card of POINT_CARDS) {
      const count = this.countOf(card);
      if (count > 0) visit(card, count / this.size);
    }
  }
}
