import { hash } from 'node:crypto';
import type { Hashes } from '../fairness/hashes';
import { SERVER_SEED_BYTES } from '../fairness/seeds';
import { nodeHashes } from '../platform/node-hashes';

const BLOCK = 64;
const DIGEST = 32;
const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;

/** One buffer for each length of text, so that none is cut to size for a call. */
const inners = Array.from({ length: BLOCK }, (_, length) =>
  new Uint8Array(BLOCK + length).fill(INNER_PAD),
);
const outer = new Uint8Array(BLOCK + DIGEST).fill(OUTER_PAD);

/**
 * The same HMAC (RFC 2104) from two one-shot hashes, for simulation. Setting up Node's HMAC object
 * and its buffer costs more than playing the round.
 */
function hmacSha256(key: Uint8Array, text: string): Uint8Array {
  const inner = inners[text.length];
  if (!inner || key.length !== SERVER_SEED_BYTES || /[^ -~]/.test(text))
    return nodeHashes.hmacSha256(key, text);
  for (let i = 0; i < SERVER_SEED_BYTES; i++) {
    inner[i] = (key[i] as number) ^ INNER_PAD;
    outer[i] = (key[i] as number) ^ OUTER_PAD;
  }
  putBytes(inner, BLOCK, text);
  putBytes(outer, BLOCK, hash('sha256', inner, 'binary'));
  return putBytes(new Uint8Array(DIGEST), 0, hash('sha256', outer, 'binary'));
}

function putBytes(target: Uint8Array, start: number, bytes: string): Uint8Array {
  for (let i = 0; i < bytes.length; i++) target[start + i] = bytes.charCodeAt(i);
  return target;
}

export const quickHashes: Hashes = { ...nodeHashes, hmacSha256 };
