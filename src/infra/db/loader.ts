import { BatchedQuery } from './batched-query';
import { Batcher } from './batcher';
import type { Database } from './database';
import { type ColumnTypes, RowSet } from './row-set';
import { type Sql, sql } from './sql';
import { PLAY } from './transaction-options';

/** A read of at most one row, which concurrent requests make together. */
export class Loader<Key extends object, Row> {
  private readonly query: BatchedQuery<Key, Row>;

  /** `query` finds the row for one key, whose fields it reads as columns of `asked`. */
  constructor(
    database: Database,
    keyTypes: NoInfer<ColumnTypes<Key>>,
    query: (operatorId: string, keys: Key[]) => Sql<Row>,
  ) {
    const rows = new RowSet<Key>(keyTypes);
    this.query = new BatchedQuery(database, 'reads', (operatorId, keys) => [
      sql`SELECT asked.ordinal, found.* FROM ${rows.numbered(keys)} asked, LATERAL (${query(operatorId, keys)} LIMIT 1) found`,
    ]);
  }

  find(operatorId: string, key: Key, lane?: string): Promise<Row | null> {
    return this.query.run(operatorId, key, lane);
  }
}

/** Finds a row among all operators' by the hash of a credential. Concurrent requests do so together. */
export function byCredential<Row>(
  database: Database,
  hashOf: (row: Row) => string,
  query: (hashes: Sql) => Sql<Row>,
): (hash: string) => Promise<Row | null> {
  const batcher = new Batcher<string, Row | null>(database, async (hashes) => {
    const rows = await database.rows(
      query(sql`${hashes.map((hex) => `\\x${hex}`)}::bytea[]`),
      PLAY,
    );
    return hashes.map((hash) => rows.find((row) => hashOf(row) === hash) ?? null);
  });
  return (hash) => batcher.add('', hash);
}
