import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { quickenBinding } from '../../src/platform/http/quick-bind';
import { nodeHashes } from '../../src/platform/node-hashes';

it("makes the same HMAC as Node's, for any key and text", () => {
  const keys = fc.uint8Array({ maxLength: 140, size: 'max' });
  const texts = fc
    .tuple(fc.string({ unit: 'binary' }), fc.constantFrom(1, 7, 900))
    .map(([text, times]) => `${text}\ud800`.repeat(times).slice(0, -times));
  const agree = (key, text) =>
    createHmac('sha256', key).update(text).digest().equals(nodeHashes.hmacSha256(key, text));
  fc.assert(fc.property(keys, texts, agree), { seed: 1, numRuns: 1000 });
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
