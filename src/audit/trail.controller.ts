import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, type KeyCaller } from '../access/caller';
import { ANY_KEY, Operation } from '../access/operation';
import { CSV } from '../platform/http/csv';
import { Trail } from './trail';
import { AuditEntryPage, ChangePage, ChangeSearch, EntryFilter, EntrySearch } from './trail.dto';

@ApiTags('Audit')
@Controller('audit')
export class TrailController {
  constructor(private readonly trail: Trail) {}

  @Operation({
    id: 'searchEntries',
    summary: 'Search the ledger',
    callers: ANY_KEY,
    returns: AuditEntryPage,
  })
  @Get('entries')
  entries(@Caller() caller: KeyCaller, @Query() query: EntrySearch) {
    return this.trail.entries(caller.operatorId, query);
  }

  @Operation({
    id: 'downloadEntries',
    summary: 'Download every entry of a search as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('entries.csv')
  download(@Caller() caller: KeyCaller, @Query() filter: EntryFilter) {
    return this.trail.entriesCsv(caller.operatorId, filter);
  }

  @Operation({
    id: 'searchChanges',
    summary: 'List changes to tables, games, keys, players and wallets',
    callers: ANY_KEY,
    returns: ChangePage,
  })
  @Get('changes')
  changes(@Caller() caller: KeyCaller, @Query() query: ChangeSearch) {
    return this.trail.changes(caller.operatorId, query);
  }
}
