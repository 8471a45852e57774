import { createHmac } from 'node:crypto';
import { fixedKeyHashes } from '../../src/lab/fixed-key-hashes';

const TEXTS = [
  '',
  '7:0',
  '8:0',
  '123456:1',
  'é€😀',
  '\ud800',
  'x'.repeat(55),
  'y'.repeat(200),
  '7:0',
];

it.each([0, 1, 32, 64, 65])(
  "gives Node's HMAC with a key of %i bytes, and with any other key",
  (length) => {
    const fixedKey = Uint8Array.from({ length }, (_, at) => 255 - 3 * at);
    const hashes = fixedKeyHashes(fixedKey);

    for (const key of [fixedKey, Uint8Array.of(1, 2, 3)]) {
      expect(TEXTS.map((text) => hashes.hmacSha256(key, text))).toEqual(
        TEXTS.map((text) => createHmac('sha256', key).update(text).digest()),
      );
    }
  },
);
