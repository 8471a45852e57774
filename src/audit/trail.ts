import { Injectable, type StreamableFile } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { allOf, sql } from '../platform/database/sql';
import { csvFile, everyItem } from '../platform/http/csv';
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
  constructor(private readonly database: Database) {}

  async entries(operatorId: string, query: EntrySearch): Promise<Page<AuditEntry>> {
    const { playerId, currency, roundId, kind } = query;
    const keyset = new Keyset(query, uuid);
    const matches = allOf(
      playerId && sql`player_id = ${playerId}`,
      currency && sql`currency = ${currency}`,
      roundId && sql`round_id = ${roundId}`,
      kind && sql`kind = ${kind}`,
    );
    const rows = await this.database.rows(sql<LedgerEntry>`
      SELECT * FROM ledger_entries WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)}
      ${keyset.window('at', 'id')}`);
    return mapPage(
      keyset.page(rows, ({ at, id }) => [at, id]),
      viewOfAuditEntry,
    );
  }

  async entriesCsv(operatorId: string, filter: EntryFilter): Promise<StreamableFile> {
    return csvFile(
      'entries',
      COLUMNS,
      await everyItem((page) => this.entries(operatorId, { ...filter, ...page })),
    );
  }

  async changes(operatorId: string, query: ChangeSearch): Promise<Page<ChangeView>> {
    const { subject, subjectId } = query;
    const keyset = new Keyset(query, uuid);
    const matches = allOf(
      subject && sql`subject = ${subject}`,
      subjectId && sql`subject_id = ${subjectId}`,
    );
    const rows = await this.database.rows(sql<ChangeView>`
      SELECT id, at, subject, subject_id, action, key_id, reason, before, after FROM changes
      WHERE operator_id = ${operatorId} AND ${matches} AND ${within('at', query)} ${keyset.window('at', 'id')}`);
    return keyset.page(rows, ({ at, id }) => [at, id]);
  }
}
