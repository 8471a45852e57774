import { Injectable } from '@nestjs/common';
import type { Reader } from '../platform/database/database';
import { type ColumnTypes, RowSet } from '../platform/database/row-set';
import { allOf, snakeCase, type Sql, sql, verbatim } from '../platform/database/sql';
import type { KeyedTable } from './keyed-rows';

export type Row = Record<string, unknown>;

/** Few enough that a command which meets their locks hardly waits. */
const ROWS_AT_ONCE = 100;

const listOf = (fields: string[], prefix = '') =>
  verbatim(fields.map((field) => prefix + snakeCase(field)).join(', '));

const isUnder = (id: string, fields: string[]): Sql =>
  sql`decode(${id}, 'hex') IN (${verbatim(fields.map((field) => `substr(${snakeCase(field)}, 1, ${id.length / 2})`).join(', '))})`;

@Injectable()
export class KeyedRowsRepository {
  /** The next few rows that are under the secret with this id. */
  lockAfter(tx: Reader, keyed: KeyedTable, id: string, after: Row | undefined): Promise<Row[]> {
    const { table, key, fields, columns = sql`p.*`, where } = keyed;
    const names = listOf(Object.keys(key));
    const isPast =
      after && sql`(${names}) > ${new RowSet<Row>(key as ColumnTypes<Row>).of([after])}`;
    return tx.rows(sql<Row>`
      SELECT ${columns} FROM ${verbatim(table)} p WHERE ${allOf(isUnder(id, fields), where, isPast)}
      ORDER BY ${names} LIMIT ${ROWS_AT_ONCE} FOR NO KEY UPDATE`);
  }

  async save(
    tx: Reader,
    { table, key, fields, isVersioned }: KeyedTable,
    rows: Row[],
  ): Promise<void> {
    const names = Object.keys(key);
    const changes = new RowSet<Row>({
      ...key,
      ...Object.fromEntries(fields.map((field) => [field, 'hex'])),
    } as ColumnTypes<Row>);
    await tx.rows(sql`
      UPDATE ${verbatim(table)} p SET (${listOf(fields)}) = ROW(${listOf(fields, 'n.')}) ${isVersioned ? sql`, version = p.version + 1` : sql``}
      FROM ${changes.of(rows)} n WHERE (${listOf(names, 'p.')}) = (${listOf(names, 'n.')})`);
  }

  async dropAnalyses(tx: Reader, id: string): Promise<void> {
    await tx.rows(sql`DELETE FROM game_analyses WHERE ${isUnder(id, ['mac'])}`);
  }
}
