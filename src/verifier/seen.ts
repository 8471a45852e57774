import { hash } from 'node:crypto';

const SHARDS = 256;
const FIRST_SLOTS = 16;

/**
 * A set of texts that keeps 71 bits of each one's hash, in 11 to 22 bytes. Among a hundred million
 * texts, two are confused with odds of one in 400,000. It grows a shard at a time, with no spike.
 */
export class Seen {
  private readonly shards = Array.from({ length: SHARDS }, () => ({
    words: new Int32Array(2 * FIRST_SLOTS),
    size: 0,
  }));

  /** False if the text was there already. */
  add(text: string): boolean {
    const digest = hash('sha256', text, 'buffer');
    const shard = this.shards[digest.readUInt8(8)] as (typeof this.shards)[number];
    // One bit is always set, so that zero can mark a free slot.
    if (!insert(shard.words, digest.readInt32LE(0) | 1, digest.readInt32LE(4))) return false;
    shard.size += 1;
    if (shard.size > 0.75 * (shard.words.length / 2)) shard.words = doubled(shard.words);
    return true;
  }
}

function insert(words: Int32Array, high: number, low: number): boolean {
  const mask = words.length - 1;
  let slot = (low << 1) & mask;
  for (; words[slot] !== 0; slot = (slot + 2) & mask) {
    if (words[slot] === high && words[slot + 1] === low) return false;
  }
  words[slot] = high;
  words[slot + 1] = low;
  return true;
}

function doubled(words: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * words.length);
  for (let slot = 0; slot < words.length; slot += 2) {
    if (words[slot] !== 0) insert(larger, words[slot] as number, words[slot + 1] as number);
  }
  return larger;
}
