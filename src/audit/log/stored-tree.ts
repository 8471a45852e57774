import { toBase64 } from '../../evidence/bytes';
import { proofFrom, type ProofPlan } from '../../evidence/proofs';
import { type NodeAddress, type NodeLookup, rowOf } from '../../evidence/tree';
import type { Reader } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { nodeHashes } from '../../platform/node-hashes';
import type { LogLeaf } from './log-leaf.entity';

const HASH_BYTES = 32;

/** One query. A node that was removed reads as zeros, so that what rests on it fails its check. */
export async function nodesAt(
  from: Reader,
  operatorId: string,
  addresses: NodeAddress[],
): Promise<NodeLookup> {
  const rows = await from.rows(sql<LogLeaf>`
    SELECT index, hashes FROM log_leaves
    WHERE operator_id = ${operatorId} AND index = ANY(${[...new Set(addresses.map(rowOf))]})`);
  const stored = new Map(rows.map(({ index, hashes }) => [index, Buffer.from(hashes, 'hex')]));
  return (address) => {
    const start = address.level * HASH_BYTES;
    const hash = stored.get(rowOf(address))?.subarray(start, start + HASH_BYTES);
    return hash?.length === HASH_BYTES ? hash : new Uint8Array(HASH_BYTES);
  };
}

export async function proofFor(
  from: Reader,
  operatorId: string,
  plan: ProofPlan,
): Promise<Uint8Array[]> {
  return proofFrom(nodeHashes, plan, await nodesAt(from, operatorId, plan.flat()));
}

export const asBase64 = (hashes: Uint8Array[]): string[] => hashes.map(toBase64);
