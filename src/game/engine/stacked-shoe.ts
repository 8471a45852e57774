import { type Card, DECK, type Shoe } from './card';

/** The place of the first of these cards that a shoe of `decks` decks does not hold, or -1. */
export function findSurplus(cards: readonly string[], decks: number): number {
  const left = new Map<string, number>(DECK.map((card) => [card, decks]));
  return cards.findIndex((card) => {
    const copies = left.get(card) ?? 0;
    left.set(card, copies - 1);
    return copies === 0;
  });
}

/** Deals the chosen cards, and then the shoe without them. */
export function stackedOn(shoe: Shoe, chosen: readonly Card[]): Shoe {
  const [onTop, takenOut] = [[...chosen], [...chosen]];
  return () => {
    for (;;) {
      const top = onTop.shift();
      if (top) return top;
      const card = shoe();
      if (!takenOut.includes(card)) return card;
      takenOut.splice(takenOut.indexOf(card), 1);
    }
  };
}
