import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../infra/db';
import { type Asker, csvNamed, csvParts, HeavyReads, mapPage, type Page } from '../infra/http';
import { CurrenciesService } from '../operators';
import {
  type AuditEntry,
  viewOfAuditEntry,
  type WalletCallFilter,
  type WalletCallSearch,
  WalletCallsRepository,
  type WalletCallView,
} from '../wallet';
import type { ChangeSearch, ChangeView, EntryFilter, EntrySearch } from './trail.dto';
import { TrailRepository } from './trail.repository';

const ENTRY_COLUMNS = [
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
  'reference',
  'reason',
  'keyId',
  'keyName',
] as const;

const CALL_COLUMNS = [
  'transactionId',
  'createdAt',
  'type',
  'status',
  'playerId',
  'currency',
  'amount',
  'roundId',
  'debitId',
  'attempts',
  'lastError',
  'deliveredAt',
  'walletTransactionId',
] as const;

/** The lists of what happened: to money, at the operator's wallet, and to settings. */
@Injectable()
export class TrailService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly trail: TrailRepository,
    private readonly calls: WalletCallsRepository,
    private readonly currencies: CurrenciesService,
  ) {}

  async entries(asker: Asker, query: EntrySearch): Promise<Page<AuditEntry>> {
    await this.currencies.check(asker.operatorId, query.currency);
    return this.heavy.step(asker, (reader) => this.pageOfEntries(reader, asker.operatorId, query));
  }

  async entriesCsv(asker: Asker, filter: EntryFilter): Promise<StreamableFile> {
    await this.currencies.check(asker.operatorId, filter.currency);
    return this.heavy.download(asker, csvNamed('entries'), (reader) =>
      csvParts(ENTRY_COLUMNS, (page) =>
        this.pageOfEntries(reader, asker.operatorId, { ...filter, ...page }),
      ),
    );
  }

  walletCalls(asker: Asker, query: WalletCallSearch): Promise<Page<WalletCallView>> {
    return this.heavy.step(asker, (reader) => this.calls.search(reader, asker.operatorId, query));
  }

  walletCallsCsv(asker: Asker, filter: WalletCallFilter): Promise<StreamableFile> {
    return this.heavy.download(asker, csvNamed('wallet-calls'), (reader) =>
      csvParts(CALL_COLUMNS, (page) =>
        this.calls.search(reader, asker.operatorId, { ...filter, ...page }),
      ),
    );
  }

  changes(asker: Asker, query: ChangeSearch): Promise<Page<ChangeView>> {
    return this.heavy.step(asker, (reader) => this.trail.changes(reader, asker.operatorId, query));
  }

  private async pageOfEntries(reader: Reader, operatorId: string, query: EntrySearch) {
    return mapPage(await this.trail.entries(reader, operatorId, query), viewOfAuditEntry);
  }
}
