import { Injectable } from '@nestjs/common';
import { Keyring } from '../infra/crypto';
import { Database, MAINTENANCE, ORDINARY, type Transaction } from '../infra/db';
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
import { ConnectionsRepository } from './external/connections.repository';
import { operatorProvider } from './external/operator-provider';
import { type BalanceQuery, WalletClient } from './external/wallet-client';
import { LedgerRepository } from './ledger.repository';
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
import { WalletsRepository } from './wallets.repository';

/** A session's context goes with its own currency alone, since a wallet may find the account by it. */
export const balanceQueryFor = (caller: SessionCaller, currency: string): BalanceQuery =>
  currency === caller.currency
    ? caller
    : { operatorId: caller.operatorId, playerId: caller.playerId, currency };

@Injectable()
export class WalletsService {
  constructor(
    private readonly database: Database,
    private readonly wallets: WalletsRepository,
    private readonly ledger: LedgerRepository,
    private readonly connections: ConnectionsRepository,
    private readonly client: WalletClient,
    private readonly keyring: Keyring,
    private readonly currencies: CurrenciesService,
    private readonly heavy: HeavyReads,
  ) {}

  /** The one place that tells the two kinds of wallet apart. */
  getProvider(walletId: string | null): WalletProvider {
    return walletId ? operatorProvider(walletId, this.client, this.keyring) : BUILT_IN;
  }

  /** The one that the operator uses now. */
  async getCurrentProvider(
    tx: Transaction,
    { operatorId, currency }: WalletKey,
  ): Promise<WalletProvider> {
    return this.getProvider(await this.connections.findIdInUse(tx, operatorId, currency));
  }

  /** For a player and currency that a caller has named. */
  async find(key: WalletKey): Promise<WalletView> {
    await this.checkNames(key);
    return this.get(key);
  }

  async get(key: BalanceQuery): Promise<WalletView> {
    const { playerId, currency } = key;
    const [wallet, provider] = await this.database.transaction(
      ORDINARY,
      async (tx) =>
        [await this.wallets.find(tx, key), await this.getCurrentProvider(tx, key)] as const,
    );
    const balance = await provider.balance(key, wallet?.balance ?? 0);
    return { playerId, currency, balance, inPlay: wallet?.inPlay ?? 0 };
  }

  async list(ctx: RequestContext, query: WalletSearch): Promise<Page<WalletSummary>> {
    await this.currencies.check(ctx.operatorId, query.currency);
    return this.heavy.step(ctx, (reader) => this.wallets.page(reader, ctx.operatorId, query));
  }

  /** The real money in built-in wallets, which an operator's own wallet would hide. */
  realBalances(operatorId: string) {
    return this.database.transaction(MAINTENANCE, (tx) =>
      this.wallets.realBalances(tx, operatorId),
    );
  }

  async statement(key: WalletKey, query: PageQuery): Promise<Page<Entry>> {
    await this.checkNames(key);
    const keyset = new Keyset(query, integer(1, Number.MAX_SAFE_INTEGER));
    const rows = await this.ledger.findByWallet(this.database, key, keyset);
    return mapPage(
      keyset.page(rows, (entry) => [entry.at, entry.number]),
      viewOfEntry,
    );
  }

  private async checkNames({ operatorId, playerId, currency }: WalletKey): Promise<void> {
    await this.currencies.check(operatorId, currency);
    await checkPlayerId(this.database, operatorId, playerId);
  }
}
