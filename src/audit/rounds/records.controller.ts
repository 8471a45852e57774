import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, type RequestContext } from '../../infra/http';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../../operators';
import { RecordsService, RoundAudit, RoundId } from '../../rounds';
import { Replay } from './replay.dto';
import { ReplayService } from './replay.service';
import { RoundFilter, RoundSearch, RoundSummaryPage } from './search.dto';
import { SearchService } from './search.service';

@ApiTags('Audit')
@Controller()
export class RecordsController {
  constructor(
    private readonly search: SearchService,
    private readonly records: RecordsService,
    private readonly replays: ReplayService,
  ) {}

  @Operation({
    id: 'searchRounds',
    summary: 'Search rounds',
    description: 'Times are matched on `endedAt`, or on `startedAt` while a round is open.',
    access: READ,
    returns: RoundSummaryPage,
  })
  @Get('audit/rounds')
  find(@Ctx() ctx: RequestContext, @Query() query: RoundSearch) {
    return this.search.rounds(ctx, query);
  }

  @Operation({
    id: 'downloadRounds',
    summary: 'Download every round of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('audit/rounds.csv')
  download(@Ctx() ctx: RequestContext, @Query() filter: RoundFilter) {
    return this.search.csv(ctx, filter);
  }

  @Operation({
    id: 'getRecord',
    summary: 'Read a round’s record and ledger entries',
    description: 'An open round shows no more of its seed and cards than its players see.',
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
    summary: 'Play a round afresh and compare it with what is stored',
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
