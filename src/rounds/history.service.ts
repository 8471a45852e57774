import { Injectable } from '@nestjs/common';
import { findTooLarge, KeyedQueue, toJsonRows } from '../infra/common';
import { aboutPlayer, Database, PLAY, type Reader } from '../infra/db';
import { DEFAULT_LIMIT, HeavyReads, Keyset, type RequestContext } from '../infra/http';
import { uuid } from '../infra/validation';
import type { SessionCaller } from '../operators';
import {
  balanceQueryFor,
  NO_BALANCE,
  sumOwedByRound,
  type VersionedBalances,
  WalletsService,
} from '../wallet';
import type { HistoryQuery } from './round-request.dto';
import { listRounds } from './round-search.repository';
import { hasMoreRoundsThan, sumPlayerTotals } from './round-totals.repository';
import type { HistoryTotals, RoundPage, RoundView } from './round.dto';
import { findFinishes } from './rounds.repository';
import { type RoundRow, unpack } from './stored/stored-round';
import { ViewsService } from './views.service';

/** Up to this many rounds are added up at once, and more wait their turn among the heavy reads. */
const QUICK_TOTALS = 200;

/** A player's own rounds, at all of the operator's tables. */
@Injectable()
export class HistoryService {
  /** A player's long reads wait here first, so that one player cannot fill the operator's queue. */
  private readonly longReads = new KeyedQueue({ maxWaiting: 4, maxWaitMs: 60_000 });
  /** Postgres plans for an average player, and would otherwise read and sort all of a long history. */
  private readonly byIndex: Reader = { rows: (statement) => this.database.rows(statement, PLAY) };

  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly wallets: WalletsService,
    private readonly views: ViewsService,
  ) {}

  async page(caller: SessionCaller, query: HistoryQuery, ctx: RequestContext): Promise<RoundPage> {
    const { operatorId, playerId } = caller;
    const { tableId, from, to, cursor, limit = DEFAULT_LIMIT } = query;
    const filter = { playerId, tableId, from, to };
    const keyset = new Keyset(query, uuid);
    const inTurn = <T>(work: (reader: Reader) => Promise<T>) =>
      this.longReads.run(
        aboutPlayer(caller),
        () => this.heavy.step(ctx, work, 'players'),
        ctx.signal,
      );
    const readPage = () => listRounds(this.byIndex, operatorId, filter, keyset);
    const page = await (limit > DEFAULT_LIMIT ? inTurn(readPage) : readPage());
    const items = await this.buildViews(page.items, caller);
    // Totals read the whole period, which a page does not.
    if (cursor || !(from ?? to)) return { ...page, items };

    const readTotals = (reader: Reader) => sumPlayerTotals(reader, operatorId, filter);
    const isLong = await hasMoreRoundsThan(this.byIndex, operatorId, filter, QUICK_TOTALS);
    const totals = await (isLong ? inTurn(readTotals) : readTotals(this.byIndex));
    const currenciesTooLarge = findTooLarge(totals);
    return {
      ...page,
      items,
      totals: toJsonRows<HistoryTotals>(totals, currenciesTooLarge),
      ...(currenciesTooLarge.length > 0 && { currenciesTooLarge }),
    };
  }

  private async buildViews(rows: RoundRow[], caller: SessionCaller): Promise<RoundView[]> {
    const { operatorId, playerId } = caller;
    const owed = await sumOwedByRound(this.database, operatorId, rows, playerId);
    const balances = new Map<string, VersionedBalances>();
    for (const currency of new Set(rows.map((row) => row.currency)))
      balances.set(currency, await this.wallets.get(balanceQueryFor(caller, currency)));

    const views: RoundView[] = [];
    for (const row of rows) {
      const funds = { ...(balances.get(row.currency) ?? NO_BALANCE), owed: owed.get(row.id) ?? 0 };
      const rules = (await this.views.findConfig(row))?.rules ?? null;
      views.push(this.views.build(unpack(row), rules, playerId, funds));
    }
    return this.markFinishes(operatorId, views);
  }

  /** The events of a finish are timeouts, so only the record of changes says that staff played them. */
  private async markFinishes(operatorId: string, views: RoundView[]): Promise<RoundView[]> {
    const finished = await findFinishes(this.byIndex, operatorId, views);
    return views.map((view) => ({ ...view, finishedFromSeq: finished.get(view.id)?.fromSeq }));
  }
}
