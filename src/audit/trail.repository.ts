import { allOf, type Reader, type Sql, sql } from '../infra/db';
import { inIndexOrder, Keyset, type Period, type Spans, within } from '../infra/http';
import { uuid } from '../infra/validation';
import { keyNameOf } from '../operators';
import {
  entriesOf,
  entriesWithReference,
  entryWithId,
  type LedgerEntry,
  viewOfAuditEntry,
} from '../wallet';
import type { ChangeSearch, ChangeView, EntrySearch } from './trail.dto';

/** Entries are looked for only in the spans that `findSpans` gives. */
export async function searchEntries(
  reader: Reader,
  operatorId: string,
  query: EntrySearch,
  findSpans: (keyset: Keyset) => Spans = () => [query],
) {
  const { playerId, currency, roundId, kind, transactionId, reference } = query;
  const named = transactionId
    ? entryWithId(operatorId, transactionId)
    : reference
      ? entriesWithReference(operatorId, reference)
      : undefined;
  const keyset = new Keyset(query, uuid);
  const isOfWallet = allOf(
    playerId && sql`player_id = ${playerId}`,
    currency && sql`currency = ${currency}`,
  );
  // "key >= 1" lets Postgres use a partial index, instead of reading every wallet.
  const isInCurrency = allOf(
    currency &&
      sql`wallet_key IN (SELECT key FROM wallets WHERE operator_id = ${operatorId} AND currency = ${currency} AND key >= 1)`,
  );
  const newest = (span: Period, which: Sql) => sql<LedgerEntry>`
    SELECT * FROM ${named ?? entriesOf(operatorId)} e
    WHERE ${allOf(which, roundId && sql`round_id = ${roundId}`, kind && sql`kind = ${kind}`, reference && sql`reference = ${reference}`)} AND ${within('at', span)}
    ${keyset.window('at', 'id')}`;
  const rows = await keyset.collect(findSpans(keyset), (span) => {
    if (roundId || named) return reader.rows(newest(span, isOfWallet));
    if (!playerId) return inIndexOrder(reader).rows(newest(span, isInCurrency));
    // The ledger is indexed by wallet, so each of the player's wallets gives its own newest entries.
    return inIndexOrder(reader).rows(sql<LedgerEntry>`
      SELECT own.* FROM (SELECT key FROM wallets WHERE operator_id = ${operatorId} AND ${isOfWallet}) mine,
      LATERAL (${newest(span, sql`wallet_key = mine.key`)}) own WHERE true ${keyset.window('at', 'id')}`);
  });
  return keyset.page(rows.map(viewOfAuditEntry), ({ at, id }) => [at, id]);
}

export async function searchChanges(
  reader: Reader,
  operatorId: string,
  query: ChangeSearch & { playerId?: string },
) {
  const { subject, subjectId, playerId } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    subject && sql`subject = ${subject}`,
    subjectId && sql`subject_id = ${subjectId}`,
    playerId && sql`after ->> 'playerId' = ${playerId}`,
  );
  const rows = await inIndexOrder(reader).rows(sql<ChangeView>`
    SELECT id, at, subject, subject_id, action, key_id, ${keyNameOf(operatorId, sql`c.key_id`)} AS key_name,
           reason, before, after FROM changes c
    WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)} ${keyset.window('at', 'id')}`);
  return keyset.page(rows, ({ at, id }) => [at, id]);
}
