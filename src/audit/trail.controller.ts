import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, type RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { WalletCallFilter, WalletCallPage, WalletCallSearch } from '../wallet';
import { AuditEntryPage, ChangePage, ChangeSearch, EntryFilter, EntrySearch } from './trail.dto';
import { TrailService } from './trail.service';

@ApiTags('Audit')
@Controller('audit')
export class TrailController {
  constructor(private readonly trail: TrailService) {}

  @Operation({
    id: 'searchEntries',
    summary: 'Search the ledger',
    access: READ,
    returns: AuditEntryPage,
  })
  @Get('entries')
  entries(@Ctx() ctx: RequestContext, @Query() query: EntrySearch) {
    return this.trail.searchEntries(ctx, query);
  }

  @Operation({
    id: 'downloadEntries',
    summary: 'Download every entry of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('entries.csv')
  download(@Ctx() ctx: RequestContext, @Query() filter: EntryFilter) {
    return this.trail.entriesCsv(ctx, filter);
  }

  @Operation({
    id: 'searchWalletCalls',
    summary: 'Search the debits, credits and rollbacks sent to the operator’s own wallet',
    description: 'Times are matched on `createdAt`.',
    access: READ,
    returns: WalletCallPage,
  })
  @Get('wallet-calls')
  walletCalls(@Ctx() ctx: RequestContext, @Query() query: WalletCallSearch) {
    return this.trail.searchWalletCalls(ctx, query);
  }

  @Operation({
    id: 'downloadWalletCalls',
    summary: 'Download every wallet call of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('wallet-calls.csv')
  downloadWalletCalls(@Ctx() ctx: RequestContext, @Query() filter: WalletCallFilter) {
    return this.trail.walletCallsCsv(ctx, filter);
  }

  @Operation({
    id: 'searchChanges',
    summary: 'List changes to tables, games, keys, players, wallets and rounds',
    access: READ,
    returns: ChangePage,
  })
  @Get('changes')
  changes(@Ctx() ctx: RequestContext, @Query() query: ChangeSearch) {
    return this.trail.searchChanges(ctx, query);
  }
}
