import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Asking } from '../../access/caller';
import { ANY_KEY, Operation } from '../../access/operation';
import type { Asker } from '../../platform/heavy-reads';
import { CSV } from '../../platform/http/csv';
import { ReportQuery } from './period';
import { ReconciliationService } from './reconciliation.service';
import { Reconciliation } from './reconciliation.dto';
import { ReturnsService } from './returns.service';
import { ReturnsQuery, ReturnsReport } from './returns.dto';
import { RevenueService } from './revenue.service';
import { RevenueReport } from './revenue.dto';

@ApiTags('Reports')
@Controller('audit/reports')
export class ReportsController {
  constructor(
    private readonly revenue: RevenueService,
    private readonly reconciliations: ReconciliationService,
    private readonly returns: ReturnsService,
  ) {}

  @Operation({
    id: 'getRevenue',
    summary: 'Report rounds, stakes, payouts, voids and revenue',
    callers: ANY_KEY,
    returns: RevenueReport,
  })
  @Get('revenue')
  getRevenue(@Asking() asker: Asker, @Query() query: ReportQuery) {
    return this.revenue.report(asker, query);
  }

  @Operation({
    id: 'downloadRevenue',
    summary: 'Download the revenue report’s rows as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('revenue.csv')
  downloadRevenue(@Asking() asker: Asker, @Query() query: ReportQuery) {
    return this.revenue.csv(asker, query);
  }

  @Operation({
    id: 'downloadVoids',
    summary: 'Download who voided which rounds and why as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('voids.csv')
  downloadVoids(@Asking() asker: Asker, @Query() query: ReportQuery) {
    return this.revenue.voidsCsv(asker, query);
  }

  @Operation({
    id: 'getReconciliation',
    summary: 'Reconcile balances with the movements between them',
    callers: ANY_KEY,
    returns: Reconciliation,
  })
  @Get('reconciliation')
  getReconciliation(@Asking() asker: Asker, @Query() query: ReportQuery) {
    return this.reconciliations.report(asker, query);
  }

  @Operation({
    id: 'downloadReconciliation',
    summary: 'Download the reconciliation as CSV',
    callers: ANY_KEY,
    returns: CSV,
  })
  @Get('reconciliation.csv')
  downloadReconciliation(@Asking() asker: Asker, @Query() query: ReportQuery) {
    return this.reconciliations.csv(asker, query);
  }

  @Operation({
    id: 'getReturns',
    summary: 'Compare each game’s actual return with its theoretical one',
    description:
      'It also checks the cards dealt and each payout, and counts departures from the strategy.',
    callers: ANY_KEY,
    returns: ReturnsReport,
    refusals: ['not_found'],
  })
  @Get('returns')
  getReturns(@Asking() asker: Asker, @Query() query: ReturnsQuery) {
    return this.returns.report(asker, query);
  }
}
