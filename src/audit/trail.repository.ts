import { allOf, type Reader, sql } from '../infra/db';
import { Keyset, within } from '../infra/http';
import { uuid } from '../infra/validation';
import { keyNameOf } from '../operators';
import { entriesOf, type LedgerEntry, viewOfAuditEntry } from '../wallet';
import type { ChangeSearch, ChangeView, EntrySearch } from './trail.dto';

export async function searchEntries(reader: Reader, operatorId: string, query: EntrySearch) {
  const { playerId, currency, roundId, kind } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    playerId && sql`player_id = ${playerId}`,
    currency && sql`currency = ${currency}`,
    roundId && sql`round_id = ${roundId}`,
    kind && sql`kind = ${kind}`,
  );
  const rows = await reader.rows(sql<LedgerEntry>`
    SELECT * FROM ${entriesOf(operatorId)} e WHERE ${matches} AND ${within('at', query)} ${keyset.window('at', 'id')}`);
  return keyset.page(rows.map(viewOfAuditEntry), ({ at, id }) => [at, id]);
}

export async function searchChanges(reader: Reader, operatorId: string, query: ChangeSearch) {
  const { subject, subjectId } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    subject && sql`subject = ${subject}`,
    subjectId && sql`subject_id = ${subjectId}`,
  );
  const rows = await reader.rows(sql<ChangeView>`
    SELECT id, at, subject, subject_id, action, key_id, ${keyNameOf(operatorId, sql`c.key_id`)} AS key_name,
           reason, before, after FROM changes c
    WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)} ${keyset.window('at', 'id')}`);
  return keyset.page(rows, ({ at, id }) => [at, id]);
}
