import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { Database, type Reader } from '../platform/database/database';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { uuid } from '../platform/http/kinds';
import { DEFAULT_LIMIT, Keyset } from '../platform/http/paging';
import { WalletCallsRepository } from '../wallet/external/wallet-calls.repository';
import { WalletsService } from '../wallet/wallets.service';
import type { HistoryQuery } from './round-request.dto';
import type { RoundPage, RoundView } from './round.dto';
import { RoundsRepository } from './rounds.repository';
import { type RoundRow, unpack } from './stored/stored-round';
import { ViewsService } from './views.service';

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
    // Totals read the whole period, which a page does not.
    const wantsTotals = !cursor && Boolean(from ?? to);
    const read = async (reader: Reader) => ({
      ...(await this.rounds.page(reader, operatorId, filter, keyset)),
      totals: wantsTotals ? await this.rounds.totals(reader, operatorId, filter) : undefined,
    });
    const isHeavy = wantsTotals || limit > DEFAULT_LIMIT;
    const page = await (isHeavy ? this.heavy.step(asker, read, 'players') : read(this.database));
    return { ...page, items: await this.viewsOf(page.items, caller) };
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
      balances.set(currency, (await this.wallets.get({ ...caller, currency })).balance);

    const views: RoundView[] = [];
    for (const row of rows) {
      const funds = { balance: balances.get(row.currency) ?? null, owed: owed?.get(row.id) ?? 0 };
      const rules = (await this.views.pinnedBy(row))?.rules ?? null;
      views.push(this.views.of(unpack(row), rules, playerId, funds));
    }
    return views;
  }
}
