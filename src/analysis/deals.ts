import { type Card, DECK, pointsOf } from '../engine/card';
import type { Opening } from './openings';

export interface Deal {
  cards: Opening;
  upCard: Card;
  chance: number;
}

/** Every deal from a full shoe with an up card of these points, suits and all. */
export function dealsAgainst(points: number, decks: number): Deal[] {
  const size = decks * DECK.length;
  const allWays = size * (size - 1) * (size - 2);
  const deals: Deal[] = [];
  for (const upCard of DECK.filter((card) => pointsOf(card) === points)) {
    const copiesOf = (card: Card) => decks - Number(card === upCard);
    DECK.forEach((first, place) => {
      for (const second of DECK.slice(place)) {
        const seconds = first === second ? copiesOf(first) - 1 : 2 * copiesOf(second);
        const ways = decks * copiesOf(first) * seconds;
        if (ways > 0) deals.push({ cards: [first, second], upCard, chance: ways / allWays });
      }
    });
  }
  return deals;
}
