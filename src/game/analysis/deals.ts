import { type Card, DECK, pointsOf, suitOf, SUITS } from '../engine';
import type { Opening } from './openings';

export interface Deal {
  cards: Opening;
  upCard: Card;
  chance: number;
}

/** Only spades earn a bonus, so a heart stands for the three other suits. */
const KINDS = DECK.filter((card) => suitOf(card) === 'S' || suitOf(card) === 'H');

/** Every deal from a full shoe with an up card of these points. */
export function dealsAgainst(points: number, decks: number): Deal[] {
  const size = decks * DECK.length;
  const allWays = size * (size - 1) * (size - 2);
  const inShoe = (card: Card) => decks * (suitOf(card) === 'S' ? 1 : SUITS.length - 1);
  const deals: Deal[] = [];
  for (const upCard of KINDS.filter((card) => pointsOf(card) === points)) {
    const copiesOf = (card: Card) => inShoe(card) - Number(card === upCard);
    KINDS.forEach((first, place) => {
      for (const second of KINDS.slice(place)) {
        const seconds = first === second ? copiesOf(first) - 1 : 2 * copiesOf(second);
        const ways = inShoe(upCard) * copiesOf(first) * seconds;
        if (ways > 0) deals.push({ cards: [first, second], upCard, chance: ways / allWays });
      }
    });
  }
  return deals;
}
