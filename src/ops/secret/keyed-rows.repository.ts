import { Injectable } from '@nestjs/common';
import {
  allOf,
  type ColumnTypes,
  type Owned,
  type Reader,
  RowSet,
  snakeCase,
  type Sql,
  sql,
  verbatim,
} from '../../infra/db';
import type { KeyedTable } from './keyed-rows';

export type Row = Owned & Record<string, unknown>;

/** Few enough that a command which meets their locks hardly waits. */
const ROWS_AT_ONCE = 100;

const listOf = (fields: string[], prefix = '') =>
  verbatim(fields.map((field) => prefix + snakeCase(field)).join(', '));

const isUnder = (id: string, fields: string[]): Sql =>
  sql`decode(${id}, 'hex') IN (${verbatim(fields.map((field) => `substr(${snakeCase(field)}, 1, ${id.length / 2})`).join(', '))})`;

const keysOf = ({ key }: KeyedTable, rows: Row[]) =>
  new RowSet<Row>(key as ColumnTypes<Row>).select(rows);

@Injectable()
export class KeyedRowsRepository {
  /** Across all operators, the keys of the next few rows that are under the secret with this id. */
  findKeysAfter(tx: Reader, keyed: KeyedTable, id: string, after: Row | undefined): Promise<Row[]> {
    const { table, key, fields, where } = keyed;
    const names = listOf(Object.keys(key));
    const isPast = after && sql`(${names}) > ${keysOf(keyed, [after])}`;
    return tx.rows(sql<Row>`
      SELECT ${names} FROM ${verbatim(table)} WHERE ${allOf(isUnder(id, fields), where, isPast)}
      ORDER BY ${names} LIMIT ${ROWS_AT_ONCE}`);
  }

  /** Those of one operator's that still are. */
  lock(tx: Reader, keyed: KeyedTable, id: string, operatorId: string, keys: Row[]): Promise<Row[]> {
    const { table, key, fields, columns, where } = keyed;
    const names = listOf(Object.keys(key), 'p.');
    return tx.rows(sql<Row>`
      SELECT ${columns?.(operatorId) ?? sql`p.*`} FROM ${verbatim(table)} p
      WHERE p.operator_id = ${operatorId} AND (${names}) IN ${keysOf(keyed, keys)} AND ${allOf(isUnder(id, fields), where)}
      ORDER BY ${names} FOR NO KEY UPDATE OF p`);
  }

  async save(
    tx: Reader,
    { table, key, fields, isVersioned }: KeyedTable,
    operatorId: string,
    rows: Row[],
  ): Promise<void> {
    const names = Object.keys(key);
    const changes = new RowSet<Row>({
      ...key,
      ...Object.fromEntries(fields.map((field) => [field, 'hex'])),
    } as ColumnTypes<Row>);
    await tx.rows(sql`
      UPDATE ${verbatim(table)} p SET (${listOf(fields)}) = ROW(${listOf(fields, 'n.')}) ${isVersioned ? sql`, version = p.version + 1` : sql``}
      FROM ${changes.select(rows)} n
      WHERE p.operator_id = ${operatorId} AND (${listOf(names, 'p.')}) = (${listOf(names, 'n.')})`);
  }

  /** A rollup that has raised the alarm stays, since no report reads its sums. */
  async dropRollups(tx: Reader): Promise<void> {
    await tx.rows(sql`DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows'`);
  }

  async dropAnalyses(tx: Reader, id: string): Promise<void> {
    await tx.rows(sql`DELETE FROM game_analyses WHERE ${isUnder(id, ['mac'])}`);
  }
}
