import { Controller, Get, Query, UseFilters } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, PeriodQuery, type RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { FreeChipsReport } from './free-chips.dto';
import { FreeChipsService } from './free-chips.service';
import { Reconciliation } from './reconciliation.dto';
import { ReconciliationService } from './reconciliation.service';
import { UnreadableRowFilter } from './refusals';
import { SummedQuery } from './report.dto';
import { ReturnsQuery, ReturnsReport } from './returns.dto';
import { ReturnsService } from './returns.service';
import { PlayerRevenueQuery, PlayerRevenueReport, RevenueReport } from './revenue.dto';
import { RevenueService } from './revenue.service';
import { TopPlayersQuery, TopPlayersReport } from './top-players.dto';
import { TopPlayersService } from './top-players.service';

@ApiTags('Reports')
@Controller('audit/reports')
@UseFilters(UnreadableRowFilter)
export class ReportsController {
  constructor(
    private readonly revenue: RevenueService,
    private readonly reconciliations: ReconciliationService,
    private readonly freeChips: FreeChipsService,
    private readonly returns: ReturnsService,
    private readonly topPlayers: TopPlayersService,
  ) {}

  @Operation({
    id: 'getRevenue',
    summary: 'Report rounds, stakes, payouts, voids and revenue',
    access: READ,
    returns: RevenueReport,
  })
  @Get('revenue')
  getRevenue(@Ctx() ctx: RequestContext, @Query() query: SummedQuery) {
    return this.revenue.report(ctx, query);
  }

  @Operation({
    id: 'downloadRevenue',
    summary: 'Download the revenue report’s rows as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('revenue.csv')
  downloadRevenue(@Ctx() ctx: RequestContext, @Query() query: SummedQuery) {
    return this.revenue.csv(ctx, query);
  }

  @Operation({
    id: 'getRevenueByPlayer',
    summary: 'Report the revenue by player',
    access: READ,
    returns: PlayerRevenueReport,
  })
  @Get('players')
  getByPlayer(@Ctx() ctx: RequestContext, @Query() query: PlayerRevenueQuery) {
    return this.revenue.byPlayer(ctx, query);
  }

  @Operation({
    id: 'downloadRevenueByPlayer',
    summary: 'Download the revenue by player as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('players.csv')
  downloadByPlayer(@Ctx() ctx: RequestContext, @Query() query: PlayerRevenueQuery) {
    return this.revenue.byPlayerCsv(ctx, query);
  }

  @Operation({
    id: 'getTopPlayers',
    summary: 'Report the players who won most, and those who lost most',
    access: READ,
    returns: TopPlayersReport,
  })
  @Get('top-players')
  getTopPlayers(@Ctx() ctx: RequestContext, @Query() query: TopPlayersQuery) {
    return this.topPlayers.report(ctx, query);
  }

  @Operation({
    id: 'downloadVoids',
    summary: 'Download the void rounds as CSV, with who voided each and why',
    access: READ,
    returns: CSV,
  })
  @Get('voids.csv')
  downloadVoids(@Ctx() ctx: RequestContext, @Query() query: PeriodQuery) {
    return this.revenue.voidsCsv(ctx, query);
  }

  @Operation({
    id: 'getFreeChips',
    summary: 'Report the free chips that were granted, used and expired, and their cost',
    access: READ,
    returns: FreeChipsReport,
  })
  @Get('free-chips')
  getFreeChips(@Ctx() ctx: RequestContext, @Query() query: PeriodQuery) {
    return this.freeChips.report(ctx, query);
  }

  @Operation({
    id: 'downloadFreeChips',
    summary: 'Download the report of free chips as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('free-chips.csv')
  downloadFreeChips(@Ctx() ctx: RequestContext, @Query() query: PeriodQuery) {
    return this.freeChips.csv(ctx, query);
  }

  @Operation({
    id: 'getReconciliation',
    summary: 'Check that the movements of money explain the balances',
    access: READ,
    returns: Reconciliation,
  })
  @Get('reconciliation')
  getReconciliation(@Ctx() ctx: RequestContext, @Query() query: SummedQuery) {
    return this.reconciliations.report(ctx, query);
  }

  @Operation({
    id: 'downloadReconciliation',
    summary: 'Download the reconciliation as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('reconciliation.csv')
  downloadReconciliation(@Ctx() ctx: RequestContext, @Query() query: SummedQuery) {
    return this.reconciliations.csv(ctx, query);
  }

  @Operation({
    id: 'getReturns',
    summary: 'Compare each game’s actual return with its theoretical return',
    description:
      'The report also checks the cards and each payout, and counts the decisions that differ from the strategy chart.',
    access: READ,
    returns: ReturnsReport,
    refusals: ['not_found'],
  })
  @Get('returns')
  getReturns(@Ctx() ctx: RequestContext, @Query() query: ReturnsQuery) {
    return this.returns.report(ctx, query);
  }
}
