import { type Card, DECK, type Shoe } from '../game/engine';
import { type Seeds, shuffledShoe, wordsFrom } from '../game/fairness';
import { freshServerSeed, nodeHashes } from '../infra/crypto';

/** About what a shoe of five decks takes. */
const BYTES_PER_SEED = 1024;

/** There is no client seed, because that is the case in which only the server's seed makes the shuffle random. */
const freshSeeds = (): Seeds => ({ serverSeed: freshServerSeed(), clientSeeds: [] });

export const freshShoe = (decks: number): Shoe => shuffledShoe(nodeHashes, freshSeeds(), decks);

export function* freshShoes(decks: number, count: number): Generator<Card[]> {
  for (let dealt = 0; dealt < count; dealt++) {
    yield Array.from({ length: decks * DECK.length }, freshShoe(decks));
  }
}

/** The words that the shuffle draws on, before they are scaled to cards. */
export function rawChunk(length: number): Uint8Array {
  const chunk = Buffer.alloc(Math.ceil(length / BYTES_PER_SEED) * BYTES_PER_SEED);
  for (let start = 0; start < length; start += BYTES_PER_SEED) {
    const words = wordsFrom(nodeHashes, freshSeeds());
    for (let at = 0; at < BYTES_PER_SEED; at += 4) chunk.writeUInt32BE(words(), start + at);
  }
  return chunk.subarray(0, length);
}
