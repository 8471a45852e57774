import { PLAY_MONEY } from '../infra/common';
import { allOf, NOW, only, type Reader, type Sql, sql, type Transaction } from '../infra/db';
import { mapPage, NumberKeyset, type Page, toDto } from '../infra/http';
import type { WalletSnapshot } from './balance-version';
import { storedPlainIdOf } from './plain-id';
import { type WalletSearch, WalletSummary } from './wallet.dto';
import { Wallet, type WalletKey } from './wallet.entity';

/** A column of a wallet as part of a larger query. The player and currency may be values or SQL. */
export const walletColumn = (
  column: Sql,
  operatorId: string,
  playerId: unknown,
  currency: unknown,
): Sql =>
  sql`(SELECT ${column} FROM wallets w
       WHERE w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (${playerId}, ${currency}))`;

/** Joins a player's wallet as `w`. The player and currency may each be a value or SQL. */
export const joinWallet = (operatorId: string, playerId: unknown, currency: unknown): Sql => sql`
  LEFT JOIN LATERAL (
    SELECT * FROM wallets WHERE operator_id = ${operatorId} AND (player_id, currency) = (${playerId}, ${currency}) LIMIT 1) w ON true`;

/** The columns of a `WalletSnapshot` of the wallet `w`. */
export const WALLET_SNAPSHOT = sql`w.balance, w.entries, w.posted_at, ${NOW} AS now`;

export const keyOfWallet = ({ operatorId, playerId, currency }: WalletKey): Sql =>
  walletColumn(sql`key`, operatorId, playerId, currency);

/** The id of the wallet that new rounds use, or null for the built-in wallet. The currency may be a value or SQL. */
export const walletInUse = (operatorId: string, currency: unknown): Sql =>
  sql`(SELECT c.id FROM operator_wallets c
       WHERE c.operator_id = ${operatorId} AND c.connected AND ${currency} <> ${PLAY_MONEY})`;

/** The `WalletAddress` of an operator's wallet, as a column of a larger query. */
export const walletAddress = (operatorId: string, walletId: Sql): Sql =>
  sql`(SELECT json_build_object('url', c.url, 'encryptedSecret', encode(c.encrypted_secret, 'hex')) FROM operator_wallets c
       WHERE ${walletId} IS NOT NULL AND c.operator_id = ${operatorId} AND c.id = ${walletId})`;

/** Creates the wallet if this is its first use. */
export async function openWallet(
  tx: Transaction,
  { operatorId, playerId, currency }: WalletKey,
): Promise<void> {
  await tx.insertIfNew(Wallet, {
    operatorId,
    playerId,
    currency,
    plainId: storedPlainIdOf(playerId),
  });
}

/** The built-in wallet's totals, which are 0 before its first use, and the `walletInUse`. */
export async function getWalletTotals(from: Reader, { operatorId, playerId, currency }: WalletKey) {
  const rows = await from.rows(sql<WalletSnapshot & { inPlay: number; walletId: string | null }>`
    SELECT ${WALLET_SNAPSHOT}, coalesce(w.in_play, 0) AS in_play, ${walletInUse(operatorId, currency)} AS wallet_id
    FROM (SELECT) nothing ${joinWallet(operatorId, playerId, currency)}`);
  return only(rows);
}

export async function listWallets(
  from: Reader,
  operatorId: string,
  query: WalletSearch,
): Promise<Page<WalletSummary>> {
  const { playerId, currency, minBalance = 0 } = query;
  const keyset = new NumberKeyset(query);
  const matches = allOf(
    playerId && sql`player_id = ${playerId}`,
    currency && sql`currency = ${currency}`,
  );
  const rows = await from.rows(sql<Wallet & WalletSummary>`
    SELECT *, posted_at AS last_entry_at, ${walletInUse(operatorId, sql`w.currency`)} IS NOT NULL AS external
    FROM wallets w WHERE operator_id = ${operatorId} AND ${matches} AND balance >= ${minBalance} ${keyset.window('key')}`);
  const page = keyset.pageBy(rows, ({ key }) => key);
  return mapPage(page, (row) => toDto(WalletSummary, row));
}

export async function lockWallet(
  tx: Reader,
  { operatorId, playerId, currency }: WalletKey,
): Promise<Wallet> {
  const rows = await tx.rows(sql<Wallet>`
    SELECT * FROM wallets WHERE operator_id = ${operatorId} AND (player_id, currency) = (${playerId}, ${currency})
    FOR NO KEY UPDATE`);
  return only(rows);
}

/** No entry can be posted for the player until the transaction ends. */
export async function lockPlayerWallets(
  tx: Reader,
  operatorId: string,
  playerId: string,
): Promise<void> {
  await tx.rows(sql`
    SELECT FROM wallets WHERE operator_id = ${operatorId} AND player_id = ${playerId}
    ORDER BY currency FOR NO KEY UPDATE`);
}
