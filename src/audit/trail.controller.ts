import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, type RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { searchWalletCalls, WalletCallFilter, WalletCallPage, WalletCallSearch } from '../wallet';
import { CALL_COLUMNS, ENTRY_COLUMNS } from './csv-columns';
import { HistorySearchService } from './history-search.service';
import { SearchService } from './search.service';
import { AuditEntryPage, ChangePage, ChangeSearch, EntryFilter, EntrySearch } from './trail.dto';
import { searchChanges } from './trail.repository';

@ApiTags('Audit')
@Controller('audit')
export class TrailController {
  constructor(
    private readonly search: SearchService,
    private readonly history: HistorySearchService,
  ) {}

  @Operation({
    id: 'searchEntries',
    summary: 'Search the ledger',
    access: READ,
    returns: AuditEntryPage,
  })
  @Get('entries')
  entries(@Ctx() ctx: RequestContext, @Query() query: EntrySearch) {
    return this.search.page(ctx, query, (...page) => this.history.findEntries(...page));
  }

  @Operation({
    id: 'downloadEntries',
    summary: 'Download every entry of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('entries.csv')
  download(@Ctx() ctx: RequestContext, @Query() filter: EntryFilter) {
    const file = { name: 'entries', columns: ENTRY_COLUMNS };
    return this.search.download(ctx, filter, file, (...page) => this.history.findEntries(...page));
  }

  @Operation({
    id: 'searchWalletCalls',
    summary: 'Search the debits, credits and rollbacks sent to the operator’s own wallet',
    description: 'The period applies to `createdAt`.',
    access: READ,
    returns: WalletCallPage,
  })
  @Get('wallet-calls')
  walletCalls(@Ctx() ctx: RequestContext, @Query() query: WalletCallSearch) {
    return this.search.page(ctx, query, (...page) => searchWalletCalls(...page));
  }

  @Operation({
    id: 'downloadWalletCalls',
    summary: 'Download every wallet call of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('wallet-calls.csv')
  downloadWalletCalls(@Ctx() ctx: RequestContext, @Query() filter: WalletCallFilter) {
    const file = { name: 'wallet-calls', columns: CALL_COLUMNS };
    return this.search.download(ctx, filter, file, (...page) => searchWalletCalls(...page));
  }

  @Operation({
    id: 'searchChanges',
    summary: 'List changes to tables, games, keys, players, wallets and rounds',
    access: READ,
    returns: ChangePage,
  })
  @Get('changes')
  changes(@Ctx() ctx: RequestContext, @Query() query: ChangeSearch) {
    return this.search.page(ctx, query, searchChanges);
  }
}
