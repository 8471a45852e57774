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

/** Some cards, by their points alone. */
export interface CardSet {
  /** In the order of `POINT_CARDS`. */
  counts: readonly number[];
  size: number;
  key: number;
}

export const cardSetOf = (cards: readonly Card[]): CardSet => ({
  counts: countsOf(cards),
  size: cards.length,
  key: keyOf(cards),
});

/** The cards that the player has not seen: the shoe and any hole card. */
export class Unseen {
  /** It is worked out only when needed, because most `Unseen` lose no more cards. */
  private counts: readonly number[] | undefined = undefined;

  private constructor(
    private readonly before: readonly number[],
    private readonly taken: readonly number[],
    readonly size: number,
    /** The key of all the cards that have left the full shoe. */
    readonly key: number,
  ) {}

  static fullShoe(decks: number): Unseen {
    const counts = PER_DECK.map((count) => count * decks);
    return new Unseen(counts, NO_CARDS, decks * DECK.length, 0);
  }

  without(cards: readonly Card[]): Unseen {
    return this.withoutSet(cardSetOf(cards));
  }

  withoutSet({ counts, size, key }: CardSet): Unseen {
    this.counts ??= this.before.map((_, kind) => this.countAt(kind));
    return new Unseen(this.counts, counts, this.size - size, this.key + key);
  }

  /** How many cards there are of the kind at this place in `POINT_CARDS`. */
  countAt(kind: number): number {
    return (this.before[kind] as number) - (this.taken[kind] as number);
  }

  countOf(card: Card): number {
    return this.countAt(indexOf(card));
  }

  /** The chance that the next card is the one at this place in `POINT_CARDS`. */
  chanceOf(kind: number): number {
    return this.countAt(kind) / this.size;
  }

  /** Calls `visit` with each card that can come next. */
  forEachDraw(visit: (card: Card, chance: number) => void): void {
    for (const card of POINT_CARDS) {
      const count = this.countOf(card);
      if (count > 0) visit(card, count / this.size);
    }
  }
}
