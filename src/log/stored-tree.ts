import {
  type Frontier,
  HASH_BYTES,
  type NodeAddress,
  type NodeLookup,
  proofFrom,
  type ProofPlan,
  rowOf,
  toBase64,
} from '../evidence';
import { nodeHashes } from '../infra/crypto';
import { type Reader, sql } from '../infra/db';
import type { LogLeaf } from './log-leaf.entity';
import { type LogId, TABLES_OF } from './logs';

/** The rows of a log's tree that hold these nodes. */
export const rowsHolding = ({ operatorId, name }: LogId, addresses: NodeAddress[]) => sql<LogLeaf>`
  SELECT operator_id, index, hashes FROM ${TABLES_OF[name].leaves}
  WHERE operator_id = ${operatorId} AND index = ANY(${[...new Set(addresses.map(rowOf))]})`;

/** A node that was removed reads as zeros, so that every proof which needs the node fails. */
export function nodesIn(rows: LogLeaf[]): NodeLookup {
  const stored = new Map(rows.map(({ index, hashes }) => [index, Buffer.from(hashes, 'hex')]));
  return (address) => {
    const start = address.level * HASH_BYTES;
    const hash = stored.get(rowOf(address))?.subarray(start, start + HASH_BYTES);
    return hash?.length === HASH_BYTES ? hash : new Uint8Array(HASH_BYTES);
  };
}

export const nodesAt = async (from: Reader, log: LogId, addresses: NodeAddress[]) =>
  nodesIn(addresses.length > 0 ? await from.rows(rowsHolding(log, addresses)) : []);

export async function proofFor(from: Reader, log: LogId, plan: ProofPlan): Promise<Uint8Array[]> {
  return proofFrom(nodeHashes, plan, await nodesAt(from, log, plan.flat()));
}

export const asBase64 = (hashes: Uint8Array[]): string[] => hashes.map(toBase64);

/** Appends a leaf, and gives its row's `index` and `hashes`. */
export function appendLeaf(tree: Frontier, leafHash: Uint8Array) {
  const index = tree.size;
  return { index, hashes: Buffer.concat([leafHash, ...tree.append(leafHash)]).toString('hex') };
}
