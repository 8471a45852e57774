import { hash } from 'node:crypto';
import type { Hashes } from '../game/fairness';
import { nodeHashes } from '../infra/crypto';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;

/**
 * Gives the same results as `nodeHashes`, and sooner for many HMACs with `fixedKey`, which must not change.
 * Node's HMAC sets its key up for each text, at more than the cost of the hashing. This pads the key once, by RFC 2104.
 */
export function fixedKeyHashes(fixedKey: Uint8Array): Hashes {
  if (fixedKey.length > BLOCK_BYTES) return nodeHashes;
  const paddedKey = (pad: number, room: number) =>
    Buffer.alloc(BLOCK_BYTES + room).map((_, at) => (fixedKey[at] ?? 0) ^ pad) as Buffer;
  const outer = paddedKey(OUTER_PAD, DIGEST_BYTES);
  const innerByLength: Buffer[] = [];
  return {
    ...nodeHashes,
    hmacSha256(key, text) {
      if (key !== fixedKey) return nodeHashes.hmacSha256(key, text);
      const length = Buffer.byteLength(text);
      const inner = (innerByLength[length] ??= paddedKey(INNER_PAD, length));
      inner.write(text, BLOCK_BYTES);
      outer.write(hash('sha256', inner, 'binary'), BLOCK_BYTES, 'binary');
      return nodeHashes.sha256(outer);
    },
  };
}
