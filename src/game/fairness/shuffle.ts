import { type Card, DECK, type Shoe } from '../engine';
import type { Hashes } from './hashes';
import type { Seeds } from './seeds';

const WORD_VALUES = 2 ** 32;
const NO_BLOCK = new Uint8Array(0);

/** Unshuffled, by number of decks. */
const newShoes: (readonly Card[])[] = [];

/** Gives the next unsigned 32-bit word each time that it is called. */
export type Words = () => number;

/** HMAC-SHA256 in counter mode, read as big-endian words. */
export function wordsFrom(hashes: Hashes, { serverSeed, clientSeeds }: Seeds): Words {
  const prefix = `${clientSeeds.join(',')}:`;
  let block: Uint8Array = NO_BLOCK;
  let blocks = 0;
  let offset = 0;
  return () => {
    if (offset === block.length) {
      block = hashes.hmacSha256(serverSeed, `${prefix}${blocks++}`);
      offset = 0;
    }
    let word = 0;
    for (let i = 0; i < 4; i++) word = (word << 8) | (block[offset++] as number);
    return word >>> 0;
  };
}

/** Fisher-Yates one card at a time, so that a round costs only the cards that it uses. */
export function shoeFrom(words: Words, decks: number): Shoe {
  const cards = (newShoes[decks] ??= Array.from({ length: decks }, () => DECK).flat()).slice();
  let drawn = 0;
  return () => {
    if (drawn === cards.length) throw new RangeError('the shoe is empty');
    const place = drawn + below(words, cards.length - drawn);
    const card = cards[place] as Card;
    cards[place] = cards[drawn++] as Card;
    return card;
  };
}

export const shuffledShoe = (hashes: Hashes, seeds: Seeds, decks: number): Shoe =>
  shoeFrom(wordsFrom(hashes, seeds), decks);

/** Words past the last whole multiple of `bound` would favour low places, so they are discarded. */
function below(words: Words, bound: number): number {
  for (;;) {
    // `>>> 0` changes no value, but lets the remainder be taken in integers.
    const word = words() >>> 0;
    const place = word % (bound >>> 0);
    if (word - place + bound <= WORD_VALUES) return place;
  }
}
