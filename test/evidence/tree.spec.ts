import {
  consistencyPlan,
  inclusionPlan,
  proofFrom,
  verifyConsistency,
  verifyInclusion,
} from '../../src/evidence/proofs';
import { Frontier, frontierNodes, rowOf } from '../../src/evidence/tree';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { digest, storedTree } from './sample-log';

const MAX = 200;
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const hex = (hashes) => hashes.map((hash) => Buffer.from(hash).toString('hex')).join();

const leaves = range(1, MAX).map((n) => digest(`leaf ${n}`));
const tree = storedTree(leaves);

// RFC 6962, section 2.1, as it is written, over the leaves from `a` up to `b`.
const node = (left, right) => digest(Buffer.concat([Buffer.of(1), left, right]));
const split = (a, b) => a + 2 ** (Math.ceil(Math.log2(b - a)) - 1);
const roots = new Map();
function root(a, b) {
  if (b - a < 2) return a === b ? digest('') : leaves[a];
  const [k, key] = [split(a, b), `${a} ${b}`];
  if (!roots.has(key)) roots.set(key, node(root(a, k), root(k, b)));
  return roots.get(key);
}
function path(m, a, b) {
  if (b - a === 1) return [];
  const k = split(a, b);
  return m < k ? [...path(m, a, k), root(k, b)] : [...path(m, k, b), root(a, k)];
}
function subproof(m, a, b, isWhole) {
  if (m === b) return isWhole ? [] : [root(a, b)];
  const k = split(a, b);
  if (m <= k) return [...subproof(m, a, k, isWhole), root(k, b)];
  return [...subproof(m, k, b, false), root(a, k)];
}

const head = (size) => ({ size, root: root(0, size) });
const leaf = (index) => ({ index, hash: leaves[index] });
const flipped = (hash) => Uint8Array.from(hash, (byte, i) => (i === 7 ? byte ^ 1 : byte));
const corruptionsOf = (proof) => [
  [...proof, leaves[0]],
  [leaves[0], ...proof],
  ...proof.flatMap((hash, i) => [proof.with(i, flipped(hash)), proof.toSpliced(i, 1)]),
  ...(proof.length > 1 ? [proof.toReversed()] : []),
];

it('has the naive root at every size, and grows on from stored nodes', () => {
  for (const size of range(0, MAX)) {
    const frontier = Frontier.load(nodeHashes, size, tree.lookup);
    expect(frontierNodes(size).every((address) => rowOf(address) < size)).toBe(true);
    expect(hex([frontier.root()])).toBe(hex([root(0, size)]));
    for (const hash of leaves.slice(size, size + 9)) frontier.append(hash);
    expect(hex([frontier.root()])).toBe(hex([root(0, Math.min(size + 9, MAX))]));
  }
});

it('gives the naive proofs for every leaf and pair of sizes, and accepts them', () => {
  const wrong = [];
  for (const size of range(1, MAX)) {
    for (const m of range(1, size)) {
      const [inclusion, consistency] = [tree.inclusion(m - 1, size), tree.consistency(m, size)];
      const isRight =
        hex(inclusion) === hex(path(m - 1, 0, size)) &&
        hex(consistency) === hex(subproof(m, 0, size, true)) &&
        verifyInclusion(nodeHashes, leaf(m - 1), head(size), inclusion) &&
        verifyConsistency(nodeHashes, head(m), head(size), consistency);
      if (!isRight) wrong.push({ m, size });
    }
  }
  expect(wrong).toEqual([]);
});

it.each([1, 2, 7, 8, 13, 33])('rejects every corrupted inclusion proof at size %i', (size) => {
  for (const index of range(0, size - 1)) {
    const proof = tree.inclusion(index, size);
    const attempts = [
      ...corruptionsOf(proof).map((bad) => [leaf(index), head(size), bad]),
      ...[index - 1, index + 1, index + 0.5, NaN].map((other) => [
        { index: other, hash: leaves[index] },
        head(size),
        proof,
      ]),
      [{ index, hash: flipped(leaves[index]) }, head(size), proof],
      [leaf(index), { size, root: flipped(root(0, size)) }, proof],
      [leaf(index), { size: 2 * size, root: root(0, size) }, proof],
    ];
    expect(attempts.filter((attempt) => verifyInclusion(nodeHashes, ...attempt))).toEqual([]);
  }
});

it.each([0, 1, 2, 7, 8, 13, 33])('rejects every corrupted consistency proof to size %i', (size) => {
  for (const from of range(0, size)) {
    const proof = tree.consistency(from, size);
    const attempts = [
      ...corruptionsOf(proof).map((bad) => [head(from), head(size), bad]),
      [{ size: from, root: flipped(root(0, from)) }, head(size), proof],
      [head(size + 1), head(size), proof],
    ];
    // Every tree extends the empty one.
    if (from > 0) attempts.push([head(from), { size, root: flipped(root(0, size)) }, proof]);
    expect(verifyConsistency(nodeHashes, head(from), head(size), proof)).toBe(true);
    expect(attempts.filter((attempt) => verifyConsistency(nodeHashes, ...attempt))).toEqual([]);
  }
});

it('works past 2^32 leaves, from a logarithmic number of nodes', () => {
  // When all leaves are equal, a complete subtree's hash depends on its level alone.
  const levels = [leaves[0]];
  while (levels.length < 53) levels.push(node(levels.at(-1), levels.at(-1)));
  const lookup = ({ level }) => levels[level];
  const headAt = (size) => ({ size, root: Frontier.load(nodeHashes, size, lookup).root() });
  const [from, size] = [2 ** 33 + 5, 2 ** 45 - 1];
  const plans = [inclusionPlan(from, size), consistencyPlan(from, size)];
  const [inclusion, consistency] = plans.map((plan) => proofFrom(nodeHashes, plan, lookup));
  const last = { index: from, hash: leaves[0] };

  for (const plan of plans) expect(plan.flat().length).toBeLessThanOrEqual(2 * 45);
  expect(verifyInclusion(nodeHashes, last, headAt(size), inclusion)).toBe(true);
  expect(verifyConsistency(nodeHashes, headAt(from), headAt(size), consistency)).toBe(true);
  expect(Frontier.load(nodeHashes, size, lookup).append(leaves[0])).toEqual(levels.slice(1, 46));
});

it('refuses to plan what no tree can prove', () => {
  expect(() => inclusionPlan(5, 5)).toThrow(RangeError);
  expect(() => consistencyPlan(6, 5)).toThrow(RangeError);
  expect(() => frontierNodes(-1)).toThrow(RangeError);
});
