import { FIRST_TIME, type Time } from '../../infra/common';
import { ADVISORY_LOCKS, ago, BEGAN, type Sql, sql, verbatim } from '../../infra/db';
import { MAX_COMMIT_SECONDS } from '../../wallet';
import { contentsOf } from './contents';
import {
  columnsOf,
  type HashColumn,
  HASHED_TABLES,
  hashOfSums,
  type RollupTable,
  summed,
} from './rollup-tables';
import type { Rollup } from './rollup.entity';

export type Bounds = Pick<Rollup, 'operatorId' | 'startsAt' | 'endsAt'>;

/** A row whose time is this far in the past has either committed, or will never commit. */
export const SETTLING_SECONDS = 3 * MAX_COMMIT_SECONDS;

export const EDITED_ROLLUPS = sql`stretches WHERE finding = 'sums_unlike_rows'`;

export const periodOf = ({ startsAt, endsAt }: Bounds) => ({ from: startsAt, to: endsAt });

const isRollup = ({ operatorId, startsAt }: Bounds) =>
  sql`operator_id = ${operatorId} AND starts_at = ${startsAt}`;

/**
 * The columns of a `Rollup`, from `stretches p`. A hash is compared with the stored sums, unless `only` names
 * the other hash. A hash that differs is read as empty, so that the rollup's MAC fails.
 */
export function rollupColumns(operatorId: string, only?: HashColumn): Sql {
  const stored = (of: RollupTable) =>
    sql`SELECT ${columnsOf(of)} FROM ${of.table} WHERE operator_id = ${operatorId} AND starts_at = p.starts_at`;
  const hash = (column: HashColumn) => {
    const name = verbatim(column);
    if (column !== (only ?? column)) return name;
    return sql`CASE WHEN ${name} = ${hashOfSums(column, stored)} THEN ${name} ELSE '' END AS ${name}`;
  };
  return sql`operator_id, starts_at, ends_at, checked_at, finding, contents, mac, ${hash('sums_hash')}, ${hash('players_hash')}`;
}

/** Gives no row while another server works on this operator's rollups. */
export const tryLockRollups = (operatorId: string) =>
  sql`SELECT WHERE pg_try_advisory_xact_lock(${ADVISORY_LOCKS.rollups}, hashtext(${operatorId}))`;

/** The rollups with the oldest checks, if those are older than `seconds`. A check that is dated in the future counts as oldest. */
export const stalestRollups = (which: Sql, seconds: number, count: number) => sql<Rollup>`
  (SELECT * FROM stretches WHERE ${which} AND checked_at > now() LIMIT ${count})
  UNION ALL (SELECT * FROM stretches WHERE ${which} AND checked_at <= ${ago(seconds)} ORDER BY checked_at LIMIT ${count})
  LIMIT ${count}`;

export const stalestRollup = (operatorId: string, seconds: number) => sql<Rollup>`
  SELECT ${rollupColumns(operatorId)} FROM (${stalestRollups(sql`operator_id = ${operatorId}`, seconds, 1)}) p`;

/** The end of the last rollup that starts before a time, or `FIRST_TIME` if there is none. */
const endOfLast = (operatorId: string | Sql, before: Time = 'infinity') => sql`coalesce((
  SELECT ends_at FROM stretches WHERE operator_id = ${operatorId} AND starts_at < ${before} ORDER BY starts_at DESC LIMIT 1), ${FIRST_TIME})`;

export const lastEnd = (operatorId: string, before?: Time) =>
  sql<{ at: Time }>`SELECT ${endOfLast(operatorId, before)} AS at`;

/** The time of the nth settled ledger entry after `from`, if there are that many. */
export const nthSettled = (operatorId: string | Sql, from: Time | Sql, n: number) => sql<{
  at: Time;
}>`
  SELECT at FROM ledger WHERE operator_id = ${operatorId} AND at > ${from} AND at < ${ago(SETTLING_SECONDS)}
  ORDER BY at OFFSET ${n - 1} LIMIT 1`;

/** The operators that have this many settled entries after their last rollup. */
export const withUnsummed = (operatorIds: string[], entries: number) => sql<{ id: string }>`
  SELECT o.id FROM operators o WHERE o.id = ANY(${operatorIds})
  AND (${nthSettled(sql`o.id`, endOfLast(sql`o.id`), entries)}) IS NOT NULL`;

/** The start of the transaction. Its snapshot has all that had committed by then. */
export const SNAPSHOT_TIME = sql<{ checkedAt: Time }>`SELECT ${BEGAN} AS checked_at`;

/** What a rollup should store. It is computed from the rows, and never from stored sums. */
export function summaryOfRows(rollup: Bounds) {
  const [{ operatorId }, period] = [rollup, periodOf(rollup)];
  const fromRows = (of: RollupTable) => summed(of, operatorId, period);
  return sql<Pick<Rollup, 'sumsHash' | 'playersHash' | 'contents'>>`
    SELECT ${hashOfSums('sums_hash', fromRows)} AS sums_hash, ${hashOfSums('players_hash', fromRows)} AS players_hash,
           ${contentsOf(operatorId, period)} AS contents`;
}

export function insertRollup(rollup: Rollup): Sql[] {
  const { operatorId, startsAt, endsAt, checkedAt, finding, sumsHash, playersHash, contents, mac } =
    rollup;
  // A rollup that was deleted with the triggers off leaves its sums behind. The MAC shows whether those sums are right.
  const insertSums = (of: RollupTable) => sql`
    INSERT INTO ${of.table} (operator_id, starts_at, ${columnsOf(of)})
    SELECT ${operatorId}, ${startsAt}::timestamptz, * FROM (${summed(of, operatorId, periodOf(rollup))}) sums
    ON CONFLICT DO NOTHING`;
  return [
    sql`INSERT INTO stretches (operator_id, starts_at, ends_at, checked_at, finding, sums_hash, players_hash, contents, mac)
        VALUES (${operatorId}, ${startsAt}, ${endsAt}, ${checkedAt}, ${finding}, decode(${sumsHash}, 'hex'),
                decode(${playersHash}, 'hex'), ${contents}, decode(${mac}, 'hex'))`,
    ...Object.values(HASHED_TABLES).flat().map(insertSums),
  ];
}

export const saveCheck = (rollup: Rollup) => sql`
  UPDATE stretches SET checked_at = ${rollup.checkedAt}, finding = ${rollup.finding}, mac = decode(${rollup.mac}, 'hex')
  WHERE ${isRollup(rollup)}`;

/** The MAC is compared, so that a rollup which has been summed again meanwhile is not flagged. */
export const flagForged = (rollup: Rollup) => sql`
  UPDATE stretches SET finding = 'sums_unlike_rows' WHERE ${isRollup(rollup)} AND mac = decode(${rollup.mac}, 'hex')`;
