import { nodeHashes } from '../infra/crypto';

export const FINGERPRINT_BYTES = 9;

export const fingerprintOf = (text: string): Buffer =>
  (nodeHashes.sha256(text) as Buffer).subarray(0, FINGERPRINT_BYTES);

const SHARDS = 256;
const FIRST_SLOTS = 16;

/**
 * A set of texts that keeps 71 bits of each one's hash, in 11 to 22 bytes. Among a hundred million
 * texts, two are confused with odds of one in 400,000. It grows a shard at a time, so memory never doubles at once.
 */
export class FingerprintSet {
  private readonly shards = Array.from({ length: SHARDS }, () => ({
    words: new Int32Array(2 * FIRST_SLOTS),
    size: 0,
  }));

  /** Returns false if the text was there already. */
  add(text: string): boolean {
    return this.addFingerprint(fingerprintOf(text), 0);
  }

  hasFingerprint(bytes: Buffer, at: number): boolean {
    const { words } = this.shardOf(bytes, at);
    return words[slotFor(words, bytes.readInt32LE(at) | 1, bytes.readInt32LE(at + 4))] !== 0;
  }

  addFingerprint(bytes: Buffer, at: number): boolean {
    const shard = this.shardOf(bytes, at);
    // One bit is always set, so that zero can mark a free slot.
    if (!insert(shard.words, bytes.readInt32LE(at) | 1, bytes.readInt32LE(at + 4))) return false;
    shard.size += 1;
    if (shard.size > 0.75 * (shard.words.length / 2)) shard.words = doubled(shard.words);
    return true;
  }

  private shardOf(bytes: Buffer, at: number) {
    return this.shards[bytes.readUInt8(at + 8)] as (typeof this.shards)[number];
  }
}

/** Finds the slot that has these words, or else the free slot where they belong. */
function slotFor(words: Int32Array, high: number, low: number): number {
  const mask = words.length - 1;
  let slot = (low << 1) & mask;
  while (words[slot] !== 0 && (words[slot] !== high || words[slot + 1] !== low))
    slot = (slot + 2) & mask;
  return slot;
}

function insert(words: Int32Array, high: number, low: number): boolean {
  const slot = slotFor(words, high, low);
  if (words[slot] !== 0) return false;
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
