export const RANKS = ['A', '2', '3', '4', '5', '6', '7', '8', '9', 'T', 'J', 'Q', 'K'] as const;
export const SUITS = ['S', 'H', 'D', 'C'] as const;

export type Rank = (typeof RANKS)[number];
export type Suit = (typeof SUITS)[number];
export type Card = `${Rank}${Suit}`;

/** Gives the next card each time that it is called. */
export type Shoe = () => Card;

/** One deck, in the order that every shuffle starts from. */
export const DECK: readonly Card[] = SUITS.flatMap((suit) =>
  RANKS.map((rank): Card => `${rank}${suit}`),
);

// By the rank's character code: a look-up by name took a fifth of an analysis.
const POINTS = new Uint8Array(128);
RANKS.forEach((rank, place) => (POINTS[rank.charCodeAt(0)] = Math.min(place + 1, 10)));

export const rankOf = (card: Card): Rank => card[0] as Rank;
export const suitOf = (card: Card): Suit => card[1] as Suit;
export const isAce = (card: Card): boolean => rankOf(card) === 'A';

/** An ace is 1 here; `totalOf` decides when it counts 11. */
export const pointsOf = (card: Card): number => POINTS[card.charCodeAt(0)] as number;

const PLACES = new Map(DECK.map((card, place) => [card, place]));

/** Where the card lies in `DECK`. */
export function placeInDeck(card: Card): number {
  const place = PLACES.get(card);
  if (place === undefined) throw new RangeError(`${card} is not a card`);
  return place;
}
