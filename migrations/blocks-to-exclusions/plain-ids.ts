import { perOperator, type Reader, RowSet, sql, verbatim } from '../../src/infra/db';
import { storedPlainIdOf } from '../../src/wallet';
import { batchesOf } from '../batches';

const PLAIN_IDS = new RowSet<{ id: string; plainId: string | null }>({
  id: 'text',
  plainId: 'text',
});

/** This is not done in SQL, because Postgres cannot normalise text in a SQL_ASCII database. */
export async function storePlainIds(tx: Reader): Promise<void> {
  for (const [table, id] of [
    [verbatim('players'), verbatim('id')],
    [verbatim('wallets'), verbatim('player_id')],
  ]) {
    const candidates = sql<{ operatorId: string; id: string }>`
      SELECT DISTINCT operator_id, ${id} AS id FROM ${table} WHERE ${id} ~ '[^!-~]'`;
    for await (const rows of batchesOf(tx, candidates)) {
      const odd = rows
        .map((row) => ({ ...row, plainId: storedPlainIdOf(row.id) }))
        .filter(({ plainId }) => plainId !== null);
      const updates = perOperator(
        odd,
        (operatorId, own) => sql`
          UPDATE ${table} t SET plain_id = odd.plain_id FROM ${PLAIN_IDS.select(own)} odd
          WHERE t.operator_id = ${operatorId} AND t.${id} = odd.id`,
      );
      for (const update of updates) await tx.rows(update);
    }
  }
}
