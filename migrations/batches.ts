import { type Reader, type Sql, sql, verbatim } from '../src/infra/db';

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
