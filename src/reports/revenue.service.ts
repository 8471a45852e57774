import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Exact, findTooLarge, groupBy, toJsonRows, withoutCurrencies } from '../infra/common';
import { csvFile, HeavyReads, type PeriodQuery, type RequestContext } from '../infra/http';
import { askForLess, exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { fileNameOf, labelled } from './period';
import { ReportsRepository } from './reports.repository';
import {
  type PlayerRevenue,
  type PlayerRevenueQuery,
  type PlayerRevenueReport,
  REVENUE_SUMS,
  type RevenueReport,
  type RevenueRow,
  type RevenueTotal,
} from './revenue.dto';
import type { SummedQuery } from './rollups/rollup.dto';
import { RollupsService } from './rollups/rollups.service';
import { VoidPricesService } from './void-prices.service';

/** A report is held in memory whole. */
const MAX_ROWS = 100_000;

@Injectable()
export class RevenueService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly reports: ReportsRepository,
    private readonly prices: VoidPricesService,
    private readonly headings: HeadingsService,
    private readonly rollups: RollupsService,
  ) {}

  async report(ctx: RequestContext, query: SummedQuery): Promise<RevenueReport> {
    const { period, byMoney, sweep, rows, ended } = await this.read(ctx, query);
    const totals = totalsOf(rows);
    const { voids, finishes, voidsByKey, tooLarge } = await this.prices.price(ctx, ended);
    const currenciesTooLarge = [
      ...new Set([...findTooLarge([...rows, ...totals]), ...tooLarge]),
    ].sort();
    const of = (money: 'real' | 'play') => ({
      rows: toJsonRows<RevenueRow>(byMoney(rows)[money], currenciesTooLarge),
      totals: toJsonRows<RevenueTotal>(byMoney(totals)[money], currenciesTooLarge),
      voids: withoutCurrencies(byMoney(voids)[money], currenciesTooLarge),
      finishes: withoutCurrencies(byMoney(finishes)[money], currenciesTooLarge),
      voidsByKey: withoutCurrencies(byMoney(voidsByKey)[money], currenciesTooLarge),
    });
    return { ...period, sweep, currenciesTooLarge, real: of('real'), play: of('play') };
  }

  async csv(ctx: RequestContext, query: SummedQuery): Promise<StreamableFile> {
    const { period, byMoney, rows } = await this.read(ctx, query);
    const { real, play } = byMoney(rows);
    const columns = ['money', 'day', 'gameId', 'tableId', 'currency', ...REVENUE_SUMS] as const;
    return csvFile(fileNameOf('revenue', period), columns, labelled(real, play));
  }

  async voidsCsv(ctx: RequestContext, query: PeriodQuery): Promise<StreamableFile> {
    const { period, byMoney, ended } = await this.read(ctx, query);
    const { real, play } = byMoney((await this.prices.price(ctx, ended)).voids);
    const columns = [
      'money',
      'at',
      'roundId',
      'gameId',
      'tableId',
      'currency',
      'refund',
      'keyId',
      'reason',
      'wouldHaveStaked',
      'wouldHavePaid',
      'houseGain',
      'keyName',
    ] as const;
    return csvFile(fileNameOf('voids', period), columns, labelled(real, play));
  }

  async byPlayer(ctx: RequestContext, query: PlayerRevenueQuery): Promise<PlayerRevenueReport> {
    const { period, byMoney, rows } = await this.readByPlayer(ctx, query);
    const currenciesTooLarge = findTooLarge(rows);
    return {
      ...period,
      currenciesTooLarge,
      ...byMoney(toJsonRows<PlayerRevenue>(rows, currenciesTooLarge)),
    };
  }

  async byPlayerCsv(ctx: RequestContext, query: PlayerRevenueQuery): Promise<StreamableFile> {
    const { period, byMoney, rows } = await this.readByPlayer(ctx, query);
    const { real, play } = byMoney(rows);
    return csvFile(
      fileNameOf('players', period),
      ['money', 'playerId', 'currency', ...REVENUE_SUMS],
      labelled(real, play),
    );
  }

  private readByPlayer(ctx: RequestContext, query: PlayerRevenueQuery) {
    return this.heavy.report(ctx, async (tx) => {
      const { period, byMoney } = await this.headings.build(tx, ctx.operatorId, query);
      const filter = { from: period.from, to: period.to, playerId: query.playerId };
      const rows = await this.reports.sumRevenueByPlayer(tx, ctx.operatorId, filter, MAX_ROWS + 1);
      if (rows.length > MAX_ROWS) throw askForLess(`there are more than ${MAX_ROWS} players`);
      return { period, byMoney, rows };
    });
  }

  private read(ctx: RequestContext, query: SummedQuery) {
    const read = this.heavy.report(ctx, async (tx) => {
      const { period, byMoney } = await this.headings.build(tx, ctx.operatorId, query);
      const { timeZone } = period;
      const coverage = await this.rollups.findCoverage(tx, {
        ...query,
        operatorId: ctx.operatorId,
        byDayIn: timeZone,
      });
      const rows = await this.reports.sumRevenue(tx, coverage, timeZone, MAX_ROWS + 1);
      const ended = await this.reports.findInterventions(tx, ctx.operatorId, period, MAX_ROWS + 1);
      if (Math.max(rows.length, ended.length) > MAX_ROWS)
        throw askForLess(`there are more than ${MAX_ROWS} rows or voids`);
      return { period, byMoney, sweep: coverage.sweep, rows, ended };
    });
    return exactOrRefused(read);
  }
}

function totalsOf(rows: Exact<RevenueRow>[]): Exact<RevenueTotal>[] {
  const byCurrency = [...groupBy(rows, ({ currency }) => currency)];
  return byCurrency
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([currency, own]) => {
      const sums = REVENUE_SUMS.map((field) => [
        field,
        own.reduce((sum, row) => sum + row[field], 0n),
      ]);
      return { currency, ...Object.fromEntries(sums) } as Exact<RevenueTotal>;
    });
}
