import { Batcher } from './batcher';
import type { Database } from './database';
import { type ColumnTypes, RowSet } from './row-set';
import { type Sql, sql } from './sql';

/**
 * A read of at most one row that concurrent requests share.
 * `query` finds the row for one key, whose fields it reads as columns of `asked`.
 */
export class Lookup<Key extends object, Row> {
  private readonly batcher: Batcher<Key, Row | null>;

  constructor(database: Database, keyTypes: NoInfer<ColumnTypes<Key>>, query: Sql<Row>) {
    const keys = new RowSet<Key>(keyTypes);
    this.batcher = new Batcher<Key, Row | null>(database, async (asked) => {
      const rows = await database.atOnce(sql<Row & { ordinality: number }>`
        SELECT asked.ordinality, found.*
        FROM ${keys.numbered(asked)} asked, LATERAL (${query} LIMIT 1) found`);
      const results = asked.map((): Row | null => null);
      for (const row of rows) results[row.ordinality - 1] = row;
      return results;
    });
  }

  find(lane: string, key: Key): Promise<Row | null> {
    return this.batcher.add(lane, key);
  }
}
