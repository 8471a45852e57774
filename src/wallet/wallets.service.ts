import { Injectable } from '@nestjs/common';
import { Keyring } from '../infra/crypto';
import { Database, type Transaction } from '../infra/db';
import { type Asker, HeavyReads, Keyset, mapPage, type Page, type PageQuery } from '../infra/http';
import { integer } from '../infra/validation';
import { CurrenciesService, type SessionCaller } from '../operators';
import { ConnectionsRepository } from './external/connections.repository';
import { operatorPurse } from './external/operator-provider';
import { type Enquirer, WalletClient } from './external/wallet-client';
import { LedgerRepository } from './ledger.repository';
import { checkPlayerId } from './player-ids';
import { BUILT_IN, type Purse } from './wallet-provider';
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
export const enquirerFor = (caller: SessionCaller, currency: string): Enquirer =>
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
  purse(walletId: string | null): Purse {
    return walletId ? operatorPurse(walletId, this.client, this.keyring) : BUILT_IN;
  }

  /** The one that the operator uses now. */
  async purseInUse(tx: Transaction, { operatorId, currency }: WalletKey): Promise<Purse> {
    return this.purse(await this.connections.idInUse(tx, operatorId, currency));
  }

  /** For a player and currency that a caller has named. */
  async find(key: WalletKey): Promise<WalletView> {
    await this.checkNames(key);
    return this.get(key);
  }

  async get(key: Enquirer): Promise<WalletView> {
    const { playerId, currency } = key;
    const [wallet, purse] = await this.database.read(
      async (tx) => [await this.wallets.find(tx, key), await this.purseInUse(tx, key)] as const,
    );
    const balance = await purse.balance(key, wallet?.balance ?? 0);
    return { playerId, currency, balance, inPlay: wallet?.inPlay ?? 0 };
  }

  async list(asker: Asker, query: WalletSearch): Promise<Page<WalletSummary>> {
    await this.currencies.check(asker.operatorId, query.currency);
    return this.heavy.step(asker, (reader) => this.wallets.page(reader, asker.operatorId, query));
  }

  /** The real money in built-in wallets, which an operator's own wallet would put out of sight. */
  realBalances(operatorId: string) {
    return this.database.maintenance((tx) => this.wallets.realBalances(tx, operatorId));
  }

  async statement(key: WalletKey, query: PageQuery): Promise<Page<Entry>> {
    await this.checkNames(key);
    const keyset = new Keyset(query, integer(1, Number.MAX_SAFE_INTEGER));
    const rows = await this.ledger.ofWallet(this.database, key, keyset);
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
