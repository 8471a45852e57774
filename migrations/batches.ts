import type { Reader } from '../src/platform/database/database';
import { Sql, sql, verbatim } from '../src/platform/database/sql';

const BATCH = 2000;

export async function* batchesOf<Row>(tx: Reader, query: Sql<Row>): AsyncGenerator<Row[]> {
  await tx.rows(sql`DECLARE batches NO SCROLL CURSOR FOR ${query}`);
  for (;;) {
    const rows = (await tx.rows(verbatim(`FETCH ${BATCH} FROM batches`))) as Row[];
    if (rows.length === 0) break;
    yield rows;
  }
  await tx.rows(sql`CLOSE batches`);
}
