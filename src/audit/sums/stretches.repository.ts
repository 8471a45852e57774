import { Injectable } from '@nestjs/common';
import { only, type Reader } from '../../platform/database/database';
import { ago, BEGAN, type Sql, sql } from '../../platform/database/sql';
import { FIRST_TIME, type Time } from '../../platform/time';
import { MAX_COMMIT_SECONDS } from '../../wallet/ledger.repository';
import type { Stretch } from './stretch.entity';
import { columnsOf, OF_LEDGER, OF_ROUNDS, summed } from './summands';

export type Bounds = Pick<Stretch, 'operatorId' | 'startsAt' | 'endsAt'>;

const SUMS_LOCK = 21_000_003;

/** By then all that is dated before a moment has committed, or never will. */
export const SETTLING_SECONDS = 3 * MAX_COMMIT_SECONDS;

export const periodOf = ({ startsAt, endsAt }: Bounds) => ({ from: startsAt, to: endsAt });

const isOf = ({ operatorId, startsAt }: Bounds) =>
  sql`operator_id = ${operatorId} AND starts_at = ${startsAt}`;

/** Those that have gone longest unchecked, if that is so long. A check that is dated ahead counts as none. */
const stalestAmong = (which: Sql, seconds: number, count: number) => sql<Stretch>`
  (SELECT * FROM stretches WHERE ${which} AND checked_at > now() LIMIT ${count})
  UNION ALL (SELECT * FROM stretches WHERE ${which} AND checked_at <= ${ago(seconds)} ORDER BY checked_at LIMIT ${count})
  LIMIT ${count}`;

const lastEnd = (operatorId: string | Sql, before: Time = 'infinity') => sql<Stretch>`
  SELECT ends_at FROM stretches WHERE operator_id = ${operatorId} AND starts_at < ${before} ORDER BY starts_at DESC LIMIT 1`;

const nthSettled = (operatorId: string | Sql, from: Time | Sql, n: number) => sql<{ at: Time }>`
  SELECT at FROM ledger WHERE operator_id = ${operatorId} AND at > ${from} AND at < ${ago(SETTLING_SECONDS)}
  ORDER BY at OFFSET ${n - 1} LIMIT 1`;

/** Those of the operators that have so many settled entries after their last stretch. */
export const withUnsummed = (operatorIds: string[], entries: number) => sql<{ id: string }>`
  SELECT o.id FROM operators o WHERE o.id = ANY(${operatorIds})
  AND (${nthSettled(sql`o.id`, sql`coalesce((${lastEnd(sql`o.id`)}), ${FIRST_TIME})`, entries)}) IS NOT NULL`;

export const UNLIKE_STRETCHES = sql`stretches WHERE finding = 'sums_unlike_rows'`;

/** Across all operators: the seconds since the stretch that has gone longest unchecked was checked. */
export const SWEEP_LAG = sql`SELECT greatest(0, extract(epoch FROM now() - min(checked_at))) FROM stretches`;

@Injectable()
export class StretchesRepository {
  /** False while another server is at this operator's sums. */
  async tryLock(tx: Reader, operatorId: string): Promise<boolean> {
    const got = await tx.rows(
      sql`SELECT WHERE pg_try_advisory_xact_lock(${SUMS_LOCK}, hashtext(${operatorId}))`,
    );
    return got.length > 0;
  }

  /** Where the last stretch ends, of all or of those that start before a time. */
  async endOfLast(tx: Reader, operatorId: string, before?: Time): Promise<Time> {
    const [last] = await tx.rows(lastEnd(operatorId, before));
    return last?.endsAt ?? FIRST_TIME;
  }

  /** The moment by which so many entries have settled since `from`, if they have. */
  async timeAfter(
    tx: Reader,
    operatorId: string,
    from: Time,
    entries: number,
  ): Promise<Time | undefined> {
    const [entry] = await tx.rows(nthSettled(operatorId, from, entries));
    return entry?.at;
  }

  async add(tx: Reader, stretch: Bounds, finding: Stretch['finding']): Promise<void> {
    const { operatorId, startsAt, endsAt } = stretch;
    await tx.rows(sql`
      INSERT INTO stretches (operator_id, starts_at, ends_at, checked_at, finding)
      VALUES (${operatorId}, ${startsAt}, ${endsAt}, ${BEGAN}, ${finding})`);
    for (const of of [OF_ROUNDS, OF_LEDGER]) {
      await tx.rows(sql`
        INSERT INTO ${of.table} (operator_id, starts_at, ${columnsOf(of)})
        SELECT ${operatorId}, ${startsAt}::timestamptz, * FROM (${summed(of, operatorId, periodOf(stretch))}) sums`);
    }
  }

  async stalest(tx: Reader, operatorId: string, seconds: number): Promise<Stretch | undefined> {
    return (await tx.rows(stalestAmong(sql`operator_id = ${operatorId}`, seconds, 1)))[0];
  }

  /** Across all operators but those left out, one for each stretch. */
  async ownersOfStalest(
    from: Reader,
    seconds: number,
    leftOut: string[],
    count: number,
  ): Promise<string[]> {
    const stalest = await from.rows(
      stalestAmong(sql`operator_id <> ALL(${leftOut})`, seconds, count),
    );
    return stalest.map(({ operatorId }) => operatorId);
  }

  async isLikeRows(tx: Reader, stretch: Bounds): Promise<boolean> {
    for (const of of [OF_ROUNDS, OF_LEDGER]) {
      const { unlike } = only(
        await tx.rows(sql<{ unlike: number }>`
          WITH kept AS (SELECT ${columnsOf(of)} FROM ${of.table} WHERE ${isOf(stretch)}),
               counted AS (${summed(of, stretch.operatorId, periodOf(stretch))})
          SELECT count(*) AS unlike FROM ((TABLE kept EXCEPT TABLE counted) UNION ALL (TABLE counted EXCEPT TABLE kept)) apart`),
      );
      if (unlike > 0) return false;
    }
    return true;
  }

  async noteCheck(tx: Reader, stretch: Bounds, finding: Stretch['finding']): Promise<void> {
    await tx.rows(
      sql`UPDATE stretches SET checked_at = ${BEGAN}, finding = ${finding} WHERE ${isOf(stretch)}`,
    );
  }

  /** Across all operators: those that the clock has stepped back into, so that new rows could be dated in them. */
  async dropUnsettled(from: Reader): Promise<void> {
    const unsettled = sql`stretches WHERE ends_at > ${ago(2 * MAX_COMMIT_SECONDS)}`;
    const [any] = await from.rows(sql`SELECT true FROM ${unsettled} LIMIT 1`);
    if (any) await from.rows(sql`DELETE FROM ${unsettled}`);
  }
}
