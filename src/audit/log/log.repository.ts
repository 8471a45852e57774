import { Injectable } from '@nestjs/common';
import { LOG_NAMES } from '../../evidence/checkpoint';
import { only, type Reader } from '../../platform/database/database';
import { BEGAN, NOW, type Sql, sql } from '../../platform/database/sql';
import type { Time } from '../../platform/time';
import { RESUMED_AT } from '../../rounds/play/deadlines.repository';
import { ENDED_ROUND, endedRounds, type Filter, pinnedTerms } from '../../rounds/rounds.repository';
import type { RoundRow } from '../../rounds/stored/stored-round';
import { BookLeaf } from '../../sealing/book-leaf.entity';
import { TABLES_OF } from '../../sealing/logs';
import type { Pinned } from '../../tables/table-version.entity';

/** How far a round has come towards the log. */
export interface Progress {
  index: number | null;
  queuedHash: string | null;
  refusal: string | null;
  halt: string | null;
  now: Time;
  /** The end of the last outage, during which nothing could be sealed. */
  resumedAt: Time;
}

export interface LogFaultRow {
  operatorId: string;
  /** Of a round or an entry of the books. Null when the logs have stopped. */
  id: string | null;
  detail: string;
}

/** The leaves of an export: those under a checkpoint, or those of them that fit a filter. */
export interface Selection {
  operatorId: string;
  fromIndex: number;
  size: number;
  filter: Filter | null;
}

const IS_UNACKNOWLEDGED = sql`refusal IS NOT NULL AND acknowledged_at IS NULL`;

/** Logs that the sealer will not extend, and what it has refused. */
export const logFaults = (whose: Sql) => sql<LogFaultRow>`
  SELECT operator_id, NULL::uuid AS id, detail, 'logs_stopped' AS kind FROM log_faults WHERE ${whose}
  UNION ALL SELECT operator_id, round_id, refusal, 'round_refused' FROM seal_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}
  UNION ALL SELECT operator_id, id, refusal, 'entry_refused' FROM book_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}`;

/** Across all operators. */
export const LOG_FAULTS = sql<LogFaultRow>`SELECT operator_id, id, detail FROM (${logFaults(sql`true`)}) every`;

const leavesOf = ({ operatorId, fromIndex, size, filter }: Selection): Sql => sql`
  log_leaves l WHERE l.operator_id = ${operatorId} AND l.index >= ${fromIndex} AND l.index < ${size}
  ${filter ? sql`AND l.round_id IN (SELECT id FROM ${endedRounds(operatorId, filter)} matching)` : sql``}`;

@Injectable()
export class LogRepository {
  async progressOf(from: Reader, operatorId: string, roundId: string): Promise<Progress> {
    const ofRound = sql`operator_id = ${operatorId} AND round_id = ${roundId}`;
    const progress = await from.rows(sql<Omit<Progress, 'resumedAt'>>`
      SELECT (SELECT index FROM log_leaves WHERE ${ofRound}),
             (SELECT detail FROM log_faults WHERE operator_id = ${operatorId}) AS halt,
             (SELECT leaf_hash FROM seal_queue WHERE ${ofRound}) AS queued_hash,
             (SELECT refusal FROM seal_queue WHERE ${ofRound}), ${NOW} AS now`);
    return { ...only(progress), ...only(await from.rows(RESUMED_AT)) };
  }

  async count(from: Reader, selection: Selection): Promise<number> {
    return only(
      await from.rows(sql<{ count: number }>`SELECT count(*) FROM ${leavesOf(selection)}`),
    ).count;
  }

  async indexesAfter(
    from: Reader,
    selection: Selection,
    after: number,
    count: number,
  ): Promise<number[]> {
    const read = await from.rows(sql<{ indexes: number[] }>`
      SELECT array_to_json(ARRAY(
        SELECT l.index FROM ${leavesOf(selection)} AND l.index > ${after} ORDER BY l.index LIMIT ${count})) AS indexes`);
    return only(read).indexes;
  }

  roundsAt(from: Reader, operatorId: string, indexes: number[]) {
    return from.rows(sql<RoundRow & Pinned & { index: number; leafHash: string }>`
      SELECT r.*, v.rules, v.terms FROM (
        SELECT l.index, substr(l.hashes, 1, 32) AS leaf_hash, sealed.* FROM log_leaves l, LATERAL (
          SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = l.round_id LIMIT 1) sealed
        WHERE l.operator_id = ${operatorId} AND l.index = ANY(${indexes})) r
      ${pinnedTerms(operatorId)} ORDER BY r.index`);
  }

  entriesAt(from: Reader, operatorId: string, first: number, end: number) {
    return from.rows(sql<Pick<BookLeaf, 'index' | 'entry'>>`
      SELECT index, entry FROM book_leaves
      WHERE operator_id = ${operatorId} AND index >= ${first} AND index < ${end} ORDER BY index`);
  }

  faults(from: Reader): Promise<LogFaultRow[]> {
    return from.rows(sql<LogFaultRow>`${LOG_FAULTS} ORDER BY 1, 2 LIMIT 10000`);
  }

  async acknowledge(
    tx: Reader,
    id: string,
  ): Promise<(LogFaultRow & { isRound: boolean }) | undefined> {
    for (const name of LOG_NAMES) {
      const { queue, queuedAs: column } = TABLES_OF[name];
      const [fault] = await tx.rows(sql<LogFaultRow>`
        UPDATE ${queue} SET acknowledged_at = ${BEGAN} WHERE ${column} = ${id} AND ${IS_UNACKNOWLEDGED}
        RETURNING operator_id, ${column} AS id, refusal AS detail`);
      if (fault) return { ...fault, isRound: name === 'rounds' };
    }
    return undefined;
  }
}
