import type { Time } from '../infra/common';
import { BEGAN, sql } from '../infra/db';
import type { StoredCheckpoint } from './checkpoint.entity';
import { type LogId, TABLES_OF } from './logs';

export type SignedRow = Pick<StoredCheckpoint, 'size' | 'rootHash' | 'note'>;

/** The latest checkpoint of at most this size. An empty log has none. */
export const lastCheckpoint = ({ operatorId, name }: LogId, size = Number.MAX_SAFE_INTEGER) =>
  sql<SignedRow>`
    SELECT size, root_hash, note FROM ${TABLES_OF[name].checkpoints}
    WHERE operator_id = ${operatorId} AND size <= ${size} ORDER BY size DESC LIMIT 1`;

export const replaceNote = ({ operatorId, name }: LogId, size: number, note: string) =>
  sql`UPDATE ${TABLES_OF[name].checkpoints} SET note = ${note} WHERE operator_id = ${operatorId} AND size = ${size}`;

/** When the oldest row that still waits for the log was queued, or now if none waits. */
export function sealedBefore({ operatorId, name }: LogId) {
  const { queue, queuedAt } = TABLES_OF[name];
  return sql<{ sealedBefore: Time }>`
    SELECT least(${BEGAN}, min(${queuedAt})) AS sealed_before FROM ${queue}
    WHERE operator_id = ${operatorId} AND refusal IS NULL AND isfinite(${queuedAt})`;
}

/** Those of the first `count` checkpoints that are over a day old. One that a witness last cosigned is left out. */
export const oldCheckpoints = ({ operatorId, name }: LogId, count: number) => sql<{ size: number }>`
  SELECT size FROM (
    SELECT size, signed_at FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} AND size NOT IN (
      SELECT size FROM cosignatures WHERE operator_id = ${operatorId} AND log = ${name} AND size IS NOT NULL)
    ORDER BY size LIMIT ${count}) oldest
  WHERE signed_at < now() - interval '25 hours'`;

export const deleteCheckpoints = ({ operatorId, name }: LogId, sizes: number[]) =>
  sql`DELETE FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} AND size = ANY(${sizes})`;
