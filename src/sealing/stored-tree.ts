import { toBase64 } from '../evidence/bytes';
import type { LogName } from '../evidence/checkpoint';
import { proofFrom, type ProofPlan } from '../evidence/proofs';
import { Frontier, type NodeAddress, type NodeLookup, rowOf } from '../evidence/tree';
import type { Reader } from '../platform/database/database';
import { RowSet } from '../platform/database/row-set';
import { sql } from '../platform/database/sql';
import { nodeHashes } from '../platform/node-hashes';
import type { LogLeaf } from './log-leaf.entity';
import { type LogId, TABLES_OF } from './logs';

const HASH_BYTES = 32;

const ROWS = new RowSet<Pick<LogLeaf, 'operatorId' | 'index'>>({
  operatorId: 'text',
  index: 'bigint',
});

/** One query for any number of logs. A node that was removed reads as zeros, so that what rests on it fails its check. */
export async function nodesOfLogs(
  from: Reader,
  name: LogName,
  wanted: { operatorId: string; addresses: NodeAddress[] }[],
): Promise<(operatorId: string) => NodeLookup> {
  const keys = wanted.flatMap(({ operatorId, addresses }) =>
    [...new Set(addresses.map(rowOf))].map((index) => ({ operatorId, index })),
  );
  const operatorIds = wanted.map(({ operatorId }) => operatorId);
  const whose = operatorIds.length === 1 ? sql`${operatorIds[0]}` : sql`asked.operator_id`;
  const rows =
    keys.length === 0
      ? []
      : await from.rows(sql<LogLeaf>`
    SELECT l.* FROM ${ROWS.of(keys)} asked, LATERAL (
      SELECT operator_id, index, hashes FROM ${TABLES_OF[name].leaves} WHERE operator_id = ${whose} AND index = asked.index LIMIT 1) l`);
  const stored = new Map(
    rows.map(({ operatorId, index, hashes }) => [
      `${operatorId}/${index}`,
      Buffer.from(hashes, 'hex'),
    ]),
  );
  return (operatorId) => (address) => {
    const start = address.level * HASH_BYTES;
    const hash = stored.get(`${operatorId}/${rowOf(address)}`)?.subarray(start, start + HASH_BYTES);
    return hash?.length === HASH_BYTES ? hash : new Uint8Array(HASH_BYTES);
  };
}

export const nodesAt = async (
  from: Reader,
  { operatorId, name }: LogId,
  addresses: NodeAddress[],
) => (await nodesOfLogs(from, name, [{ operatorId, addresses }]))(operatorId);

export async function proofFor(from: Reader, log: LogId, plan: ProofPlan): Promise<Uint8Array[]> {
  return proofFrom(nodeHashes, plan, await nodesAt(from, log, plan.flat()));
}

export const asBase64 = (hashes: Uint8Array[]): string[] => hashes.map(toBase64);

/** Appends a leaf, and gives its row's `index` and `hashes`. */
export function appendLeaf(
  tree: Frontier,
  leafHash: Uint8Array,
): Pick<LogLeaf, 'index' | 'hashes'> {
  const index = tree.size;
  return { index, hashes: Buffer.concat([leafHash, ...tree.append(leafHash)]).toString('hex') };
}
