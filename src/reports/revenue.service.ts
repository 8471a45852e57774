import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type Exact,
  findTooLarge,
  parseSums,
  sumBy,
  toJsonRows,
  withoutCurrencies,
} from '../infra/common';
import type { Reader } from '../infra/db';
import type { CsvColumns, PeriodQuery, RequestContext } from '../infra/http';
import { readBounded, ReportReader } from './report-reader.service';
import type { RollupCoverage, SummedQuery } from './report.dto';
import {
  type PlayerRevenue,
  type PlayerRevenueQuery,
  type PlayerRevenueReport,
  type Revenue,
  REVENUE_SUMS,
  type RevenueReport,
  type RevenueRow,
  type RevenueTotal,
  type VoidedRound,
} from './revenue.dto';
import { interventions, linesOfPlayer, revenueByDay, revenueByPlayer } from './revenue.repository';
import { PLAYER_SUMS } from './rollups/rollup-tables';
import { RollupsService } from './rollups/rollups.service';
import { judgeKeys, VoidPricesService } from './void-prices.service';

const NO_ROLLUPS: RollupCoverage = {
  stretches: 0,
  summedUntil: null,
  checkedSince: null,
  sumsUnlikeRows: 0,
};

const REVENUE_AMOUNTS = REVENUE_SUMS.filter((field) => field !== 'rounds' && field !== 'voids');

const VOID_COLUMNS: CsvColumns<VoidedRound> = {
  columns: [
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
  ],
  amounts: ['refund', 'wouldHaveStaked', 'wouldHavePaid', 'houseGain'],
  times: ['at'],
};

@Injectable()
export class RevenueService {
  constructor(
    private readonly reader: ReportReader,
    private readonly prices: VoidPricesService,
    private readonly rollups: RollupsService,
  ) {}

  async report(ctx: RequestContext, query: SummedQuery): Promise<RevenueReport> {
    const { layout, sweep, rows, ended } = await this.read(ctx, query);
    const totals = sumByCurrency(rows);
    const { voids, finishes } = await this.prices.price(ctx, ended);
    const { voidsByKey, largestSums } = judgeKeys(voids);
    const currenciesTooLarge = findTooLarge([...rows, ...totals, ...largestSums]);
    const listsOf = (money: 'real' | 'play'): Revenue => ({
      rows: toJsonRows<RevenueRow>(layout.splitByMoney(rows)[money], currenciesTooLarge),
      totals: toJsonRows<RevenueTotal>(layout.splitByMoney(totals)[money], currenciesTooLarge),
      voids: withoutCurrencies(layout.splitByMoney(voids)[money], currenciesTooLarge),
      finishes: withoutCurrencies(layout.splitByMoney(finishes)[money], currenciesTooLarge),
      voidsByKey: withoutCurrencies(layout.splitByMoney(voidsByKey)[money], currenciesTooLarge),
    });
    const lists = { real: listsOf('real'), play: listsOf('play') };
    return { ...layout.period, sweep, currenciesTooLarge, ...lists };
  }

  /** The totals of real money, without the work of pricing voids. */
  async sumRealMoney(ctx: RequestContext, query: SummedQuery): Promise<Exact<RevenueTotal>[]> {
    const { layout, rows } = await this.read(ctx, query);
    return layout.splitByMoney(sumByCurrency(rows)).real;
  }

  async csv(ctx: RequestContext, query: SummedQuery): Promise<StreamableFile> {
    const { layout, rows } = await this.read(ctx, query);
    return layout.toCsv(
      'revenue',
      {
        columns: ['day', 'gameId', 'tableId', 'currency', ...REVENUE_SUMS],
        amounts: REVENUE_AMOUNTS,
      },
      rows,
    );
  }

  async voidsCsv(ctx: RequestContext, query: PeriodQuery): Promise<StreamableFile> {
    const { layout, ended } = await this.reader.read(ctx, query, async (tx) => ({
      ended: await readBounded(tx, interventions(ctx.operatorId, query), 'rows or voids'),
    }));
    return layout.toCsv('voids', VOID_COLUMNS, (await this.prices.price(ctx, ended)).voids);
  }

  async byPlayer(ctx: RequestContext, query: PlayerRevenueQuery): Promise<PlayerRevenueReport> {
    const { layout, sweep, rows } = await this.readByPlayer(ctx, query);
    const currenciesTooLarge = findTooLarge(rows);
    const lists = layout.splitByMoney(toJsonRows<PlayerRevenue>(rows, currenciesTooLarge));
    return { ...layout.period, sweep, currenciesTooLarge, ...lists };
  }

  async byPlayerCsv(ctx: RequestContext, query: PlayerRevenueQuery): Promise<StreamableFile> {
    const { layout, rows } = await this.readByPlayer(ctx, query);
    return layout.toCsv(
      'players',
      { columns: ['playerId', 'currency', ...REVENUE_SUMS], amounts: REVENUE_AMOUNTS },
      rows,
    );
  }

  private readByPlayer(ctx: RequestContext, query: PlayerRevenueQuery) {
    return this.reader.read(ctx, query, async (tx) => {
      const { sweep, lines } = await this.findPlayerLines(tx, ctx.operatorId, query);
      const sums = await readBounded(tx, revenueByPlayer(lines), 'players');
      return { sweep, rows: sums.map((row) => parseSums<PlayerRevenue>(row, REVENUE_SUMS)) };
    });
  }

  /** One player's rounds are read one by one, because a rollup can be checked only with the sums of all its players. */
  private async findPlayerLines(tx: Reader, operatorId: string, query: PlayerRevenueQuery) {
    const { playerId } = query;
    if (playerId) return { sweep: NO_ROLLUPS, lines: linesOfPlayer(operatorId, playerId, query) };
    const coverage = await this.rollups.findCoverage(tx, { ...query, operatorId, byPlayer: true });
    return { sweep: coverage.sweep, lines: coverage.rows(PLAYER_SUMS) };
  }

  private read(ctx: RequestContext, query: SummedQuery) {
    const { operatorId } = ctx;
    return this.reader.read(ctx, query, async (tx, { timeZone: byDayIn }) => {
      const coverage = await this.rollups.findCoverage(tx, { ...query, operatorId, byDayIn });
      const sums = await readBounded(tx, revenueByDay(coverage, byDayIn), 'rows or voids');
      return {
        sweep: coverage.sweep,
        rows: sums.map((row) => parseSums<RevenueRow>(row, REVENUE_SUMS)),
        ended: await readBounded(tx, interventions(operatorId, query), 'rows or voids'),
      };
    });
  }
}

export const sumByCurrency = (rows: Exact<RevenueTotal>[]): Exact<RevenueTotal>[] =>
  sumBy(rows, ['currency'], REVENUE_SUMS);
