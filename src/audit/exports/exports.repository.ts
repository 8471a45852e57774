import { Injectable } from '@nestjs/common';
import type { Time } from '../../infra/common';
import { NOW, only, type Reader, RESUMED_AT, type Sql, sql } from '../../infra/db';
import type { BookLeaf } from '../../log';
import { endedRounds, type Filter } from '../../rounds';

/** How far a round has come towards the log. */
export interface SealingProgress {
  index: number | null;
  queuedHash: string | null;
  refusal: string | null;
  halt: string | null;
  now: Time;
  /** The end of the last outage, during which nothing could be sealed. */
  resumedAt: Time;
}

/** The leaves of an export: those under a checkpoint, or those of them that fit a filter. */
export interface Selection {
  operatorId: string;
  fromIndex: number;
  size: number;
  filter: Filter | null;
}

const leavesOf = ({ operatorId, fromIndex, size, filter }: Selection): Sql => sql`
  log_leaves l WHERE l.operator_id = ${operatorId} AND l.index >= ${fromIndex} AND l.index < ${size}
  ${filter ? sql`AND l.round_id IN (SELECT id FROM ${endedRounds(operatorId, filter)} matching)` : sql``}`;

@Injectable()
export class ExportsRepository {
  async findProgress(from: Reader, operatorId: string, roundId: string): Promise<SealingProgress> {
    const ofRound = sql`operator_id = ${operatorId} AND round_id = ${roundId}`;
    const progress = await from.rows(sql<Omit<SealingProgress, 'resumedAt'>>`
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

  async findIndexesAfter(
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

  findEntries(from: Reader, operatorId: string, first: number, end: number) {
    return from.rows(sql<Pick<BookLeaf, 'index' | 'entry'>>`
      SELECT index, entry FROM book_leaves
      WHERE operator_id = ${operatorId} AND index >= ${first} AND index < ${end} ORDER BY index`);
  }
}
