import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../platform/database/database';
import { allOf, sql } from '../platform/database/sql';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { csvNamed, csvParts } from '../platform/http/csv';
import { uuid } from '../platform/http/kinds';
import { Keyset, mapPage, type Page, within } from '../platform/http/paging';
import type { LedgerEntry } from '../wallet/ledger-entry.entity';
import {
  type AuditEntry,
  type ChangeSearch,
  type ChangeView,
  type EntryFilter,
  type EntrySearch,
  viewOfAuditEntry,
} from './trail.dto';

const COLUMNS = [
  'id',
  'at',
  'playerId',
  'currency',
  'kind',
  'amount',
  'balanceAfter',
  'roundId',
  'inPlay',
  'house',
  'cashier',
  'external',
] as const;

/** The two append-only lists: of money, and of changes. */
@Injectable()
export class Trail {
  constructor(private readonly heavy: HeavyReads) {}

  entries(asker: Asker, query: EntrySearch): Promise<Page<AuditEntry>> {
    return this.heavy.step(asker, (reader) => pageOfEntries(reader, asker.operatorId, query));
  }

  entriesCsv(asker: Asker, filter: EntryFilter): Promise<StreamableFile> {
    return this.heavy.download(asker, csvNamed('entries'), (reader) =>
      csvParts(COLUMNS, (page) => pageOfEntries(reader, asker.operatorId, { ...filter, ...page })),
    );
  }

  changes(asker: Asker, query: ChangeSearch): Promise<Page<ChangeView>> {
    return this.heavy.step(asker, (reader) => pageOfChanges(reader, asker.operatorId, query));
  }
}

async function pageOfEntries(reader: Reader, operatorId: string, query: EntrySearch) {
  const { playerId, currency, roundId, kind } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    playerId && sql`player_id = ${playerId}`,
    currency && sql`currency = ${currency}`,
    roundId && sql`round_id = ${roundId}`,
    kind && sql`kind = ${kind}`,
  );
  const rows = await reader.rows(sql<LedgerEntry>`
    SELECT * FROM ledger_entries WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)}
    ${keyset.window('at', 'id')}`);
  return mapPage(
    keyset.page(rows, ({ at, id }) => [at, id]),
    viewOfAuditEntry,
  );
}

async function pageOfChanges(reader: Reader, operatorId: string, query: ChangeSearch) {
  const { subject, subjectId } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    subject && sql`subject = ${subject}`,
    subjectId && sql`subject_id = ${subjectId}`,
  );
  const rows = await reader.rows(sql<ChangeView>`
    SELECT id, at, subject, subject_id, action, key_id, reason, before, after FROM changes
    WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)} ${keyset.window('at', 'id')}`);
  return keyset.page(rows, ({ at, id }) => [at, id]);
}
