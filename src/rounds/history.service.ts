import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { Database, type Reader } from '../platform/database/database';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { uuid } from '../platform/http/kinds';
import { DEFAULT_LIMIT, Keyset } from '../platform/http/paging';
import { WalletCallsRepository } from '../wallet/external/wallet-calls.repository';
import { enquirerFor, WalletsService } from '../wallet/wallets.service';
import type { HistoryQuery } from './round-request.dto';
import type { RoundPage, RoundView } from './round.dto';
import { RoundsRepository } from './rounds.repository';
import { type RoundRow, unpack } from './stored/stored-round';
import { ViewsService } from './views.service';

/** Up to this many rounds are added up at once, and more wait their turn among the heavy reads. */
const QUICK_TOTALS = 2000;

/** A player's own rounds, at all of the operator's tables. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly rounds: RoundsRepository,
    private readonly calls: WalletCallsRepository,
    private readonly wallets: WalletsService,
    private readonly views: ViewsService,
  ) {}

  async page(caller: SessionCaller, query: HistoryQuery, asker: Asker): Promise<RoundPage> {
    const { operatorId, playerId } = caller;
    const { tableId, from, to, cursor, limit = DEFAULT_LIMIT } = query;
    const filter = { playerId, tableId, from, to };
    const keyset = new Keyset(query, uuid);
    const read = <T>(isLong: boolean, work: (reader: Reader) => Promise<T>) =>
      isLong ? this.heavy.step(asker, work, 'players') : work(this.database);
    const page = await read(limit > DEFAULT_LIMIT, (reader) =>
      this.rounds.page(reader, operatorId, filter, keyset),
    );
    const items = await this.viewsOf(page.items, caller);
    // Totals read the whole period, which a page does not.
    if (cursor || !(from ?? to)) return { ...page, items };
    const isLong = await this.rounds.hasMoreThan(this.database, operatorId, filter, QUICK_TOTALS);
    return {
      ...page,
      items,
      totals: await read(isLong, (reader) => this.rounds.totals(reader, operatorId, filter)),
    };
  }

  private async viewsOf(rows: RoundRow[], caller: SessionCaller): Promise<RoundView[]> {
    const { operatorId, playerId } = caller;
    const outside = rows.flatMap(({ id, walletId }) => (walletId ? id : []));
    const owed =
      outside.length > 0
        ? await this.calls.owedByRound(this.database, operatorId, playerId, outside)
        : null;
    const balances = new Map<string, number | null>();
    for (const currency of new Set(rows.map((row) => row.currency)))
      balances.set(currency, (await this.wallets.get(enquirerFor(caller, currency))).balance);

    const views: RoundView[] = [];
    for (const row of rows) {
      const funds = { balance: balances.get(row.currency) ?? null, owed: owed?.get(row.id) ?? 0 };
      const rules = (await this.views.pinnedBy(row))?.rules ?? null;
      views.push(this.views.of(unpack(row), rules, playerId, funds));
    }
    return views;
  }
}
