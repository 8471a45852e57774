import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import { askForLess, checkExact, exactOrRefused } from './exactness';
import { byMoney, labelled, periodOf, type ReportQuery } from './period';
import { ReportsRepository } from './reports.repository';
import type { RevenueReport, RevenueRow, RevenueTotal } from './revenue.dto';

const SUMS = ['rounds', 'stakes', 'payouts', 'grossGamingRevenue', 'voids', 'refunds'] as const;

/** A report is held in memory whole. */
const MAX_ROWS = 100_000;

@Injectable()
export class RevenueService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly reports: ReportsRepository,
  ) {}

  report(asker: Asker, query: ReportQuery): Promise<RevenueReport> {
    const report = this.heavy.report(asker, async (tx) => {
      const period = await periodOf(tx, query);
      const rows = await this.reports.revenue(tx, asker.operatorId, period, MAX_ROWS + 1);
      const voids = await this.reports.voids(tx, asker.operatorId, period, MAX_ROWS + 1);
      if (Math.max(rows.length, voids.length) > MAX_ROWS) {
        throw askForLess(`there are more than ${MAX_ROWS} rows or voids`);
      }
      const of = (money: 'real' | 'play') => {
        const own = byMoney(rows)[money];
        return { rows: own, totals: totalsOf(own), voids: byMoney(voids)[money] };
      };
      return { ...period, real: of('real'), play: of('play') };
    });
    return exactOrRefused(report);
  }

  async csv(asker: Asker, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(asker, query);
    const columns = ['money', 'day', 'gameId', 'tableId', 'currency', ...SUMS] as const;
    return csvFile('revenue', columns, labelled(real.rows, play.rows));
  }

  async voidsCsv(asker: Asker, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(asker, query);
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
    ] as const;
    return csvFile('voids', columns, labelled(real.voids, play.voids));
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
