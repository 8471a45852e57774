import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../infra/db';
import {
  csvNamed,
  csvParts,
  HeavyReads,
  mapPage,
  type Page,
  type RequestContext,
} from '../infra/http';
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

  async searchEntries(ctx: RequestContext, query: EntrySearch): Promise<Page<AuditEntry>> {
    await this.currencies.check(ctx.operatorId, query.currency);
    return this.heavy.step(ctx, (reader) => this.pageOfEntries(reader, ctx.operatorId, query));
  }

  async entriesCsv(ctx: RequestContext, filter: EntryFilter): Promise<StreamableFile> {
    await this.currencies.check(ctx.operatorId, filter.currency);
    return this.heavy.download(ctx, csvNamed('entries'), (reader) =>
      csvParts(ENTRY_COLUMNS, (page) =>
        this.pageOfEntries(reader, ctx.operatorId, { ...filter, ...page }),
      ),
    );
  }

  searchWalletCalls(ctx: RequestContext, query: WalletCallSearch): Promise<Page<WalletCallView>> {
    return this.heavy.step(ctx, (reader) => this.calls.search(reader, ctx.operatorId, query));
  }

  walletCallsCsv(ctx: RequestContext, filter: WalletCallFilter): Promise<StreamableFile> {
    return this.heavy.download(ctx, csvNamed('wallet-calls'), (reader) =>
      csvParts(CALL_COLUMNS, (page) =>
        this.calls.search(reader, ctx.operatorId, { ...filter, ...page }),
      ),
    );
  }

  searchChanges(ctx: RequestContext, query: ChangeSearch): Promise<Page<ChangeView>> {
    return this.heavy.step(ctx, (reader) =>
      this.trail.searchChanges(reader, ctx.operatorId, query),
    );
  }

  private async pageOfEntries(reader: Reader, operatorId: string, query: EntrySearch) {
    return mapPage(await this.trail.searchEntries(reader, operatorId, query), viewOfAuditEntry);
  }
}
