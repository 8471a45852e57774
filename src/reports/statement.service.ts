import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type Exact,
  findTooLarge,
  groupBy,
  latestOf,
  parseSums,
  sumBy,
  toJsonRows,
} from '../infra/common';
import { only } from '../infra/db';
import type { PeriodQuery, RequestContext } from '../infra/http';
import { readBounded, ReportReader } from './report-reader.service';
import {
  RESULT_SUMS,
  type Statement,
  STATEMENT_SUMS,
  type StatementDay,
  type StatementReport,
  type StatementSession,
  type StatementTotal,
} from './statement.dto';
import {
  cashierByDay,
  type CashierDay,
  playBySessionAndDay,
  type SessionDay,
} from './statement.repository';

const PLAY_SUMS = [...RESULT_SUMS, 'freeChipPayouts', 'voids', 'refunds'] as const;
const CASHIER_SUMS = ['deposits', 'withdrawals', 'owed'] as const;

/** What one player staked, won and moved. It reads that player's rows of the period, and no others. */
@Injectable()
export class StatementService {
  constructor(private readonly reader: ReportReader) {}

  async report(
    ctx: RequestContext,
    playerId: string,
    query: PeriodQuery,
  ): Promise<StatementReport> {
    const { layout, days, play } = await this.read(ctx, playerId, query);
    const totals = sumBy(days, ['currency'], STATEMENT_SUMS);
    const sessions = sumBySession(play);
    const currenciesTooLarge = findTooLarge([...totals, ...days, ...sessions]);
    const listsOf = (money: 'real' | 'play'): Statement => ({
      totals: toJsonRows<StatementTotal>(layout.splitByMoney(totals)[money], currenciesTooLarge),
      days: toJsonRows<StatementDay>(layout.splitByMoney(days)[money], currenciesTooLarge),
      sessions: toJsonRows<StatementSession>(
        layout.splitByMoney(sessions)[money],
        currenciesTooLarge,
      ),
    });
    return {
      ...layout.period,
      playerId,
      currenciesTooLarge,
      real: listsOf('real'),
      play: listsOf('play'),
    };
  }

  async csv(ctx: RequestContext, playerId: string, query: PeriodQuery): Promise<StreamableFile> {
    const { layout, days } = await this.read(ctx, playerId, query);
    const rows = days.map((day) => ({ playerId, ...day }));
    return layout.toCsv(
      'statement',
      {
        columns: ['playerId', 'day', 'currency', ...STATEMENT_SUMS],
        amounts: STATEMENT_SUMS.filter((sum) => sum !== 'rounds' && sum !== 'voids'),
      },
      rows,
    );
  }

  private read(ctx: RequestContext, playerId: string, query: PeriodQuery) {
    return this.reader.read(ctx, query, async (tx, { from, to, timeZone }) => {
      const asked = { operatorId: ctx.operatorId, playerId, from, to, timeZone };
      const played = await readBounded(tx, playBySessionAndDay(asked), 'sessions');
      const moved = await readBounded(tx, cashierByDay(asked), 'days');
      const play = played.map((row) => parseSums<SessionDay>(row, PLAY_SUMS));
      const cashier = moved.map((row) => parseSums<CashierDay>(row, CASHIER_SUMS));
      return { play, days: sumBy([...play, ...cashier], ['day', 'currency'], STATEMENT_SUMS) };
    });
  }
}

/** `play` is oldest first, and so is the result. */
function sumBySession(play: Exact<SessionDay>[]): Exact<StatementSession>[] {
  const bySession = groupBy(play, ({ sessionId, currency }) => `${sessionId} ${currency}`);
  return [...bySession.values()].map((days) => {
    const [{ sessionId, tableId, firstRoundAt }] = days;
    const lastRoundAt = latestOf(firstRoundAt, ...days.map((day) => day.lastRoundAt));
    return {
      sessionId,
      tableId,
      firstRoundAt,
      lastRoundAt,
      ...only(sumBy(days, ['currency'], RESULT_SUMS)),
    };
  });
}
