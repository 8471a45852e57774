import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { createDecipheriv, createHmac, hkdfSync } from 'node:crypto';
import fc from 'fast-check';
import { quickenBinding } from '../../src/infra/http/quick-bind';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { Secret } from '../../src/infra/crypto/secret';

it("makes the same HMAC as Node's, for any key and text", () => {
  const keys = fc.uint8Array({ maxLength: 140, size: 'max' });
  const texts = fc
    .tuple(fc.string({ unit: 'binary' }), fc.constantFrom(1, 7, 900))
    .map(([text, times]) => `${text}\ud800`.repeat(times).slice(0, -times));
  const agree = (key, text) =>
    createHmac('sha256', key).update(text).digest().equals(nodeHashes.hmacSha256(key, text));
  fc.assert(fc.property(keys, texts, agree), { seed: 1, numRuns: 1000 });
});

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

it('still binds a function to its context, receiver and arguments', () => {
  quickenBinding();
  const storage = new AsyncLocalStorage();
  function tell(...args) {
    return [storage.getStore(), this, ...args];
  }
  const [free, tied] = storage.run('inside', () => [
    AsyncResource.bind(tell),
    new AsyncResource('test').bind(tell, 'tied'),
  ]);

  expect(free.call('given', 1, 2)).toEqual(['inside', 'given', 1, 2]);
  expect(tied.call('given')).toEqual(['inside', 'tied']);
});
