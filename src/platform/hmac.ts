import { hash } from 'node:crypto';

const BLOCK = 64;
const DIGEST = 32;
const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;

const inner = Buffer.alloc(16 * 1024);
const outer = Buffer.alloc(BLOCK + DIGEST);

/**
 * HMAC-SHA256 (RFC 2104) from two one-shot hashes, in hex. Setting up and collecting Node's own
 * HMAC object costs more than playing the round.
 */
export function hmacSha256(key: Uint8Array, text: string): string {
  if (key.length > BLOCK) return hmacSha256(hash('sha256', key, 'buffer'), text);
  const mostBytes = BLOCK + 3 * text.length;
  const message = mostBytes > inner.length ? Buffer.alloc(mostBytes) : inner;
  for (let i = 0; i < BLOCK; i++) {
    message[i] = (key[i] ?? 0) ^ INNER_PAD;
    outer[i] = (key[i] ?? 0) ^ OUTER_PAD;
  }
  const end = BLOCK + message.write(text, BLOCK);
  outer.write(hash('sha256', message.subarray(0, end), 'binary'), BLOCK, 'binary');
  return hash('sha256', outer);
}
