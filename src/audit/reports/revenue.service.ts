import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import type { PeriodQuery } from '../../platform/http/paging';
import { coverageOf } from '../sums/coverage';
import type { SummedQuery } from '../sums/sweep.dto';
import { askForLess, checkExact, exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { fileNameOf, labelled } from './period';
import { ReportsRepository } from './reports.repository';
import type {
  PlayerRevenueQuery,
  PlayerRevenueReport,
  RevenueReport,
  RevenueRow,
  RevenueTotal,
} from './revenue.dto';
import { VoidPricesService } from './void-prices.service';

const SUMS = [
  'rounds',
  'stakes',
  'payouts',
  'grossGamingRevenue',
  'voids',
  'refunds',
  'sideBetStakes',
  'sideBetPayouts',
  'sideBetRevenue',
  'mainGameRevenue',
] as const;

/** A report is held in memory whole. */
const MAX_ROWS = 100_000;

@Injectable()
export class RevenueService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly reports: ReportsRepository,
    private readonly prices: VoidPricesService,
    private readonly headings: HeadingsService,
  ) {}

  async report(asker: Asker, query: SummedQuery): Promise<RevenueReport> {
    const { period, byMoney, sweep, rows, ended } = await this.read(asker, query);
    const of = async (money: 'real' | 'play') => {
      const own = byMoney(rows)[money];
      return {
        rows: own,
        totals: totalsOf(own),
        ...(await exactOrRefused(this.prices.of(asker, byMoney(ended)[money]))),
      };
    };
    return { ...period, sweep, real: await of('real'), play: await of('play') };
  }

  async csv(asker: Asker, query: SummedQuery): Promise<StreamableFile> {
    const { period, byMoney, rows } = await this.read(asker, query);
    const { real, play } = byMoney(rows);
    // Only to refuse totals that a spreadsheet could not add exactly.
    totalsOf([...real, ...play]);
    const columns = ['money', 'day', 'gameId', 'tableId', 'currency', ...SUMS] as const;
    return csvFile(fileNameOf('revenue', period), columns, labelled(real, play));
  }

  async voidsCsv(asker: Asker, query: PeriodQuery): Promise<StreamableFile> {
    const { real, play, ...period } = await this.report(asker, query);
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
    return csvFile(fileNameOf('voids', period), columns, labelled(real.voids, play.voids));
  }

  byPlayer(asker: Asker, query: PlayerRevenueQuery): Promise<PlayerRevenueReport> {
    const report = this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const filter = { from: period.from, to: period.to, playerId: query.playerId };
      const rows = await this.reports.revenueByPlayer(tx, asker.operatorId, filter, MAX_ROWS + 1);
      if (rows.length > MAX_ROWS) throw askForLess(`there are more than ${MAX_ROWS} players`);
      return { ...period, ...byMoney(rows) };
    });
    return exactOrRefused(report);
  }

  async byPlayerCsv(asker: Asker, query: PlayerRevenueQuery): Promise<StreamableFile> {
    const { real, play, ...period } = await this.byPlayer(asker, query);
    return csvFile(
      fileNameOf('players', period),
      ['money', 'playerId', 'currency', ...SUMS],
      labelled(real, play),
    );
  }

  private read(asker: Asker, query: SummedQuery) {
    const read = this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const { timeZone } = period;
      const coverage = await coverageOf(tx, {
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

function totalsOf(rows: RevenueRow[]): RevenueTotal[] {
  return [...new Set(rows.map(({ currency }) => currency))].sort().map((currency) => {
    const own = rows.filter((row) => row.currency === currency);
    const sumOf = (field: (typeof SUMS)[number]) => own.reduce((sum, row) => sum + row[field], 0);
    const sums = Object.fromEntries(SUMS.map((field) => [field, sumOf(field)]));
    checkExact(sums);
    return { currency, ...sums } as RevenueTotal;
  });
}
