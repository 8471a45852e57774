import { type Card, DECK, type Shoe } from '../engine/card';
import type { Hashes } from './hashes';
import type { Seeds } from './seeds';

const WORD_VALUES = 2 ** 32;

/** Gives the next unsigned 32-bit word each time that it is called. */
export type Words = () => number;

/** HMAC-SHA256 in counter mode, read as big-endian words. */
export function wordsFrom(hashes: Hashes, { serverSeed, clientSeeds }: Seeds): Words {
  const prefix = `${clientSeeds.join(',')}:`;
  let block: Uint8Array = new Uint8Array(0);
  let blocks = 0;
  let offset = 0;
  return () => {
    if (offset === block.length) {
      block = hashes.hmacSha256(serverSeed, `${prefix}${blocks++}`);
      offset = 0;
    }
    let word = 0;
    for (let i = 0; i < 4; i++) word = word * 256 + (block[offset++] as number);
    return word;
  };
}

/** Fisher-Yates one card at a time, so that a round costs only the cards that it uses. */
export function shoeFrom(words: Words, decks: number): Shoe {
  const size = decks * DECK.length;
  const moved = new Map<number, Card>();
  const cardAt = (place: number) => moved.get(place) ?? (DECK[place % DECK.length] as Card);
  let drawn = 0;
  return () => {
    if (drawn === size) throw new RangeError('the shoe is empty');
    const place = drawn + below(words, size - drawn);
    const card = cardAt(place);
    moved.set(place, cardAt(drawn++));
    return card;
  };
}

export const shuffledShoe = (hashes: Hashes, seeds: Seeds, decks: number): Shoe =>
  shoeFrom(wordsFrom(hashes, seeds), decks);

/** Words past the last whole multiple of `bound` would favour low places, so they are discarded. */
function below(words: Words, bound: number): number {
  const limit = WORD_VALUES - (WORD_VALUES % bound);
  let word = words();
  while (word >= limit) word = words();
  return word % bound;
}
