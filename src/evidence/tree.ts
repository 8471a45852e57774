import type { Hashes } from '../game/fairness';
import { concatBytes } from './bytes';

// Sizes may pass 2^32, so the tree's code uses arithmetic and never bitwise operators.

/** The complete subtree over the 2^level leaves from `index` × 2^level. Level 0 is a leaf. */
export interface NodeAddress {
  level: number;
  index: number;
}

export type NodeLookup = (address: NodeAddress) => Uint8Array;

/** The index of the leaf that completes this node, and whose row therefore stores it. */
export const rowOf = ({ level, index }: NodeAddress): number => (index + 1) * 2 ** level - 1;

export const isCount = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

export const nodeHashOf = (hashes: Hashes, left: Uint8Array, right: Uint8Array): Uint8Array =>
  hashes.sha256(concatBytes([1], left, right));

/** The complete subtrees, largest first, that make up the subtree over leaves `start` to `end` - 1. */
export function nodesCovering(start: number, end: number): NodeAddress[] {
  const nodes: NodeAddress[] = [];
  let level = 0;
  while (2 ** (level + 1) <= end - start) level += 1;
  for (let next = start; next < end; level--) {
    const width = 2 ** level;
    if (width > end - next) continue;
    nodes.push({ level, index: next / width });
    next += width;
  }
  return nodes;
}

/** The root over neighbouring complete subtrees, given largest first. */
export function rootOver(hashes: Hashes, subtrees: readonly Uint8Array[]): Uint8Array {
  if (subtrees.length === 0) return hashes.sha256(new Uint8Array(0));
  return subtrees.reduceRight((right, left) => nodeHashOf(hashes, left, right));
}

/** The nodes that `Frontier.load` will ask for. */
export function frontierNodes(size: number): NodeAddress[] {
  if (!isCount(size)) throw new RangeError(`no tree has ${String(size)} leaves`);
  return nodesCovering(0, size);
}

/** The right edge of a tree: all that is needed to add leaves and know the root. */
export class Frontier {
  private constructor(
    private readonly hashes: Hashes,
    private leaves: number,
    private readonly subtrees: Uint8Array[],
  ) {}

  static empty(hashes: Hashes): Frontier {
    return new Frontier(hashes, 0, []);
  }

  static load(hashes: Hashes, size: number, lookup: NodeLookup): Frontier {
    const subtrees = frontierNodes(size).map((address) => lookup(address));
    return new Frontier(hashes, size, subtrees);
  }

  /** Returns null if a tree of this size has another number of complete subtrees. */
  static fromSubtrees(hashes: Hashes, size: number, subtrees: Uint8Array[]): Frontier | null {
    return subtrees.length === frontierNodes(size).length
      ? new Frontier(hashes, size, [...subtrees])
      : null;
  }

  get size(): number {
    return this.leaves;
  }

  /** Returns the hashes of the subtrees that this leaf completes, from level 1 up. */
  append(leafHash: Uint8Array): Uint8Array[] {
    const completed: Uint8Array[] = [];
    let hash = leafHash;
    for (let index = this.leaves; index % 2 === 1; index = (index - 1) / 2) {
      hash = nodeHashOf(this.hashes, this.subtrees.pop() as Uint8Array, hash);
      completed.push(hash);
    }
    this.subtrees.push(hash);
    this.leaves += 1;
    return completed;
  }

  root(): Uint8Array {
    return rootOver(this.hashes, this.subtrees);
  }
}
