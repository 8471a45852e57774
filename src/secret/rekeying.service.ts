import { Injectable } from '@nestjs/common';
import { Database, type Reader } from '../platform/database/database';
import { type ColumnTypes, RowSet } from '../platform/database/row-set';
import { allOf, snakeCase, type Sql, sql, verbatim } from '../platform/database/sql';
import { Keyring } from '../platform/keyring';
import { type Keyed, KEYED_TABLES } from './keyed-rows';

type Row = Record<string, unknown>;

/** Few enough that a command which meets their locks hardly waits. */
const ROWS_AT_ONCE = 100;

const listOf = (fields: string[], prefix = '') =>
  verbatim(fields.map((field) => prefix + snakeCase(field)).join(', '));

/** Moves rows from one secret to the keyring's, a few in each transaction. */
@Injectable()
export class RekeyingService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  /** `left` counts, by table, the rows that are not authentic. */
  async moveFrom(id: string): Promise<{ moved: number; left: Record<string, number> }> {
    const outcome = { moved: 0, left: {} as Record<string, number> };
    for (const keyed of KEYED_TABLES) {
      for (let after: Row | undefined, isDone = false; !isDone;) {
        const { rows, moved } = await this.database.maintenance((tx) =>
          this.moveSome(tx, keyed, id, after),
        );
        outcome.moved += moved;
        if (moved < rows.length)
          outcome.left[keyed.table] = (outcome.left[keyed.table] ?? 0) + rows.length - moved;
        [after, isDone] = [rows.at(-1), rows.length === 0];
      }
    }
    await this.database.maintenance((tx) =>
      tx.rows(sql`DELETE FROM game_analyses WHERE ${isUnder(id, ['mac'])}`),
    );
    return outcome;
  }

  private async moveSome(tx: Reader, keyed: Keyed, id: string, after: Row | undefined) {
    const { key, fields, columns = sql`p.*`, where, isVersioned } = keyed;
    const [table, names] = [verbatim(keyed.table), Object.keys(key)];
    const keys = new RowSet<Row>(key as ColumnTypes<Row>);
    const isPast = after && sql`(${listOf(names)}) > ${keys.of([after])}`;
    const rows = await tx.rows(sql<Row>`
      SELECT ${columns} FROM ${table} p WHERE ${allOf(isUnder(id, fields), where, isPast)}
      ORDER BY ${listOf(names)} LIMIT ${ROWS_AT_ONCE} FOR NO KEY UPDATE`);

    const renewed = rows.map((row) => keyed.renew(row, this.keyring)).filter((row) => row !== null);
    const changes = new RowSet<Row>({
      ...key,
      ...Object.fromEntries(fields.map((field) => [field, 'hex'])),
    } as ColumnTypes<Row>);
    await tx.rows(sql`
      UPDATE ${table} p SET (${listOf(fields)}) = ROW(${listOf(fields, 'n.')}) ${isVersioned ? sql`, version = p.version + 1` : sql``}
      FROM ${changes.of(renewed)} n WHERE (${listOf(names, 'p.')}) = (${listOf(names, 'n.')})`);
    return { rows, moved: renewed.length };
  }
}

const isUnder = (id: string, fields: string[]): Sql =>
  sql`decode(${id}, 'hex') IN (${verbatim(fields.map((field) => `substr(${snakeCase(field)}, 1, ${id.length / 2})`).join(', '))})`;
