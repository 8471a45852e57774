import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Asker, CSV } from '../infra/http';
import { ANY_KEY, Asking, Operation } from '../operators';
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
    callers: ANY_KEY,
    returns: AuditEntryPage,
  })
  @Get('entries')
  entries(@Asking() asker: Asker, @Query() query: EntrySearch) {
    return this.trail.entries(asker, query);
  }

  @Operation({
    id: 'downloadEntries',
    summary: 'Download every entry of a search as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('entries.csv')
  download(@Asking() asker: Asker, @Query() filter: EntryFilter) {
    return this.trail.entriesCsv(asker, filter);
  }

  @Operation({
    id: 'searchWalletCalls',
    summary: 'Search the debits, credits and rollbacks sent to the operator’s own wallet',
    description: 'Times are matched on `createdAt`.',
    callers: ANY_KEY,
    returns: WalletCallPage,
  })
  @Get('wallet-calls')
  walletCalls(@Asking() asker: Asker, @Query() query: WalletCallSearch) {
    return this.trail.walletCalls(asker, query);
  }

  @Operation({
    id: 'downloadWalletCalls',
    summary: 'Download every wallet call of a search as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('wallet-calls.csv')
  downloadWalletCalls(@Asking() asker: Asker, @Query() filter: WalletCallFilter) {
    return this.trail.walletCallsCsv(asker, filter);
  }

  @Operation({
    id: 'searchChanges',
    summary: 'List changes to tables, games, keys, players, wallets and rounds',
    callers: ANY_KEY,
    returns: ChangePage,
  })
  @Get('changes')
  changes(@Asking() asker: Asker, @Query() query: ChangeSearch) {
    return this.trail.changes(asker, query);
  }
}
