import { Injectable } from '@nestjs/common';
import { MoreThan, Not } from 'typeorm';
import { PLAY_MONEY } from '../infra/common';
import { allOf, type Reader, type Sql, sql, type Transaction } from '../infra/db';
import { mapPage, NumberKeyset, type Page } from '../infra/http';
import { walletInUse } from './external/connections.repository';
import { storedPlainIdOf } from './plain-id';
import type { WalletSearch, WalletSummary } from './wallet.dto';
import { Wallet, type WalletKey } from './wallet.entity';

/** A column of a wallet as part of a larger query. The player and currency may be values or SQL. */
export const ofWallet = (
  column: Sql,
  operatorId: string,
  playerId: unknown,
  currency: unknown,
): Sql =>
  sql`(SELECT ${column} FROM wallets w
       WHERE w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (${playerId}, ${currency}))`;

export const keyOfWallet = ({ operatorId, playerId, currency }: WalletKey): Sql =>
  ofWallet(sql`key`, operatorId, playerId, currency);

/** TypeORM would take any other field of `key` for a condition. */
const justKey = ({ operatorId, playerId, currency }: WalletKey) => ({
  operatorId,
  playerId,
  currency,
});

@Injectable()
export class WalletsRepository {
  /** A wallet exists from first use. */
  async open(tx: Transaction, key: WalletKey): Promise<void> {
    await tx.insertIfNew(Wallet, { ...justKey(key), plainId: storedPlainIdOf(key.playerId) });
  }

  find(tx: Transaction, key: WalletKey): Promise<Wallet | null> {
    return tx.repository(Wallet).findOneBy(justKey(key));
  }

  async page(from: Reader, operatorId: string, query: WalletSearch): Promise<Page<WalletSummary>> {
    const { playerId, currency, minBalance = 0 } = query;
    const keyset = new NumberKeyset(query);
    const matches = allOf(
      playerId && sql`player_id = ${playerId}`,
      currency && sql`currency = ${currency}`,
    );
    const rows = await from.rows(sql<Wallet & { external: boolean }>`
      SELECT *, ${walletInUse(operatorId, sql`w.currency`)} IS NOT NULL AS external FROM wallets w
      WHERE operator_id = ${operatorId} AND ${matches} AND balance >= ${minBalance} ${keyset.window('key')}`);
    return mapPage(
      keyset.pageBy(rows, ({ key }) => key),
      ({ playerId, currency, balance, inPlay, external, postedAt }) => ({
        playerId,
        currency,
        balance,
        inPlay,
        external,
        lastEntryAt: postedAt,
      }),
    );
  }

  lock(tx: Transaction, key: WalletKey): Promise<Wallet> {
    return tx
      .repository(Wallet)
      .findOneOrFail({ where: justKey(key), lock: { mode: 'for_no_key_update' } });
  }

  /** Holds up every entry of the player's until the transaction ends. */
  async lockAllOf(tx: Transaction, operatorId: string, playerId: string): Promise<void> {
    const lock = { mode: 'for_no_key_update' } as const;
    await tx
      .repository(Wallet)
      .find({ where: { operatorId, playerId }, order: { currency: 'ASC' }, lock });
  }

  /** The totals are text, since they may be past 2^53. */
  realBalances(tx: Transaction, operatorId: string) {
    return tx
      .repository(Wallet)
      .createQueryBuilder('w')
      .select(['w.currency AS currency', 'count(*) AS players', 'sum(w.balance) AS total'])
      .where({ operatorId, balance: MoreThan(0), currency: Not(PLAY_MONEY) })
      .groupBy('w.currency')
      .orderBy('w.currency')
      .getRawMany<{ currency: string; players: number; total: string }>();
  }
}
