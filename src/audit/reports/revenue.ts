import { Injectable, type StreamableFile } from '@nestjs/common';
import { sql } from '../../platform/database/sql';
import { csvFile } from '../../platform/http/csv';
import { within } from '../../platform/http/paging';
import { byMoney, labelled, periodOf, type ReportQuery } from './period';
import { ReportQueue } from './report-queue';
import type { RevenueReport, RevenueRow, RevenueTotal, VoidedRound } from './revenue.dto';

const SUMS = ['rounds', 'stakes', 'payouts', 'grossGamingRevenue', 'voids', 'refunds'] as const;

@Injectable()
export class RevenueReports {
  constructor(private readonly queue: ReportQueue) {}

  report(operatorId: string, query: ReportQuery): Promise<RevenueReport> {
    return this.queue.snapshot(operatorId, async (tx) => {
      const period = await periodOf(tx, query);
      const ended = sql`rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)}`;
      const rows = byMoney(
        await tx.rows(sql<RevenueRow>`
          SELECT day::text, game_id, table_id, currency, rounds, stakes, payouts,
                 stakes - payouts AS gross_gaming_revenue, voids, refunds
          FROM (SELECT (ended_at AT TIME ZONE ${period.timeZone})::date AS day, game_id, table_id, currency,
                       count(*) FILTER (WHERE status = 'settled') AS rounds,
                       coalesce(sum(staked) FILTER (WHERE status = 'settled'), 0)::bigint AS stakes,
                       coalesce(sum(paid) FILTER (WHERE status = 'settled'), 0)::bigint AS payouts,
                       count(*) FILTER (WHERE status = 'void') AS voids,
                       coalesce(sum(paid) FILTER (WHERE status = 'void'), 0)::bigint AS refunds
                FROM ${ended} GROUP BY 1, 2, 3, 4) sums ORDER BY 1, 2, 3, 4`),
      );
      const voids = byMoney(
        await tx.rows(sql<VoidedRound>`
          SELECT id AS round_id, ended_at AS at, game_id, table_id, currency, paid AS refund,
                 void_key_id AS key_id, void_reason AS reason
          FROM ${ended} AND status = 'void' ORDER BY ended_at, id`),
      );
      const of = (money: 'real' | 'play') => ({
        rows: rows[money],
        totals: totalsOf(rows[money]),
        voids: voids[money],
      });
      return { ...period, real: of('real'), play: of('play') };
    });
  }

  async csv(operatorId: string, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(operatorId, query);
    const columns = ['money', 'day', 'gameId', 'tableId', 'currency', ...SUMS] as const;
    return csvFile('revenue', columns, labelled(real.rows, play.rows));
  }

  async voidsCsv(operatorId: string, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(operatorId, query);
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
    const sums = SUMS.map((field) => [field, own.reduce((sum, row) => sum + row[field], 0)]);
    return { currency, ...Object.fromEntries(sums) } as RevenueTotal;
  });
}
