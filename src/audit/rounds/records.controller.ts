import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Asking, Caller, type KeyCaller } from '../../access/caller';
import { ANY_KEY, Operation, OPERATOR } from '../../access/operation';
import { Reasoned } from '../../access/operator.dto';
import type { Asker } from '../../platform/heavy-reads';
import { CSV } from '../../platform/http/csv';
import { Voiding } from '../../rounds/play/voiding';
import { RoundId } from '../../rounds/rounds.controller';
import { RoundAudit } from './record.dto';
import { Records } from './records';
import { Replay } from './replay.dto';
import { Search } from './search';
import { RoundFilter, RoundSearch, RoundSummaryPage } from './search.dto';

@ApiTags('Audit')
@Controller()
export class RecordsController {
  constructor(
    private readonly search: Search,
    private readonly records: Records,
    private readonly voiding: Voiding,
  ) {}

  @Operation({
    id: 'searchRounds',
    summary: 'Search rounds',
    description: 'Times are matched on `endedAt`, or on `startedAt` while a round is open.',
    callers: ANY_KEY,
    returns: RoundSummaryPage,
  })
  @Get('audit/rounds')
  find(@Asking() asker: Asker, @Query() query: RoundSearch) {
    return this.search.rounds(asker, query);
  }

  @Operation({
    id: 'downloadRounds',
    summary: 'Download every round of a search as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('audit/rounds.csv')
  download(@Asking() asker: Asker, @Query() filter: RoundFilter) {
    return this.search.csv(asker, filter);
  }

  @Operation({
    id: 'getRecord',
    summary: 'Read a round’s record and ledger entries',
    description: 'An open round shows no more of its seed and cards than its players see.',
    callers: ANY_KEY,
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
    callers: ANY_KEY,
    returns: Replay,
    refusals: ['not_found', 'round_in_progress'],
  })
  @Get('audit/rounds/:roundId/replay')
  replay(@Caller() caller: KeyCaller, @RoundId() roundId: string) {
    return this.records.replay(caller.operatorId, roundId);
  }

  @Operation({
    id: 'voidRound',
    summary: 'Void an open round',
    description: 'Refunds every stake and reveals the seed. Voiding it again changes nothing.',
    callers: OPERATOR,
    returns: RoundAudit,
    refusals: ['not_found', 'round_over'],
  })
  @Post('rounds/:roundId/void')
  async void(
    @Caller() caller: KeyCaller,
    @RoundId() roundId: string,
    @Body() { reason }: Reasoned,
  ) {
    await this.voiding.void(caller, roundId, reason);
    return this.records.get(caller.operatorId, roundId);
  }
}
