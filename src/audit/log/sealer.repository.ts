import { RowSet } from '../../platform/database/row-set';
import { sql } from '../../platform/database/sql';
import type { QueuedLeaf } from '../../rounds/stored/queued-leaf.entity';
import type { CheckpointRow } from './checkpoint.entity';
import type { LogLeaf } from './log-leaf.entity';

export type Waiting = Pick<QueuedLeaf, 'operatorId' | 'roundId' | 'leafHash' | 'mac'> & {
  isSealed: boolean;
};

/** A log's latest checkpoint, which has no note while the log is empty, and what waits to join it. */
export interface Backlog extends Pick<CheckpointRow, 'operatorId' | 'size' | 'rootHash'> {
  note: string | null;
  hasStrayLeaves: boolean;
  waiting: Waiting[];
}

export interface Extension {
  leaves: LogLeaf[];
  checkpoint: Omit<CheckpointRow, 'signedAt'>;
}

const SEALER_LOCK = 21_000_002;

const LEAVES = new RowSet<LogLeaf>({
  operatorId: 'text',
  index: 'bigint',
  roundId: 'uuid',
  hashes: 'hex',
});

const CHECKPOINTS = new RowSet<Extension['checkpoint']>({
  operatorId: 'text',
  size: 'bigint',
  rootHash: 'hex',
  note: 'text',
});

export const OPERATORS_WAITING = sql<{ id: string }>`
  SELECT o.id FROM operators o,
  LATERAL (SELECT FROM seal_queue WHERE operator_id = o.id AND refusal IS NULL LIMIT 1) waiting`;

/** Gives those whose logs no other server is extending. */
export const lockLogs = (operatorIds: string[]) => sql<{ id: string }>`
  SELECT id FROM unnest(${operatorIds}::text[]) id WHERE pg_try_advisory_xact_lock(${SEALER_LOCK}, hashtext(id))`;

export const backlogsOf = (operatorIds: string[], leavesEach: number) => sql<Backlog>`
  SELECT o.id AS operator_id, c.size, c.root_hash, c.note,
    (SELECT true FROM log_leaves WHERE operator_id = o.id AND index >= coalesce(c.size, 0)
     ORDER BY index LIMIT 1) IS NOT NULL AS has_stray_leaves,
    array_to_json(ARRAY(
      SELECT json_build_object(
        'operatorId', operator_id, 'roundId', round_id, 'leafHash', encode(leaf_hash, 'hex'), 'mac', encode(mac, 'hex'),
        'isSealed', (SELECT true FROM log_leaves WHERE (round_id, operator_id) = (q.round_id, q.operator_id)) IS NOT NULL)
      FROM seal_queue q WHERE operator_id = o.id AND refusal IS NULL ORDER BY ended_at LIMIT ${leavesEach})) AS waiting
  FROM unnest(${operatorIds}::text[]) o (id)
  LEFT JOIN LATERAL (SELECT * FROM checkpoints WHERE operator_id = o.id ORDER BY size DESC LIMIT 1) c ON true`;

export function extendLogs(extensions: Extension[]) {
  const leaves = extensions.flatMap((extension) => extension.leaves);
  const checkpoints = extensions.map(({ checkpoint }) => checkpoint);
  const operatorIds = checkpoints.map(({ operatorId }) => operatorId);
  return sql`
    WITH appended AS (${LEAVES.insertInto('log_leaves', leaves)}),
         dequeued AS (DELETE FROM seal_queue WHERE operator_id = ANY(${operatorIds}) AND round_id = ANY(${leaves.map(({ roundId }) => roundId)})),
         resumed AS (DELETE FROM log_faults WHERE operator_id = ANY(${operatorIds}))
    INSERT INTO checkpoints (operator_id, size, root_hash, note, signed_at)
    SELECT *, now() FROM ${CHECKPOINTS.of(checkpoints)} signed`;
}

export const setAside = ({ operatorId, roundId }: Waiting, fault: string) =>
  sql`UPDATE seal_queue SET refusal = ${fault} WHERE operator_id = ${operatorId} AND round_id = ${roundId}`;

/** Gives a row if this is news. */
export const haltLog = (operatorId: string, fault: string) => sql`
  INSERT INTO log_faults AS f (operator_id, detail) VALUES (${operatorId}, ${fault})
  ON CONFLICT (operator_id) DO UPDATE SET detail = excluded.detail WHERE f.detail <> excluded.detail
  RETURNING operator_id`;
