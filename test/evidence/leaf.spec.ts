import { canonicalJson, leafHashOf } from '../../src/evidence/leaf';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { digest, sampleRecord } from './sample-log';

const canonical = (json) => canonicalJson(JSON.parse(json));

it("writes numbers, strings and literals as RFC 8785's example does", () => {
  const json = String.raw`{
    "numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001, -0],
    "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
    "literals": [null, true, false] }`;
  expect(canonical(json)).toBe(
    '{"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27,0],' +
      String.raw`"string":"€$\u000f\nA'B\"\\\\\"/"}`,
  );
});

it("sorts keys by UTF-16 code unit, as RFC 8785's example does", () => {
  const sorted = ['\r', '1', '\u0080', '\u00f6', '\u20ac', '\ud83d\ude00', '\ufb33'];
  const object = Object.fromEntries(sorted.toReversed().map((key) => [key, 0]));
  expect(canonicalJson(object)).toBe(`{${sorted.map((key) => `${JSON.stringify(key)}:0`)}}`);
});

it('treats keys that are special to JavaScript like any other', () => {
  expect(canonical('{"toJSON":1,"2":2,"10":3,"__proto__":{"b":4,"a":5}}')).toBe(
    '{"10":3,"2":2,"__proto__":{"a":5,"b":4},"toJSON":1}',
  );
});

it('leaves out undefined fields, and refuses numbers that would read as null', () => {
  expect(canonicalJson({ a: undefined, b: null })).toBe('{"b":null}');
  expect(() => canonicalJson({ a: Infinity })).toThrow();
});

it('hashes a zero byte and the canonical UTF-8, whatever the order of the keys', () => {
  const record = sampleRecord(0);
  const reversed = Object.fromEntries(Object.entries(record).reverse());
  const leaf = Buffer.concat([Buffer.of(0), Buffer.from(canonicalJson(record))]);
  expect(leafHashOf(nodeHashes, reversed)).toEqual(digest(leaf));
});
