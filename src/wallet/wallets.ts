import { Injectable } from '@nestjs/common';
import { Database, only } from '../platform/database/database';
import { type Sql, sql, verbatim } from '../platform/database/sql';
import { integer } from '../platform/http/kinds';
import { Keyset, mapPage, type Page, type PageQuery } from '../platform/http/paging';
import { PLAY_MONEY } from '../platform/money';
import { connectedWallet } from './external/connections';
import { WalletClient } from './external/wallet-client';
import type { LedgerEntry } from './ledger-entry.entity';
import { type Entry, viewOfEntry, type WalletView } from './wallet.dto';
import type { WalletKey } from './wallet.entity';

/** A built-in balance as part of a larger query, given the columns that name the wallet. */
export const builtInBalance = (operatorId: string, playerId: string, currency: string): Sql =>
  sql`coalesce((SELECT balance FROM wallets w WHERE (w.operator_id, w.player_id, w.currency)
                = (${verbatim(`${operatorId}, ${playerId}, ${currency}`)})), 0)`;

@Injectable()
export class Wallets {
  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
  ) {}

  /** From the wallet that the operator uses now. */
  async get(key: WalletKey): Promise<WalletView> {
    const { operatorId, playerId, currency } = key;
    const { balance, inPlay, walletId } = only(
      await this.database.rows(sql<{ balance: number; inPlay: number; walletId: string | null }>`
        SELECT coalesce(balance, 0) AS balance, coalesce(in_play, 0) AS in_play,
               ${connectedWallet('asked.operator_id', 'asked.currency')} AS wallet_id
        FROM (VALUES (${operatorId}, ${playerId}, ${currency})) asked (operator_id, player_id, currency)
        LEFT JOIN wallets USING (operator_id, player_id, currency)`),
    );
    return { playerId, currency, balance: await this.balance(key, walletId, balance), inPlay };
  }

  /** The built-in balance that was already read, unless the money is in an operator's wallet. */
  async balance(key: WalletKey, walletId: string | null, builtIn: number): Promise<number | null> {
    return walletId ? this.client.balance(walletId, key) : builtIn;
  }

  /** The real money in built-in wallets, which an operator's own wallet would put out of sight. */
  realBalances(operatorId: string) {
    return this.database.maintenance((tx) =>
      tx.rows(sql<{ currency: string; players: number; total: string }>`
        SELECT currency, count(*) AS players, sum(balance)::text AS total FROM wallets
        WHERE operator_id = ${operatorId} AND balance > 0 AND currency <> ${PLAY_MONEY} GROUP BY 1 ORDER BY 1`),
    );
  }

  async statement(key: WalletKey, query: PageQuery): Promise<Page<Entry>> {
    const keyset = new Keyset(query, integer(1, Number.MAX_SAFE_INTEGER));
    const rows = await this.database.rows(sql<LedgerEntry>`
      SELECT * FROM ledger_entries
      WHERE (operator_id, player_id, currency) = (${key.operatorId}, ${key.playerId}, ${key.currency})
      ${keyset.window('at', 'number')}`);
    return mapPage(
      keyset.page(rows, (entry) => [entry.at, entry.number]),
      viewOfEntry,
    );
  }
}
