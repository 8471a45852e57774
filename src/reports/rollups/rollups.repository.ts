import { Injectable } from '@nestjs/common';
import { FIRST_TIME, type Time } from '../../infra/common';
import { ADVISORY_LOCKS, ago, BEGAN, only, type Reader, type Sql, sql } from '../../infra/db';
import { MAX_COMMIT_SECONDS } from '../../wallet';
import { columnsOf, hashOfSums, LEDGER_SUMS, ROUND_SUMS, summed } from './rollup-tables';
import type { HashedRollup, Rollup } from './rollup.entity';

export type Bounds = Pick<Rollup, 'operatorId' | 'startsAt' | 'endsAt'>;

/** By then all that is dated before a moment has committed, or never will. */
export const SETTLING_SECONDS = 3 * MAX_COMMIT_SECONDS;

export const periodOf = ({ startsAt, endsAt }: Bounds) => ({ from: startsAt, to: endsAt });

const isOf = ({ operatorId, startsAt }: Bounds) =>
  sql`operator_id = ${operatorId} AND starts_at = ${startsAt}`;

/** The columns of a `HashedRollup`, from `stretches p`. */
export const rollupColumns = (operatorId: string): Sql => sql`
  p.*, ${hashOfSums((of) => sql`SELECT ${columnsOf(of)} FROM ${of.table} WHERE operator_id = ${operatorId} AND starts_at = p.starts_at`)} AS sums_hash`;

/** Those that have gone longest unchecked, if that is so long. A check that is dated ahead counts as none. */
const stalestAmong = (which: Sql, seconds: number, count: number) => sql<Rollup>`
  (SELECT * FROM stretches WHERE ${which} AND checked_at > now() LIMIT ${count})
  UNION ALL (SELECT * FROM stretches WHERE ${which} AND checked_at <= ${ago(seconds)} ORDER BY checked_at LIMIT ${count})
  LIMIT ${count}`;

const lastEnd = (operatorId: string | Sql, before: Time = 'infinity') => sql<Rollup>`
  SELECT ends_at FROM stretches WHERE operator_id = ${operatorId} AND starts_at < ${before} ORDER BY starts_at DESC LIMIT 1`;

const nthSettled = (operatorId: string | Sql, from: Time | Sql, n: number) => sql<{ at: Time }>`
  SELECT at FROM ledger WHERE operator_id = ${operatorId} AND at > ${from} AND at < ${ago(SETTLING_SECONDS)}
  ORDER BY at OFFSET ${n - 1} LIMIT 1`;

/** Those of the operators that have so many settled entries after their last rollup. */
export const withUnsummed = (operatorIds: string[], entries: number) => sql<{ id: string }>`
  SELECT o.id FROM operators o WHERE o.id = ANY(${operatorIds})
  AND (${nthSettled(sql`o.id`, sql`coalesce((${lastEnd(sql`o.id`)}), ${FIRST_TIME})`, entries)}) IS NOT NULL`;

export const EDITED_ROLLUPS = sql`stretches WHERE finding = 'sums_unlike_rows'`;

/** Across all operators: the seconds since the rollup that has gone longest unchecked was checked. */
export const ROLLUP_CHECK_LAG = sql`SELECT greatest(0, extract(epoch FROM now() - min(checked_at))) FROM stretches`;

@Injectable()
export class RollupsRepository {
  /** False while another server is at this operator's sums. */
  async tryLock(tx: Reader, operatorId: string): Promise<boolean> {
    const got = await tx.rows(
      sql`SELECT WHERE pg_try_advisory_xact_lock(${ADVISORY_LOCKS.rollups}, hashtext(${operatorId}))`,
    );
    return got.length > 0;
  }

  /** Where the last rollup ends, of all or of those that start before a time. */
  async findEndOfLast(tx: Reader, operatorId: string, before?: Time): Promise<Time> {
    const [last] = await tx.rows(lastEnd(operatorId, before));
    return last?.endsAt ?? FIRST_TIME;
  }

  /** The moment by which so many entries have settled since `from`, if they have. */
  async findTimeAfter(
    tx: Reader,
    operatorId: string,
    from: Time,
    entries: number,
  ): Promise<Time | undefined> {
    const [entry] = await tx.rows(nthSettled(operatorId, from, entries));
    return entry?.at;
  }

  /** When the transaction began. It sees all that had committed by then. */
  async snapshotTime(tx: Reader): Promise<Time> {
    return only(await tx.rows(sql<{ at: Time }>`SELECT ${BEGAN} AS at`)).at;
  }

  /** The `sumsHash` that a rollup should have. It comes from the rows, and never from stored sums. */
  async hashRows(tx: Reader, rollup: Bounds): Promise<string> {
    const hash = hashOfSums((of) => summed(of, rollup.operatorId, periodOf(rollup)));
    return only(await tx.rows(sql<{ hash: string }>`SELECT ${hash} AS hash`)).hash;
  }

  /** Sums may be left over from a rollup that was removed with the triggers off. The MAC tells if they are right. */
  async add(tx: Reader, rollup: Rollup): Promise<void> {
    const { operatorId, startsAt, endsAt, checkedAt, finding, mac } = rollup;
    await tx.rows(sql`
      INSERT INTO stretches (operator_id, starts_at, ends_at, checked_at, finding, mac)
      VALUES (${operatorId}, ${startsAt}, ${endsAt}, ${checkedAt}, ${finding}, decode(${mac}, 'hex'))`);
    for (const of of [ROUND_SUMS, LEDGER_SUMS]) {
      await tx.rows(sql`
        INSERT INTO ${of.table} (operator_id, starts_at, ${columnsOf(of)})
        SELECT ${operatorId}, ${startsAt}::timestamptz, * FROM (${summed(of, operatorId, periodOf(rollup))}) sums
        ON CONFLICT DO NOTHING`);
    }
  }

  async findStalest(
    tx: Reader,
    operatorId: string,
    seconds: number,
  ): Promise<HashedRollup | undefined> {
    const [rollup] = await tx.rows(sql<HashedRollup>`
      SELECT ${rollupColumns(operatorId)} FROM (${stalestAmong(sql`operator_id = ${operatorId}`, seconds, 1)}) p`);
    return rollup;
  }

  /** Across all operators but those left out, one for each rollup. */
  async findOwnersOfStalest(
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

  async noteCheck(tx: Reader, rollup: Rollup): Promise<void> {
    const { checkedAt, finding, mac } = rollup;
    await tx.rows(sql`
      UPDATE stretches SET checked_at = ${checkedAt}, finding = ${finding}, mac = decode(${mac}, 'hex')
      WHERE ${isOf(rollup)}`);
  }

  /** It leaves alone a rollup that has been summed again since it was read. */
  async flagForged(from: Reader, rollup: Rollup): Promise<void> {
    await from.rows(sql`
      UPDATE stretches SET finding = 'sums_unlike_rows' WHERE ${isOf(rollup)} AND mac = decode(${rollup.mac}, 'hex')`);
  }

  /** Across all operators: those that the clock has stepped back into, so that new rows could be dated in them. */
  async dropUnsettled(from: Reader): Promise<void> {
    const unsettled = sql`stretches WHERE ends_at > ${ago(2 * MAX_COMMIT_SECONDS)}`;
    const [any] = await from.rows(sql`SELECT true FROM ${unsettled} LIMIT 1`);
    if (any) await from.rows(sql`DELETE FROM ${unsettled}`);
  }
}
