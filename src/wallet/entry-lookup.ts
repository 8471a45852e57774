import { secondsAfter, type Time, timeOf } from '../infra/common';
import { type Sql, sql, verbatim } from '../infra/db';
import { IS_TRANSFER, MAX_LATE_SECONDS } from './ledger-entry.entity';
import { entriesOf } from './ledger.repository';

/** An id has the server's time, and its entry has the database's. */
export const MAX_CLOCK_GAP_SECONDS = 120;

/** The first 48 bits of a UUID of version 7 are its time. Any other id gives a time at which nothing is found. */
const timeOfId = (id: string): Time =>
  timeOf(Math.min(parseInt(id.slice(0, 8) + id.slice(9, 13), 16), Date.parse('9999-01-01')));

/**
 * The entry with this id, as a subquery. No index has every id, because play would pay for it.
 * A transfer has an index, and a wallet call names its round. Any other entry is near the time in its id.
 */
export function entryWithId(operatorId: string, id: string): Sql {
  const made = timeOfId(id);
  const where = (which: Sql) =>
    sql`SELECT * FROM ${entriesOf(operatorId)} e WHERE id = ${id} AND ${which}`;
  return sql`(
    ${where(verbatim(IS_TRANSFER))}
    UNION ALL
    ${where(sql`round_id = (SELECT round_id FROM wallet_calls WHERE operator_id = ${operatorId} AND id = ${id})`)}
    UNION ALL
    ${where(sql`at BETWEEN ${secondsAfter(made, -MAX_CLOCK_GAP_SECONDS)} AND ${secondsAfter(made, MAX_CLOCK_GAP_SECONDS + MAX_LATE_SECONDS)}`)}
    LIMIT 1)`;
}

/** The transfers with this reference, as a subquery. */
export const entriesWithReference = (operatorId: string, reference: string): Sql => sql`(
  SELECT e.* FROM transfer_notes noted, LATERAL (
    SELECT * FROM ${entriesOf(operatorId)} e WHERE id = noted.id AND ${verbatim(IS_TRANSFER)} LIMIT 1) e
  WHERE noted.operator_id = ${operatorId} AND noted.reference = ${reference})`;
