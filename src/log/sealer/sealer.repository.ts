import type { LogName } from '../../evidence';
import { PLAY_MONEY, type Time } from '../../infra/common';
import { ADVISORY_LOCKS, asTime, NOW, RowSet, type Sql, sql } from '../../infra/db';
import type { BookLeaf } from '../book-leaf.entity';
import type { BookCheckpoint, CheckpointRow, StoredCheckpoint } from '../checkpoint.entity';
import type { LogLeaf } from '../log-leaf.entity';
import { TABLES_OF } from '../logs';
import type { QueuedEntry } from '../queued-entry.entity';
import type { QueuedLeaf } from '../queued-leaf.entity';

export type WaitingRound = Pick<QueuedLeaf, 'operatorId' | 'roundId' | 'leafHash' | 'mac'> & {
  isSealed: boolean;
  /** Whether it was played from an operator's own wallet. Null for play money. */
  outside: boolean | null;
};

export type WaitingEntry = Pick<QueuedEntry, 'operatorId' | 'id' | 'entry' | 'mac'> & {
  isSealed: boolean;
};

export type Marks = Omit<BookCheckpoint, keyof StoredCheckpoint>;

type Signed = Pick<StoredCheckpoint, 'size' | 'rootHash' | 'note'>;

/** A log's latest checkpoint, which is null while it is empty, and what waits to join it. */
export interface Backlog<Waiting, More = unknown> {
  checkpoint: (Signed & More) | null;
  hasStrayLeaves: boolean;
  waiting: Waiting[];
}

export interface Backlogs {
  operatorId: string;
  now: Time;
  rounds: Backlog<WaitingRound>;
  books: Backlog<WaitingEntry, Marks>;
}

export interface Extension<Leaf, More = unknown> {
  leaves: Leaf[];
  checkpoint: Omit<StoredCheckpoint, 'signedAt'> & More;
}

export const SEALER_LOCK = ADVISORY_LOCKS.sealing;

const TREE = { operatorId: 'text', index: 'bigint', hashes: 'hex' } as const;
const SIGNED = { operatorId: 'text', size: 'bigint', rootHash: 'hex', note: 'text' } as const;
const LEAVES = new RowSet<LogLeaf>({ ...TREE, roundId: 'uuid' });
const BOOK_LEAVES = new RowSet<BookLeaf>({ ...TREE, queuedAs: 'uuid', entry: 'text' });
const CHECKPOINTS = new RowSet<Omit<CheckpointRow, 'signedAt'>>(SIGNED);
const BOOK_CHECKPOINTS = new RowSet<Omit<BookCheckpoint, 'signedAt'>>({
  ...SIGNED,
  markedRounds: 'bigint',
  markedEntries: 'bigint',
  markedAt: 'timestamptz',
  outside: 'boolean',
});

export const OPERATORS_WAITING = sql<{ id: string }>`
  SELECT o.id FROM operators o
  WHERE (SELECT true FROM seal_queue WHERE operator_id = o.id AND refusal IS NULL LIMIT 1)
     OR (SELECT true FROM book_queue WHERE operator_id = o.id AND refusal IS NULL LIMIT 1)`;

/** Gives those whose logs no other server is extending. */
export const lockLogs = (operatorIds: string[]) => sql<{ id: string }>`
  SELECT id FROM unnest(${operatorIds}::text[]) id WHERE pg_try_advisory_xact_lock(${SEALER_LOCK}, hashtext(id))`;

const backlogOf = (operatorId: string, name: LogName, more: Sql, waiting: Sql) => sql`(
  SELECT json_build_object(
    'checkpoint', CASE WHEN c.size IS NOT NULL THEN
      json_build_object('size', c.size, 'rootHash', encode(c.root_hash, 'hex'), 'note', c.note ${more}) END,
    'hasStrayLeaves', (SELECT true FROM ${TABLES_OF[name].leaves} WHERE operator_id = ${operatorId} AND index >= coalesce(c.size, 0)
                       ORDER BY index LIMIT 1) IS NOT NULL,
    'waiting', array_to_json(ARRAY(${waiting})))
  FROM (SELECT) one LEFT JOIN (
    SELECT * FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} ORDER BY size DESC LIMIT 1) c ON true)`;

