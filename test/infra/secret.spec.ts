import { createDecipheriv, createHmac, hkdfSync } from 'node:crypto';
import { Secret } from '../../src/infra/crypto/secret';

it("derives the same keys as Node's HKDF, and encrypts no two messages under one of them", () => {
  const [secret, name, plain] = [Secret.fromText('å secret'), 'seed/acme', Buffer.from('a seed')];
  const key = secret.bytes(name);
  expect(key).toEqual(Buffer.from(hkdfSync('sha256', 'å secret', 'ventuno', name, 32)));

  const keyOf = (encrypted) => createHmac('sha256', key).update(encrypted.slice(8, 32)).digest();
  const messages = [1, 2].map(() => secret.encrypt(name, 'row', plain));
  expect(keyOf(messages[0])).not.toEqual(keyOf(messages[1]));
  for (const encrypted of messages) {
    const bytes = Buffer.from(encrypted.slice(32), 'hex');
    const cipher = createDecipheriv('aes-256-gcm', keyOf(encrypted), bytes.subarray(0, 12));
    expect(cipher.update(bytes.subarray(12, -16))).toEqual(plain);
    expect([
      secret.decrypt(name, 'row', encrypted),
      secret.decrypt(name, 'other', encrypted),
    ]).toEqual([plain, null]);
  }
});
