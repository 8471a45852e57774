import { type Database, perOperator, PLAY, sql, type Transaction } from '../infra/db';
import { CosignatureRow } from './cosignature.entity';
import { Witness } from './witness.entity';

/** Across all operators. */
export const WITNESS_REFUSALS = sql`SELECT count(*) FROM cosignatures WHERE refusal IS NOT NULL`;

/** The longest that any witness has gone without cosigning a log. */
export const WITNESS_LAG = sql`
  SELECT greatest(0, extract(epoch FROM now() - min(coalesce(c.cosigned_at, w.added_at))))
  FROM witnesses w LEFT JOIN cosignatures c USING (operator_id, key)`;

export const findWitnesses = (tx: Transaction, operatorId?: string): Promise<Witness[]> =>
  tx
    .repository(Witness)
    .find({ where: operatorId ? { operatorId } : {}, order: { operatorId: 'ASC', key: 'ASC' } });

export const findCosignatures = (tx: Transaction, operatorId?: string): Promise<CosignatureRow[]> =>
  tx
    .repository(CosignatureRow)
    .find({ where: operatorId ? { operatorId } : {}, order: { key: 'ASC', log: 'DESC' } });

/** A witness that was removed during the submission gets no row. */
export async function saveCosignatures(
  tx: Transaction,
  operatorId: string,
  rows: CosignatureRow[],
) {
  const witnesses = await tx
    .repository(Witness)
    .find({ where: { operatorId }, order: { key: 'ASC' }, lock: { mode: 'pessimistic_write' } });
  const kept = rows.filter((row) => witnesses.some(({ key }) => key === row.key));
  if (kept.length > 0)
    await tx.repository(CosignatureRow).upsert(kept, ['operatorId', 'key', 'log']);
}

/** Polls across all operators. An operator's witnesses are claimed together, so that they cosign the same checkpoint. */
export async function claimDueWitnesses(database: Database, count: number, seconds: number) {
  const next = sql`now() + ${seconds} * interval '1 second'`;
  // One that is due much later was put off by a clock that has since stepped back.
  const isDue = sql`(due_at <= now() OR due_at > ${next} + interval '1 second')`;
  const due = await database.rows(
    sql<Witness>`SELECT operator_id FROM witnesses WHERE ${isDue} ORDER BY due_at LIMIT ${count}`,
  );
  const claim = (operatorId: string) => sql<Witness>`
    UPDATE witnesses SET due_at = ${next} WHERE operator_id = ${operatorId} AND EXISTS (
      SELECT FROM witnesses WHERE operator_id = ${operatorId} AND ${isDue} FOR UPDATE SKIP LOCKED)
    RETURNING *`;
  return database.rows(perOperator(due, claim), PLAY);
}
