import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, mapPage, type RequestContext } from '../../infra/http';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../../operators';
import { RecordsService, RoundAudit, RoundId } from '../../rounds';
import { ROUND_COLUMNS } from '../csv-columns';
import { HistorySearchService } from '../history-search.service';
import { SearchService } from '../search.service';
import { Replay } from './replay.dto';
import { ReplayService } from './replay.service';
import { RoundFilter, RoundSearch, type RoundSummary, RoundSummaryPage } from './search.dto';

@ApiTags('Audit')
@Controller()
export class RecordsController {
  constructor(
    private readonly search: SearchService,
    private readonly history: HistorySearchService,
    private readonly records: RecordsService,
    private readonly replays: ReplayService,
  ) {}

  @Operation({
    id: 'searchRounds',
    summary: 'Search rounds',
    description: 'The period applies to `endedAt`, or to `startedAt` while a round is open.',
    access: READ,
    returns: RoundSummaryPage,
  })
  @Get('audit/rounds')
  find(@Ctx() ctx: RequestContext, @Query() query: RoundSearch) {
    return this.search.page(ctx, query, (...page) => this.history.findSummaries(...page));
  }

  @Operation({
    id: 'downloadRounds',
    summary: 'Download every round of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('audit/rounds.csv')
  download(@Ctx() ctx: RequestContext, @Query() filter: RoundFilter) {
    // A player's id has no control characters, so a line break can separate the ids.
    const toRow = (round: RoundSummary) => ({ ...round, playerIds: round.playerIds.join('\n') });
    const file = { name: 'rounds', columns: ROUND_COLUMNS };
    return this.search.download(ctx, filter, file, async (...page) =>
      mapPage(await this.history.findSummaries(...page), toRow),
    );
  }

  @Operation({
    id: 'getRecord',
    summary: 'Read a round’s record and ledger entries',
    description: 'While the round is open, its seed and hole card stay hidden.',
    access: READ,
    returns: RoundAudit,
    refusals: ['not_found'],
  })
  @Get('audit/rounds/:roundId')
  get(@Caller() caller: KeyCaller, @RoundId() roundId: string) {
    return this.records.get(caller.operatorId, roundId);
  }

  @Operation({
    id: 'replayRound',
    summary: 'Replay a round and compare the result with what is stored',
    description: 'Altered data gives 200 with `verified: false`.',
    access: READ,
    returns: Replay,
    refusals: ['not_found', 'round_in_progress'],
  })
  @Get('audit/rounds/:roundId/replay')
  replay(@Caller() caller: KeyCaller, @RoundId() roundId: string) {
    return this.replays.replay(caller.operatorId, roundId);
  }
}
