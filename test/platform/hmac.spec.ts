import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { hmacSha256 } from '../../src/platform/hmac';

it('gives what Node’s own HMAC gives, for any key and text', () => {
  const text = fc.tuple(fc.string({ unit: 'binary' }), fc.constantFrom(1, 3, 3000));
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 130, size: 'max' }), text, (key, [part, times]) => {
      const message = part.repeat(times);
      expect(hmacSha256(key, message)).toBe(createHmac('sha256', key).update(message).digest('hex'));
    }),
    { seed: 21, numRuns: 500 },
  );
});
