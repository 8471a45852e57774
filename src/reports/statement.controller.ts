import { Controller, Get, Query, UseFilters } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, PeriodQuery, type RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { PlayerId } from '../wallet';
import { UnreadableRowFilter } from './refusals';
import { StatementReport } from './statement.dto';
import { StatementService } from './statement.service';

@ApiTags('Reports')
@Controller('audit/players/:playerId')
@UseFilters(UnreadableRowFilter)
export class StatementController {
  constructor(private readonly statements: StatementService) {}

  @Operation({
    id: 'getStatement',
    summary: 'Report a player’s stakes, wins, deposits and withdrawals, by day and by session',
    description: 'A round counts on the day that it ends. An open round is not counted.',
    access: READ,
    returns: StatementReport,
  })
  @Get('statement')
  get(@Ctx() ctx: RequestContext, @PlayerId() playerId: string, @Query() query: PeriodQuery) {
    return this.statements.report(ctx, playerId, query);
  }

  @Operation({
    id: 'downloadStatement',
    summary: 'Download the days of a player’s statement as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('statement.csv')
  download(@Ctx() ctx: RequestContext, @PlayerId() playerId: string, @Query() query: PeriodQuery) {
    return this.statements.csv(ctx, playerId, query);
  }
}
