import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { Database, type Reader } from '../platform/database/database';
import { allOf, sql } from '../platform/database/sql';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { uuid } from '../platform/http/kinds';
import { DEFAULT_LIMIT, Keyset, type Page } from '../platform/http/paging';
import type { Repeatable } from '../platform/http/parameters';
import { TableVersionsService } from '../tables/table-versions.service';
import { BALANCE_PATIENCE_SECONDS } from '../wallet/external/wallet-client';
import { Wallets } from '../wallet/wallets';
import type { Outcome } from './play/commands';
import type { HistoryQuery } from './round-request.dto';
import { checkVisible } from './round-view';
import { RoundViews } from './round-views';
import type { RoundView } from './round.dto';
import { RoundReader } from './stored/round-reader';
import { STORED_ROUND, type StoredRound } from './stored/stored-round';

/** Rounds as one player sees them. */
@Injectable()
export class Rounds {
  constructor(
    private readonly database: Database,
    private readonly reader: RoundReader,
    private readonly versions: TableVersionsService,
    private readonly wallets: Wallets,
    private readonly views: RoundViews,
    private readonly heavy: HeavyReads,
  ) {}

  async get(caller: SessionCaller, id: string): Promise<RoundView> {
    const decision = await this.reader.load(caller.operatorId, id, caller.playerId);
    checkVisible(decision.round, caller);
    return (await this.answer(caller, { decision })).body;
  }

  async history(
    { operatorId, playerId }: SessionCaller,
    query: HistoryQuery,
    asker: Asker,
  ): Promise<Page<RoundView>> {
    const keyset = new Keyset(query, uuid);
    const read = (reader: Reader) =>
      reader.rows(sql<StoredRound>`
      SELECT ${STORED_ROUND} FROM round_players mine
      JOIN rounds r ON (r.id, r.operator_id) = (mine.round_id, mine.operator_id)
      WHERE (mine.operator_id, mine.player_id) = (${operatorId}, ${playerId})
        AND ${allOf(query.tableId && sql`r.table_id = ${query.tableId}`)}
      ${keyset.window('mine.listed_at', 'mine.round_id')}`);
    const isLong = (query.limit ?? 0) > DEFAULT_LIMIT;
    const rows = await (isLong ? this.heavy.step(asker, read) : read(this.database));
    const page = keyset.page(rows, (round) => [round.endedAt ?? round.startedAt, round.id]);

    const balances = new Map<string, number | null>();
    const items: RoundView[] = [];
    for (const round of page.items) {
      const { currency } = round;
      if (!balances.has(currency)) {
        balances.set(
          currency,
          (await this.wallets.get({ operatorId, playerId, currency })).balance,
        );
      }
      const { rules } = await this.versions.pinnedBy(round);
      items.push(this.views.of(round, rules, playerId, balances.get(currency) ?? null));
    }
    return { items, nextCursor: page.nextCursor };
  }

  async answer({ playerId }: SessionCaller, outcome: Outcome): Promise<Repeatable<RoundView>> {
    const { round, after, pinned } = outcome.decision;
    const balance = await this.balanceAfter(playerId, outcome);
    return {
      replayed: !after,
      body: this.views.of(after ?? round, pinned.rules, playerId, balance),
    };
  }

  private async balanceAfter(
    playerId: string,
    { decision, writes, debit, credited }: Outcome,
  ): Promise<number | null> {
    const credit = credited?.get(playerId);
    if (credit)
      return Promise.race([credit, sleep(BALANCE_PATIENCE_SECONDS * 1000, null, { ref: false })]);
    if (debit) return debit.balance;

    const own = writes?.postings.filter((posting) => posting.playerId === playerId) ?? [];
    const builtIn = own.reduce((sum, { amount }) => sum + amount, decision.balance);
    const { operatorId, currency, walletId } = decision.round;
    return this.wallets.balance({ operatorId, playerId, currency }, walletId, builtIn);
  }
}
