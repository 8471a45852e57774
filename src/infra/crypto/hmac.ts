import { hash } from 'node:crypto';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const MAX_BYTES_A_CHARACTER = 3;

const scratch = Buffer.alloc(8192);
const outer = Buffer.alloc(BLOCK_BYTES + DIGEST_BYTES);

/**
 * HMAC-SHA256 (RFC 2104). A command makes several, and each `createHmac` leaves a native
 * object for the collector, which costs more than the hashing.
 */
export function hmacSha256(key: Uint8Array, text: string, as: 'hex' | 'binary'): string {
  if (key.length > BLOCK_BYTES) return hmacSha256(hash('sha256', key, 'buffer'), text, as);
  const room = BLOCK_BYTES + text.length * MAX_BYTES_A_CHARACTER;
  const inner = room > scratch.length ? Buffer.alloc(room) : scratch;
  for (let i = 0; i < BLOCK_BYTES; i++) {
    const byte = i < key.length ? (key[i] as number) : 0;
    inner[i] = byte ^ 0x36;
    outer[i] = byte ^ 0x5c;
  }
  const end = BLOCK_BYTES + inner.write(text, BLOCK_BYTES);
  outer.write(hash('sha256', inner.subarray(0, end), 'binary'), BLOCK_BYTES, 'binary');
  return hash('sha256', outer, as);
}
