import { type Sql, sql, verbatim } from '../../infra/db';
import type { Period } from '../../infra/http';
import { WAGER_LINES } from '../../rounds';
import { entriesOf } from '../../wallet';
import { across } from './spans';

/** A table that stores sums, and the rows from which the sums are made. */
export interface RollupTable {
  table: Sql;
  keys: Sql;
  sums: string[];
  /** A subquery with those columns, and each row's time as `at`. */
  rowsIn(operatorId: string, spans: Period[]): Sql;
}

export const ROUND_SUMS: RollupTable = {
  table: sql`round_sums`,
  keys: sql`game_id, table_id, currency, status, wager`,
  sums: ['rounds', 'staked', 'paid', 'bonus_staked'],
  rowsIn: (operatorId, spans) =>
    across(
      spans,
      (isIn) => sql`
      SELECT ended_at AS at, game_id, table_id, currency, status, w.wager, (w.position = 1)::int::bigint AS rounds, w.staked, w.paid, w.bonus_staked
      FROM rounds r, LATERAL ${WAGER_LINES} w WHERE operator_id = ${operatorId} AND ${isIn('ended_at')}`,
    ),
};

export const LEDGER_SUMS: RollupTable = {
  table: sql`ledger_sums`,
  keys: sql`currency, kind, external`,
  sums: ['amount', 'house'],
  rowsIn: (operatorId, spans) =>
    across(
      spans,
      (isIn) => sql`
      SELECT at, coalesce(currency, '') AS currency, kind, external, amount::numeric, house::numeric
      FROM ${entriesOf(operatorId)} e WHERE ${isIn('at')}`,
    ),
};

/** The wager lines of the round `r`, with the columns of `player_sums`. */
export const PLAYER_LINES = sql`(
  SELECT player_id, r.currency, r.status, wager, (row_number() OVER (PARTITION BY player_id ORDER BY position) = 1)::int::bigint AS rounds,
         w.staked, w.paid, w.bonus_staked FROM ${WAGER_LINES} w)`;

export const PLAYER_SUMS: RollupTable = {
  table: sql`player_sums`,
  keys: sql`player_id, currency, status, wager`,
  sums: ['rounds', 'staked', 'paid', 'bonus_staked'],
  rowsIn: (operatorId, spans) =>
    across(
      spans,
      (isIn) => sql`
      SELECT ended_at AS at, own.* FROM rounds r, LATERAL ${PLAYER_LINES} own WHERE operator_id = ${operatorId} AND ${isIn('ended_at')}`,
    ),
};

/** The hashes that a rollup stores, and the tables that each hash covers. */
export const HASHED_TABLES = { sums_hash: [ROUND_SUMS, LEDGER_SUMS], players_hash: [PLAYER_SUMS] };

export type HashColumn = keyof typeof HASHED_TABLES;

export const columnsOf = ({ keys, sums }: RollupTable): Sql =>
  sql`${keys}, ${verbatim(sums.join(', '))}`;

/** The sums of one period's rows, as its rollup should have them. */
export const summed = (of: RollupTable, operatorId: string, period: Period): Sql => sql`
  SELECT ${of.keys}, ${verbatim(of.sums.map((name) => `sum(${name})`).join(', '))}
  FROM ${of.rowsIn(operatorId, [period])} summands GROUP BY ${of.keys}`;

/** A subquery that gives one hash of the sums that a column covers. Stored MACs depend on this hash. */
export function hashOfSums(column: HashColumn, select: (of: RollupTable) => Sql): Sql {
  const lines = HASHED_TABLES[column]
    .map((of) => sql`SELECT sums::text COLLATE "C" AS line FROM (${select(of)}) sums`)
    .reduce((all, more) => sql`${all} UNION ALL ${more}`);
  return sql`(SELECT sha256(convert_to(coalesce(string_agg(line, '' ORDER BY line), ''), 'UTF8')) FROM (${lines}) lines)`;
}
