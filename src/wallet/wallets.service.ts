import { Injectable } from '@nestjs/common';
import { PLAY_MONEY } from '../infra/common';
import { Keyring } from '../infra/crypto';
import { Database, MAINTENANCE, sql } from '../infra/db';
import {
  HeavyReads,
  Keyset,
  mapPage,
  type Page,
  type PageQuery,
  type RequestContext,
} from '../infra/http';
import { integer } from '../infra/validation';
import { CurrenciesService, type SessionCaller } from '../operators';
import { BalancesService } from './external/balances.service';
import { operatorProvider } from './external/operator-provider';
import type { WalletAddress } from './external/operator-wallet.entity';
import type { BalanceQuery } from './external/wallet-client';
import { findEntriesOfWallet } from './ledger.repository';
import { checkPlayerId } from './player-ids';
import { BUILT_IN, type WalletProvider } from './wallet-provider';
import {
  type Entry,
  viewOfEntry,
  type WalletSearch,
  type WalletSummary,
  type WalletView,
} from './wallet.dto';
import type { WalletKey } from './wallet.entity';
import { getWalletTotals, listWallets } from './wallets.repository';

/** A wallet may find the account by the session, so the session is sent only for its own currency. */
export const balanceQueryFor = (caller: SessionCaller, currency: string): BalanceQuery =>
  currency === caller.currency
    ? caller
    : { operatorId: caller.operatorId, playerId: caller.playerId, currency };

@Injectable()
export class WalletsService {
  constructor(
    private readonly database: Database,
    private readonly balances: BalancesService,
    private readonly keyring: Keyring,
    private readonly currencies: CurrenciesService,
    private readonly heavy: HeavyReads,
  ) {}

  /** The one place that tells the two kinds of wallet apart. */
  getProvider(walletId: string | null, address?: WalletAddress | null): WalletProvider {
    return walletId
      ? operatorProvider(walletId, this.balances, this.keyring, address ?? undefined)
      : BUILT_IN;
  }

  /** Like `get`, but first checks a player and currency that came from a request. */
  async find(key: WalletKey): Promise<WalletView> {
    await this.checkNames(key);
    return this.get(key);
  }

  async get(key: BalanceQuery): Promise<WalletView> {
    const { playerId, currency } = key;
    const { inPlay, walletId, ...wallet } = await getWalletTotals(this.database, key);
    const balances = await this.getProvider(walletId).balance(key, wallet);
    return { playerId, currency, ...balances, inPlay };
  }

  async list(ctx: RequestContext, query: WalletSearch): Promise<Page<WalletSummary>> {
    await this.currencies.check(ctx.operatorId, query.currency);
    return this.heavy.step(ctx, (reader) => listWallets(reader, ctx.operatorId, query));
  }

  /** The real money in built-in wallets, which an operator's own wallet would hide. A total is text, since it may pass 2^53. */
  realBalances(operatorId: string) {
    const select = sql<{ currency: string; players: number; total: string }>`
      SELECT currency, count(*) AS players, sum(balance) AS total FROM wallets
      WHERE operator_id = ${operatorId} AND balance > 0 AND currency <> ${PLAY_MONEY} GROUP BY 1 ORDER BY 1`;
    return this.database.rows(select, MAINTENANCE);
  }

  async listEntries(key: WalletKey, query: PageQuery): Promise<Page<Entry>> {
    await this.checkNames(key);
    const keyset = new Keyset(query, integer(1, Number.MAX_SAFE_INTEGER));
    const rows = await findEntriesOfWallet(this.database, key, keyset);
    const page = keyset.page(rows, (entry) => [entry.at, entry.number]);
    return mapPage(page, viewOfEntry);
  }

  private async checkNames({ operatorId, playerId, currency }: WalletKey): Promise<void> {
    await this.currencies.check(operatorId, currency);
    await checkPlayerId(this.database, operatorId, playerId);
  }
}
