import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type Exact,
  findTooLarge,
  groupedBy,
  toJsonRows,
  withoutCurrencies,
} from '../infra/common';
import { type Asker, csvFile, HeavyReads, type PeriodQuery } from '../infra/http';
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
import { SweepService } from './rollups/rollups.service';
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
    private readonly sweep: SweepService,
  ) {}

  async report(asker: Asker, query: SummedQuery): Promise<RevenueReport> {
    const { period, byMoney, sweep, rows, ended } = await this.read(asker, query);
    const totals = totalsOf(rows);
    const { voids, finishes, voidsByKey, tooLarge } = await this.prices.of(asker, ended);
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

  async csv(asker: Asker, query: SummedQuery): Promise<StreamableFile> {
    const { period, byMoney, rows } = await this.read(asker, query);
    const { real, play } = byMoney(rows);
    const columns = ['money', 'day', 'gameId', 'tableId', 'currency', ...REVENUE_SUMS] as const;
    return csvFile(fileNameOf('revenue', period), columns, labelled(real, play));
  }

  async voidsCsv(asker: Asker, query: PeriodQuery): Promise<StreamableFile> {
    const { period, byMoney, ended } = await this.read(asker, query);
    const { real, play } = byMoney((await this.prices.of(asker, ended)).voids);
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

  async byPlayer(asker: Asker, query: PlayerRevenueQuery): Promise<PlayerRevenueReport> {
    const { period, byMoney, rows } = await this.readByPlayer(asker, query);
    const currenciesTooLarge = findTooLarge(rows);
    return {
      ...period,
      currenciesTooLarge,
      ...byMoney(toJsonRows<PlayerRevenue>(rows, currenciesTooLarge)),
    };
  }

  async byPlayerCsv(asker: Asker, query: PlayerRevenueQuery): Promise<StreamableFile> {
    const { period, byMoney, rows } = await this.readByPlayer(asker, query);
    const { real, play } = byMoney(rows);
    return csvFile(
      fileNameOf('players', period),
      ['money', 'playerId', 'currency', ...REVENUE_SUMS],
      labelled(real, play),
    );
  }

  private readByPlayer(asker: Asker, query: PlayerRevenueQuery) {
    return this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const filter = { from: period.from, to: period.to, playerId: query.playerId };
      const rows = await this.reports.revenueByPlayer(tx, asker.operatorId, filter, MAX_ROWS + 1);
      if (rows.length > MAX_ROWS) throw askForLess(`there are more than ${MAX_ROWS} players`);
      return { period, byMoney, rows };
    });
  }

  private read(asker: Asker, query: SummedQuery) {
    const read = this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const { timeZone } = period;
      const coverage = await this.sweep.findCoverage(tx, {
        ...query,
        operatorId: asker.operatorId,
        byDayIn: timeZone,
      });
      const rows = await this.reports.revenue(tx, coverage, timeZone, MAX_ROWS + 1);
      const ended = await this.reports.interventions(tx, asker.operatorId, period, MAX_ROWS + 1);
      if (Math.max(rows.length, ended.length) > MAX_ROWS)
        throw askForLess(`there are more than ${MAX_ROWS} rows or voids`);
      return { period, byMoney, sweep: coverage.sweep, rows, ended };
    });
    return exactOrRefused(read);
  }
}

function totalsOf(rows: Exact<RevenueRow>[]): Exact<RevenueTotal>[] {
  const byCurrency = [...groupedBy(rows, ({ currency }) => currency)];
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
