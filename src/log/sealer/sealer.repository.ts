import type { LogName } from '../../evidence';
import { PLAY_MONEY, type Time } from '../../infra/common';
import { ADVISORY_LOCKS, asTime, NOW, RowSet, type Sql, sql } from '../../infra/db';
import type { BookLeaf } from '../book-leaf.entity';
import type { BookCheckpoint, StoredCheckpoint } from '../checkpoint.entity';
import type { SignedRow } from '../checkpoints.repository';
import type { LogLeaf } from '../log-leaf.entity';
import { type LogId, TABLES_OF } from '../logs';

/** A round or an entry in its queue. */
export interface Waiting {
  id: string;
  /** A round's leaf hash in hex, or an entry's JSON. */
  content: string;
  mac: string;
  isSealed: boolean;
  /** Whether a round was played from an operator's own wallet. Null for play money and for entries. */
  outside: boolean | null;
}

export type Marks = Omit<BookCheckpoint, keyof StoredCheckpoint>;

/** A log's latest checkpoint, which is null while the log is empty, and what waits to be sealed. */
export interface Backlog<Checkpoint = SignedRow> {
  checkpoint: Checkpoint | null;
  hasStrayLeaves: boolean;
  waiting: Waiting[];
}

export interface Backlogs {
  operatorId: string;
  now: Time;
  rounds: Backlog;
  books: Backlog<SignedRow & Marks>;
}

export interface NewLeaves {
  rounds: Omit<LogLeaf, 'operatorId'>[];
  books: Omit<BookLeaf, 'operatorId'>[];
  marks: Marks;
}

type NewCheckpoint = Omit<StoredCheckpoint, 'operatorId'>;

const TREE = { index: 'bigint', hashes: 'hex' } as const;
const SIGNED = { size: 'bigint', rootHash: 'hex', note: 'text', signedAt: 'timestamptz' } as const;
const LEAVES = new RowSet<NewLeaves['rounds'][0]>({ ...TREE, roundId: 'uuid' });
const BOOK_LEAVES = new RowSet<NewLeaves['books'][0]>({ ...TREE, queuedAs: 'uuid', entry: 'text' });
const CHECKPOINTS = new RowSet<NewCheckpoint>(SIGNED);
const BOOK_CHECKPOINTS = new RowSet<NewCheckpoint & Marks>({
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

/** Gives the operators whose logs no other server is extending. */
export const lockLogs = (operatorIds: string[]) => sql<{ id: string }>`
  SELECT id FROM unnest(${operatorIds}::text[]) id WHERE pg_try_advisory_xact_lock(${ADVISORY_LOCKS.sealing}, hashtext(id))`;

const waitingRounds = (operatorId: string) => sql`
  SELECT json_build_object(
    'id', round_id, 'content', encode(leaf_hash, 'hex'), 'mac', encode(mac, 'hex'),
    'isSealed', (SELECT true FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = q.round_id) IS NOT NULL,
    'outside', (SELECT wallet_id IS NOT NULL FROM rounds WHERE operator_id = ${operatorId} AND id = q.round_id AND currency <> ${PLAY_MONEY}))
  FROM seal_queue q WHERE operator_id = ${operatorId} AND refusal IS NULL ORDER BY ended_at, round_id`;

const waitingEntries = (operatorId: string) => sql`
  SELECT json_build_object(
    'id', id, 'content', entry, 'mac', encode(mac, 'hex'), 'outside', NULL::boolean,
    'isSealed', (SELECT true FROM book_leaves WHERE operator_id = ${operatorId} AND queued_as = q.id) IS NOT NULL)
  FROM book_queue q WHERE operator_id = ${operatorId} AND refusal IS NULL ORDER BY turn`;

const MARKS = sql`, 'markedRounds', marked_rounds, 'markedEntries', marked_entries, 'markedAt', ${asTime('marked_at')}, 'outside', outside`;

/** It is one statement, so that both queues are seen at the same moment. */
export function backlogsOf(operatorId: string, limit: number) {
  const backlog = (name: LogName, waiting: Sql, moreOfCheckpoint = sql``) => sql`(
    SELECT json_build_object(
      'checkpoint', CASE WHEN c.size IS NOT NULL THEN json_build_object('size', c.size, 'rootHash', encode(c.root_hash, 'hex'), 'note', c.note ${moreOfCheckpoint}) END,
      'hasStrayLeaves', (SELECT true FROM ${TABLES_OF[name].leaves} WHERE operator_id = ${operatorId} AND index >= coalesce(c.size, 0) ORDER BY index LIMIT 1) IS NOT NULL,
      'waiting', array_to_json(ARRAY(${waiting} LIMIT ${limit})))
    FROM (SELECT) one LEFT JOIN (
      SELECT * FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} ORDER BY size DESC LIMIT 1) c ON true)`;
  return sql<Backlogs>`
    SELECT ${operatorId}::text AS operator_id, ${NOW} AS now, ${backlog('rounds', waitingRounds(operatorId))} AS rounds,
           ${backlog('books', waitingEntries(operatorId), MARKS)} AS books`;
}

/** Stores one log's new leaves and checkpoint, takes the leaves out of the queue, and ends the log's alarm. */
export function extendLog({ operatorId, name }: LogId, leaves: NewLeaves, signed: NewCheckpoint) {
  const { rounds, books, marks } = leaves;
  const dequeue = (ids: (string | null)[]) => sql`
    WITH resumed AS (DELETE FROM log_faults WHERE operator_id = ${operatorId})
    DELETE FROM ${TABLES_OF[name].queue} WHERE operator_id = ${operatorId} AND ${TABLES_OF[name].queuedAs} = ANY(${ids})`;
  return name === 'rounds'
    ? [
        LEAVES.insertFor(operatorId, 'log_leaves', rounds),
        CHECKPOINTS.insertFor(operatorId, 'checkpoints', [signed]),
        dequeue(rounds.map(({ roundId }) => roundId)),
      ]
    : [
        BOOK_LEAVES.insertFor(operatorId, 'book_leaves', books),
        BOOK_CHECKPOINTS.insertFor(operatorId, 'book_checkpoints', [{ ...signed, ...marks }]),
        dequeue(books.map(({ queuedAs }) => queuedAs)),
      ];
}

export const refuseWaiting = ({ operatorId, name }: LogId, id: string, fault: string) => sql`
  UPDATE ${TABLES_OF[name].queue} SET refusal = ${fault} WHERE operator_id = ${operatorId} AND ${TABLES_OF[name].queuedAs} = ${id}`;

/** Gives a row only if this fault is new. */
export const haltLog = (operatorId: string, fault: string) => sql`
  INSERT INTO log_faults AS f (operator_id, detail) VALUES (${operatorId}, ${fault})
  ON CONFLICT (operator_id) DO UPDATE SET detail = excluded.detail WHERE f.detail <> excluded.detail
  RETURNING operator_id`;
