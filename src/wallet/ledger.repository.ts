import type { Time } from '../infra/common';
import { ago, only, type Reader, RowSet, type Sql, sql } from '../infra/db';
import type { Keyset } from '../infra/http';
import { keyNameOf } from '../operators';
import type { LedgerEntry } from './ledger-entry.entity';
import type { Posting } from './postings';
import type { Wallet, WalletKey } from './wallet.entity';
import { keyOfWallet } from './wallets.repository';

const POSTINGS = new RowSet<Omit<Posting, 'operatorId'>>({
  id: 'uuid',
  playerId: 'text',
  currency: 'text',
  at: 'timestamptz',
  roundId: 'uuid',
  kind: 'text',
  amount: 'bigint',
  inPlay: 'bigint',
  house: 'bigint',
  cashier: 'bigint',
  external: 'boolean',
  externalBalance: 'bigint',
  keyHash: 'hex',
  requestHash: 'hex',
});

/**
 * The one statement that moves money. Balances move by difference under the row's lock, so a
 * payout never conflicts with what its player does elsewhere. The join is LEFT so that a missing
 * wallet fails the statement instead of dropping the entry.
 */
export const post = (operatorId: string, postings: readonly Posting[]): Sql => sql`
  WITH posting AS (
    SELECT *, CASE WHEN external THEN 0 ELSE amount END AS held FROM ${POSTINGS.numbered(postings)} p
  ), opening AS (
    UPDATE wallets w
    SET balance = w.balance + t.held, in_play = w.in_play + t.in_play,
        entries = w.entries + t.entries, posted_at = greatest(w.posted_at, t.at)
    FROM (SELECT player_id, currency, count(*) AS entries, max(at) AS at,
                 sum(held)::bigint AS held, sum(in_play)::bigint AS in_play
          FROM posting GROUP BY 1, 2 ORDER BY 1, 2) t
    WHERE w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (t.player_id, t.currency)
    RETURNING w.key, t.player_id, t.currency, w.posted_at, w.entries - t.entries AS entries,
              w.balance - t.held AS balance, w.in_play - t.in_play AS in_play
  )
  INSERT INTO ledger (
    operator_id, wallet_key, id, round_id, kind, amount, in_play, house, cashier, external,
    external_balance, key_hash, request_hash, at, number, balance_after, in_play_after)
  SELECT ${operatorId}, o.key, id, round_id, kind, amount, p.in_play, house, cashier,
         external, external_balance, key_hash, request_hash, o.posted_at,
         o.entries + row_number() OVER so_far,
         o.balance + sum(held) OVER so_far,
         o.in_play + sum(p.in_play) OVER so_far
  FROM posting p LEFT JOIN opening o USING (player_id, currency)
  WINDOW so_far AS (PARTITION BY o.key ORDER BY ordinal)`;

/**
 * A command's write must begin within this time of reading the clock, and a transaction times out within
 * this time too. So no entry can arrive late, and the sums of a past period are final.
 */
export const MAX_COMMIT_SECONDS = 10;

/** Fails as a conflict if a command read the clock too long ago, so that the command starts again. */
export const requireTimely = (_operatorId: string, times: readonly Time[]): Sql =>
  sql`SELECT require_unchanged(${times.toSorted()[0]} > ${ago(MAX_COMMIT_SECONDS)})`;

/** A wallet's entries in a round. "+ 0" keeps Postgres from reading the wallet's whole history to find them. */
const entriesIn = (operatorId: string, roundId: Sql, walletKey: Sql) =>
  sql`ledger WHERE operator_id = ${operatorId} AND round_id = ${roundId} AND wallet_key + 0 = ${walletKey}`;

/** What a wallet has in a round. */
export const inPlayOf = (operatorId: string, roundId: Sql, walletKey: Sql): Sql =>
  sql`(SELECT coalesce(sum(in_play), 0) FROM ${entriesIn(operatorId, roundId, walletKey)})`;

export const countEntries = (operatorId: string, roundId: Sql, walletKey: Sql): Sql =>
  sql`(SELECT count(*) FROM ${entriesIn(operatorId, roundId, walletKey)})`;

/** An operator's `LedgerEntry` rows, as a subquery. */
export const entriesOf = (operatorId: string): Sql => sql`(
  SELECT e.*, w.player_id, w.currency, n.key_id, ${keyNameOf(operatorId, sql`n.key_id`)} AS key_name, n.reference, n.reason
  FROM ledger e
  LEFT JOIN transfer_notes n ON n.operator_id = ${operatorId} AND n.id = e.id
  LEFT JOIN wallets w ON w.operator_id = ${operatorId} AND w.key = e.wallet_key
  WHERE e.operator_id = ${operatorId})`;

/** An entry with the running totals of the wallet's previous entry. */
export type ChainedEntry = LedgerEntry & {
  atBefore: LedgerEntry['at'] | null;
  numberBefore: number;
  balanceBefore: number;
  inPlayBefore: number;
};

export async function postEntry(tx: Reader, posting: Posting): Promise<void> {
  await tx.rows(post(posting.operatorId, [posting]));
}

export function findEntriesOfWallet(
  from: Reader,
  wallet: WalletKey,
  keyset: Keyset,
): Promise<LedgerEntry[]> {
  return from.rows(sql<LedgerEntry>`
    SELECT * FROM ${entriesOf(wallet.operatorId)} e WHERE wallet_key = ${keyOfWallet(wallet)}
    ${keyset.window('at', 'number')}`);
}

/** Stakes in open rounds that came from an operator's own wallet. No entry counts from before the wallet last had nothing in play. */
export async function sumExternalInPlay(
  from: Reader,
  { operatorId, key }: Wallet,
): Promise<number> {
  const ofWallet = sql`ledger WHERE operator_id = ${operatorId} AND wallet_key = ${key}`;
  const read = await from.rows(sql<{ inPlay: number }>`
    SELECT coalesce(sum(in_play), 0)::bigint AS in_play
    FROM (SELECT coalesce(max(at), '-infinity') AS at, coalesce(max(number), 0) AS number
          FROM (SELECT at, number FROM ${ofWallet} AND in_play_after = 0 ORDER BY at DESC, number DESC LIMIT 1) last) idle,
    LATERAL (SELECT in_play FROM ${ofWallet} AND at >= idle.at AND number > idle.number AND external OFFSET 0) since`);
  return only(read).inPlay;
}

/** Oldest first. */
export function findEntriesOfRound(
  from: Reader,
  operatorId: string,
  roundId: string,
): Promise<ChainedEntry[]> {
  return from.rows(sql<ChainedEntry>`
    SELECT e.*, p.at AS at_before, coalesce(p.number, 0) AS number_before,
           coalesce(p.balance_after, 0) AS balance_before, coalesce(p.in_play_after, 0) AS in_play_before
    FROM ${entriesOf(operatorId)} e LEFT JOIN LATERAL (
      SELECT * FROM ledger WHERE operator_id = ${operatorId} AND wallet_key = e.wallet_key
        AND (at, number) < (e.at, e.number) ORDER BY at DESC, number DESC LIMIT 1) p ON true
    WHERE e.round_id = ${roundId} ORDER BY e.at, e.player_id, e.number`);
}
