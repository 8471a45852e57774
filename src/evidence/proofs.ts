import type { Hashes } from '../game/fairness';
import { sameBytes } from './bytes';
import {
  isCount,
  type NodeAddress,
  nodeHashOf,
  type NodeLookup,
  nodesCovering,
  rootOver,
} from './tree';

/** For each hash of a proof, the stored nodes that it is made from. `plan.flat()` lists them all. */
export type ProofPlan = NodeAddress[][];

export interface TreeHead {
  size: number;
  root: Uint8Array;
}

/** The leaves `start` to `end` - 1. */
interface Span {
  start: number;
  end: number;
}

export function inclusionPlan(index: number, size: number): ProofPlan {
  if (!isLeafOf(index, size)) throw new RangeError(`a tree of ${size} has no leaf ${index}`);
  return planOf(inclusionPath(index, size));
}

export function consistencyPlan(fromSize: number, toSize: number): ProofPlan {
  if (!canGrow(fromSize, toSize)) {
    throw new RangeError(`a tree of ${fromSize} cannot grow to ${toSize}`);
  }
  if (fromSize === 0) return [];
  const { reached, siblings } = consistencyPath(fromSize, toSize);
  // A subtree that starts at 0 is the old tree itself, whose root the verifier has.
  return planOf(reached.start === 0 ? siblings : [reached, ...siblings]);
}

export const proofFrom = (hashes: Hashes, plan: ProofPlan, lookup: NodeLookup): Uint8Array[] =>
  plan.map((addresses) => {
    const subtrees = addresses.map((address) => lookup(address));
    return rootOver(hashes, subtrees);
  });

export function verifyInclusion(
  hashes: Hashes,
  leaf: { index: number; hash: Uint8Array },
  tree: TreeHead,
  proof: readonly Uint8Array[],
): boolean {
  if (!isLeafOf(leaf.index, tree.size)) return false;
  const siblings = inclusionPath(leaf.index, tree.size);
  if (proof.length !== siblings.length) return false;
  let root = leaf.hash;
  proof.forEach((hash, i) => {
    const isLeft = (siblings[i] as Span).start < leaf.index;
    root = isLeft ? nodeHashOf(hashes, hash, root) : nodeHashOf(hashes, root, hash);
  });
  return sameBytes(root, tree.root);
}

export function verifyConsistency(
  hashes: Hashes,
  from: TreeHead,
  to: TreeHead,
  proof: readonly Uint8Array[],
): boolean {
  if (!canGrow(from.size, to.size)) return false;
  if (from.size === 0) {
    const roots = to.size === 0 ? [from.root, to.root] : [from.root];
    return proof.length === 0 && roots.every((root) => sameBytes(root, rootOver(hashes, [])));
  }
  const { reached, siblings } = consistencyPath(from.size, to.size);
  const [first, ...rest] = reached.start === 0 ? [from.root, ...proof] : proof;
  if (!first || rest.length !== siblings.length) return false;
  let [oldRoot, newRoot] = [first, first];
  rest.forEach((hash, i) => {
    const isLeft = (siblings[i] as Span).start < from.size;
    if (isLeft) oldRoot = nodeHashOf(hashes, hash, oldRoot);
    newRoot = isLeft ? nodeHashOf(hashes, hash, newRoot) : nodeHashOf(hashes, newRoot, hash);
  });
  return sameBytes(oldRoot, from.root) && sameBytes(newRoot, to.root);
}

const isLeafOf = (index: number, size: number) => isCount(index) && isCount(size) && index < size;
const canGrow = (from: number, to: number) => isCount(from) && isCount(to) && from <= to;

const planOf = (spans: Span[]): ProofPlan =>
  spans.map(({ start, end }) => nodesCovering(start, end));

const inclusionPath = (index: number, size: number): Span[] =>
  descend(index, size, ({ start, end }) => end - start === 1).siblings;

/** Down to the largest subtree that ends where the old tree did. */
const consistencyPath = (fromSize: number, toSize: number) =>
  descend(fromSize - 1, toSize, ({ end }) => end === fromSize);

/** Walks from the root towards a leaf. The subtrees passed by are listed from the bottom up. */
function descend(leaf: number, size: number, isReached: (span: Span) => boolean) {
  const siblings: Span[] = [];
  let span: Span = { start: 0, end: size };
  let width = 1;
  while (width < size) width *= 2;
  while (!isReached(span)) {
    while (width >= span.end - span.start) width /= 2;
    const left = { start: span.start, end: span.start + width };
    const right = { start: left.end, end: span.end };
    siblings.push(leaf < left.end ? right : left);
    span = leaf < left.end ? left : right;
  }
  return { reached: span, siblings: siblings.reverse() };
}