/** One statement, so that both queues are seen at one moment. */
export const backlogsOf = (operatorId: string, each: number) => sql<Backlogs>`
  SELECT ${operatorId}::text AS operator_id, ${NOW} AS now,
    ${backlogOf(
      operatorId,
      'rounds',
      sql``,
      sql`
      SELECT json_build_object(
        'operatorId', operator_id, 'roundId', round_id, 'leafHash', encode(leaf_hash, 'hex'), 'mac', encode(mac, 'hex'),
        'isSealed', (SELECT true FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = q.round_id) IS NOT NULL,
        'outside', (SELECT wallet_id IS NOT NULL FROM rounds
                    WHERE operator_id = ${operatorId} AND id = q.round_id AND currency <> ${PLAY_MONEY}))
      FROM seal_queue q WHERE operator_id = ${operatorId} AND refusal IS NULL ORDER BY ended_at, round_id LIMIT ${each}`,
    )} AS rounds,
    ${backlogOf(
      operatorId,
      'books',
      sql`, 'markedRounds', marked_rounds, 'markedEntries', marked_entries, 'markedAt', ${asTime('marked_at')}, 'outside', outside`,
      sql`
      SELECT json_build_object(
        'operatorId', operator_id, 'id', id, 'entry', entry, 'mac', encode(mac, 'hex'),
        'isSealed', (SELECT true FROM book_leaves WHERE operator_id = ${operatorId} AND queued_as = q.id) IS NOT NULL)
      FROM book_queue q WHERE operator_id = ${operatorId} AND refusal IS NULL ORDER BY turn LIMIT ${each}`,
    )} AS books`;

function extend<Leaf extends object, Checkpoint extends { operatorId: string }>(
  name: LogName,
  { leaves, checkpoint }: { leaves: Leaf[]; checkpoint: Checkpoint },
  [leafRows, checkpointRows]: [RowSet<Leaf>, RowSet<Checkpoint>],
  queued: (string | null)[],
): Sql[] {
  const [{ operatorId }, tables] = [checkpoint, TABLES_OF[name]];
  return [
    sql`INSERT INTO ${tables.leaves} (${leafRows.columns}) ${leafRows.select(leaves)}`,
    sql`INSERT INTO ${tables.checkpoints} (${checkpointRows.columns}, signed_at)
        SELECT *, now() FROM ${checkpointRows.select([checkpoint])} signed`,
    sql`WITH resumed AS (DELETE FROM log_faults WHERE operator_id = ${operatorId})
        DELETE FROM ${tables.queue} WHERE operator_id = ${operatorId} AND ${tables.queuedAs} = ANY(${queued})`,
  ];
}

export const extendRoundLog = (extension: Extension<LogLeaf>): Sql[] =>
  extend(
    'rounds',
    extension,
    [LEAVES, CHECKPOINTS],
    extension.leaves.map(({ roundId }) => roundId),
  );

export const extendBooks = (extension: Extension<BookLeaf, Marks>): Sql[] =>
  extend(
    'books',
    extension,
    [BOOK_LEAVES, BOOK_CHECKPOINTS],
    extension.leaves.map(({ queuedAs }) => queuedAs),
  );

export const setAside = (waiting: WaitingRound | WaitingEntry, fault: string) =>
  'roundId' in waiting
    ? sql`UPDATE seal_queue SET refusal = ${fault} WHERE operator_id = ${waiting.operatorId} AND round_id = ${waiting.roundId}`
    : sql`UPDATE book_queue SET refusal = ${fault} WHERE operator_id = ${waiting.operatorId} AND id = ${waiting.id}`;

/** Gives a row if this is news. */
export const haltLog = (operatorId: string, fault: string) => sql`
  INSERT INTO log_faults AS f (operator_id, detail) VALUES (${operatorId}, ${fault})
  ON CONFLICT (operator_id) DO UPDATE SET detail = excluded.detail WHERE f.detail <> excluded.detail
  RETURNING operator_id`;
