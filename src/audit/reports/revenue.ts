import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import { within } from '../../platform/http/paging';
import { askForLess, checkExact, exactOrRefused } from './exactness';
import { byMoney, labelled, periodOf, type ReportQuery } from './period';
import type { RevenueReport, RevenueRow, RevenueTotal, VoidedRound } from './revenue.dto';

const SUMS = ['rounds', 'stakes', 'payouts', 'grossGamingRevenue', 'voids', 'refunds'] as const;

/** A report is held in memory whole. */
const MAX_ROWS = 100_000;

@Injectable()
export class RevenueReports {
  constructor(private readonly heavy: HeavyReads) {}

  report(asker: Asker, query: ReportQuery): Promise<RevenueReport> {
    return exactOrRefused(this.heavy.report(asker, (tx) => revenueOf(tx, asker.operatorId, query)));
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

async function revenueOf(tx: Reader, operatorId: string, query: ReportQuery) {
  const period = await periodOf(tx, query);
  const ended = sql`rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)}`;
  const rows = await tx.rows(sql<RevenueRow>`
    SELECT day::text, game_id, table_id, currency, rounds, stakes, payouts,
           stakes - payouts AS gross_gaming_revenue, voids, refunds
    FROM (SELECT (ended_at AT TIME ZONE ${period.timeZone})::date AS day, game_id, table_id, currency,
                 count(*) FILTER (WHERE status = 'settled') AS rounds,
                 coalesce(sum(staked) FILTER (WHERE status = 'settled'), 0)::bigint AS stakes,
                 coalesce(sum(paid) FILTER (WHERE status = 'settled'), 0)::bigint AS payouts,
                 count(*) FILTER (WHERE status = 'void') AS voids,
                 coalesce(sum(paid) FILTER (WHERE status = 'void'), 0)::bigint AS refunds
          FROM ${ended} GROUP BY 1, 2, 3, 4) sums ORDER BY 1, 2, 3, 4 LIMIT ${MAX_ROWS + 1}`);
  const voids = await tx.rows(sql<VoidedRound>`
    SELECT id AS round_id, ended_at AS at, game_id, table_id, currency, paid AS refund,
           void_key_id AS key_id, void_reason AS reason
    FROM ${ended} AND status = 'void' ORDER BY ended_at, id LIMIT ${MAX_ROWS + 1}`);
  if (Math.max(rows.length, voids.length) > MAX_ROWS) {
    throw askForLess(`there are more than ${MAX_ROWS} rows or voids`);
  }
  const of = (money: 'real' | 'play') => {
    const own = byMoney(rows)[money];
    return { rows: own, totals: totalsOf(own), voids: byMoney(voids)[money] };
  };
  return { ...period, real: of('real'), play: of('play') };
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
