import {
  allOf,
  type ColumnTypes,
  type Owned,
  RowSet,
  snakeCase,
  type Sql,
  sql,
  verbatim,
} from '../../infra/db';
import type { KeyedTable } from './keyed-rows';

export type Row = Owned & Record<string, unknown>;

/** A command may wait for the locks on these rows, so they are few. */
const ROWS_AT_ONCE = 100;

const listOf = (fields: string[], prefix = '') =>
  verbatim(fields.map((field) => prefix + snakeCase(field)).join(', '));

const isUnder = (id: string, fields: string[]): Sql =>
  sql`decode(${id}, 'hex') IN (${verbatim(fields.map((field) => `substr(${snakeCase(field)}, 1, ${id.length / 2})`).join(', '))})`;

const keysOf = ({ key }: KeyedTable, rows: Row[]) =>
  new RowSet<Row>(key as ColumnTypes<Row>).select(rows);

/** Across all operators: the keys of the next few rows that are under the secret with this id. */
export function keysAfter(keyed: KeyedTable, id: string, after: Row | undefined) {
  const { table, key, fields, where } = keyed;
  const names = listOf(Object.keys(key));
  const isPast = after && sql`(${names}) > ${keysOf(keyed, [after])}`;
  return sql<Row>`
    SELECT ${names} FROM ${verbatim(table)} WHERE ${allOf(isUnder(id, fields), where, isPast)}
    ORDER BY ${names} LIMIT ${ROWS_AT_ONCE}`;
}

/** Locks and reads one operator's rows with these keys, if they are still under that secret. */
export function lockKeyedRows(keyed: KeyedTable, id: string, operatorId: string, keys: Row[]) {
  const { table, key, fields, columns, where } = keyed;
  const names = listOf(Object.keys(key), 'p.');
  return sql<Row>`
    SELECT ${columns?.(operatorId) ?? sql`p.*`} FROM ${verbatim(table)} p
    WHERE p.operator_id = ${operatorId} AND (${names}) IN ${keysOf(keyed, keys)} AND ${allOf(isUnder(id, fields), where)}
    ORDER BY ${names} FOR NO KEY UPDATE OF p`;
}

export function saveKeyedRows(keyed: KeyedTable, operatorId: string, rows: Row[]) {
  const { table, key, fields, isVersioned } = keyed;
  const names = Object.keys(key);
  const types = { ...key, ...Object.fromEntries(fields.map((field) => [field, 'hex'])) };
  return sql`
    UPDATE ${verbatim(table)} p SET (${listOf(fields)}) = ROW(${listOf(fields, 'n.')})
      ${isVersioned ? sql`, version = p.version + 1` : sql``}
    FROM ${new RowSet<Row>(types as ColumnTypes<Row>).select(rows)} n
    WHERE p.operator_id = ${operatorId} AND (${listOf(names, 'p.')}) = (${listOf(names, 'n.')})`;
}

export const deleteAnalysesUnder = (id: string) =>
  sql`DELETE FROM game_analyses WHERE ${isUnder(id, ['mac'])}`;
