import { v7 as uuidv7 } from 'uuid';
import type { Takings } from '../engine/takings';
import { RowSet } from '../platform/database/row-set';
import { type Sql, sql } from '../platform/database/sql';
import { MAX_BALANCE } from '../platform/money';
import { Refusal } from '../platform/refusal';
import type { Time } from '../platform/time';
import type { Keyed } from './idempotency';
import type { ClosingKind, LedgerEntry, StakeKind, TransferKind } from './ledger-entry.entity';
import type { WalletKey } from './wallet.entity';

/** A ledger entry before Postgres has given it its place and running totals. */
export type Posting = Omit<LedgerEntry, 'number' | 'balanceAfter' | 'inPlayAfter'>;

interface Occasion extends WalletKey {
  at: Time;
  roundId: string | null;
  external: boolean;
}

type Legs = Pick<Posting, 'amount' | 'inPlay' | 'house' | 'cashier'>;

const posting = (on: Occasion, kind: Posting['kind'], legs: Legs, key?: Keyed): Posting => ({
  id: uuidv7(),
  operatorId: on.operatorId,
  playerId: on.playerId,
  currency: on.currency,
  at: on.at,
  roundId: on.roundId,
  external: on.external,
  externalBalance: null,
  kind,
  amount: legs.amount,
  inPlay: legs.inPlay,
  house: legs.house,
  cashier: legs.cashier,
  keyHash: key?.keyHash ?? null,
  requestHash: key?.requestHash ?? null,
});

export function transferPosting(on: Occasion, kind: TransferKind, sum: number, key: Keyed) {
  const amount = kind === 'deposit' ? sum : -sum;
  return posting(on, kind, { amount, inPlay: 0, house: 0, cashier: -amount }, key);
}

export const stakePosting = (on: Occasion, kind: StakeKind, stake: number, key?: Keyed) =>
  posting(on, kind, { amount: -stake, inPlay: stake, house: 0, cashier: 0 }, key);

/** Every player of a round gets exactly one, of 0 on a loss, which takes the stakes out of play. */
export const closingPosting = (on: Occasion, kind: ClosingKind, { staked, paid }: Takings) =>
  posting(on, kind, { amount: paid, inPlay: -staked, house: staked - paid, cashier: 0 });

export function checkCovered(balance: number, cost: number): void {
  if (cost <= balance) return;
  throw new Refusal('insufficient_funds', `This needs ${cost}, and the balance is ${balance}.`);
}

/** No payout is ever refused, so it is new bets that keep a balance within exact integers. */
export function checkRoomToWin(balance: number): void {
  if (balance <= MAX_BALANCE) return;
  throw new Refusal(
    'limit_exceeded',
    `The balance is over ${MAX_BALANCE}: withdraw some to bet again.`,
  );
}

export const openWallet = ({ operatorId, playerId, currency }: WalletKey): Sql =>
  sql`INSERT INTO wallets (operator_id, player_id, currency)
      VALUES (${operatorId}, ${playerId}, ${currency}) ON CONFLICT DO NOTHING`;

const POSTINGS = new RowSet<Posting>({
  id: 'uuid',
  operatorId: 'text',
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
export const post = (postings: readonly Posting[]): Sql => sql`
  WITH posting AS (
    SELECT *, CASE WHEN external THEN 0 ELSE amount END AS held FROM ${POSTINGS.numbered(postings)} p
  ), opening AS (
    UPDATE wallets w
    SET balance = w.balance + t.held, in_play = w.in_play + t.in_play,
        entries = w.entries + t.entries, posted_at = greatest(w.posted_at, t.at)
    FROM (SELECT operator_id, player_id, currency, count(*) AS entries, max(at) AS at,
                 sum(held)::bigint AS held, sum(in_play)::bigint AS in_play
          FROM posting GROUP BY 1, 2, 3 ORDER BY 1, 2, 3) t
    WHERE (w.operator_id, w.player_id, w.currency) = (t.operator_id, t.player_id, t.currency)
    RETURNING t.operator_id, t.player_id, t.currency, w.posted_at, w.entries - t.entries AS entries,
              w.balance - t.held AS balance, w.in_play - t.in_play AS in_play
  )
  INSERT INTO ledger_entries (
    operator_id, player_id, currency, id, round_id, kind, amount, in_play, house, cashier, external,
    external_balance, key_hash, request_hash, at, number, balance_after, in_play_after)
  SELECT operator_id, player_id, currency, id, round_id, kind, amount, p.in_play, house, cashier,
         external, external_balance, key_hash, request_hash, o.posted_at,
         o.entries + row_number() OVER so_far,
         o.balance + sum(held) OVER so_far,
         o.in_play + sum(p.in_play) OVER so_far
  FROM posting p LEFT JOIN opening o USING (operator_id, player_id, currency)
  WINDOW so_far AS (PARTITION BY operator_id, player_id, currency ORDER BY ordinal)`;
