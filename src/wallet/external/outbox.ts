import type { Keyring } from '../../infra/crypto';
import { changingExactly, RowSet, type Sql, sql } from '../../infra/db';
import { inPlayOf } from '../ledger.repository';
import { walletColumn } from '../wallets.repository';
import type { WalletAddress } from './operator-wallet.entity';
import { type DebitCall, type MovementCall, rollbackOf, TIMEOUT_SECONDS } from './protocol';
import { CALL_MAC, type WalletCall } from './wallet-call.entity';

export interface OutboxMessage<Call extends MovementCall = MovementCall> {
  operatorId: string;
  walletId: string;
  call: Call;
  mac: string;
  /** The command that made the call has just read this. Otherwise it is read when the call is sent. */
  address?: WalletAddress;
  /** The call is kept for review, and is not sent. */
  held?: boolean;
  /** The server that stores the call sends it at once, so the row already counts that attempt. */
  isClaimed?: boolean;
  /** The wallet's own id for the call, which comes with its answer. */
  walletTransactionId?: string;
}

export interface Debit extends OutboxMessage<DebitCall> {
  /** What the player had in the round when this stake was decided. */
  staked: number;
}

/** How long a call belongs to the server that sends it. After that, any other may take over. */
export const LEASE_SECONDS = TIMEOUT_SECONDS + 2;
export const LEASE = sql`now() + ${LEASE_SECONDS} * interval '1 second'`;

/** An unclaimed call is due a moment later, so that the server that stored it can send it first. */
const SOON = sql`now() + interval '1 second'`;

const PENDING_DEBITS = sql`wallet_calls WHERE status = 'pending' AND type = 'debit'`;

const CALLS = new RowSet<
  Pick<WalletCall, 'walletId' | 'call' | 'mac' | 'status' | 'attempts'> & { staked: number | null }
>({
  walletId: 'uuid',
  call: 'json',
  mac: 'hex',
  status: 'text',
  attempts: 'int',
  staked: 'bigint',
});

/** A WHERE clause on the row `message` may follow. */
function insertCalls(
  operatorId: string,
  messages: readonly (OutboxMessage & { staked?: number })[],
  dueAt = SOON,
): Sql {
  const rows = messages.map(({ walletId, call, mac, held, isClaimed, staked = null }) => ({
    walletId,
    call,
    mac,
    status: held ? ('held' as const) : ('pending' as const),
    attempts: isClaimed ? 1 : 0,
    staked,
  }));
  return sql`
    INSERT INTO wallet_calls (operator_id, id, wallet_id, round_id, player_id, type, call, mac, status, attempts, created_at, due_at)
    SELECT ${operatorId}, "transactionId", wallet_id, "roundId", "playerId", type, call, mac, status, attempts, now(),
           CASE WHEN attempts > 0 OR type = 'debit' THEN ${LEASE} ELSE ${dueAt} END
    FROM (SELECT * FROM ${CALLS.select(rows)} given,
          json_to_record(call) AS fields ("transactionId" uuid, "roundId" uuid, "playerId" text, type text, currency text)) message`;
}

/**
 * Returns the `ordinal` of each stored debit. A debit is skipped if the player has another debit in the
 * round that is pending, or that became a stake after this one was decided. One statement checks both,
 * so a repeated request never reaches the wallet twice.
 */
export function insertDebits(operatorId: string, debits: readonly Debit[]): Sql {
  const ids = debits.map(({ call }) => call.transactionId);
  const [roundId, playerId] = [sql`message."roundId"`, sql`message."playerId"`];
  const walletKey = walletColumn(sql`key`, operatorId, playerId, sql`message.currency`);
  return sql`
    WITH written AS (${insertCalls(operatorId, debits)}
    WHERE (SELECT true FROM ${PENDING_DEBITS} AND operator_id = ${operatorId}
           AND (round_id, player_id) = (${roundId}, ${playerId}) LIMIT 1) IS NULL
      AND ${inPlayOf(operatorId, roundId, walletKey)} = message.staked
    ON CONFLICT DO NOTHING RETURNING id)
    SELECT array_position(${ids}::uuid[], id) - 1 AS ordinal FROM written`;
}

export const queueCredits: (operatorId: string, credits: readonly OutboxMessage[]) => Sql =
  insertCalls;

/** A debit, with what is known of the wallet's answer. */
export type DebitAnswer = Pick<WalletCall, 'id' | 'walletTransactionId' | 'balanceAfter'>;

const ANSWERS = new RowSet<DebitAnswer>({
  id: 'uuid',
  walletTransactionId: 'text',
  balanceAfter: 'bigint',
});

export const answerTo = (
  debit: OutboxMessage<DebitCall>,
  balanceAfter: number | null = null,
): DebitAnswer => ({
  id: debit.call.transactionId,
  walletTransactionId: debit.walletTransactionId ?? null,
  balanceAfter,
});

/**
 * A debit leaves `pending` only once, so it is applied, refused or rolled back, and never two of these.
 * "|| ''" keeps Postgres from the indexes of pending calls, which are mostly dead entries.
 */
const endDebits = (
  operatorId: string,
  debits: readonly DebitAnswer[],
  status: string,
  cause: string | null,
) => sql`
  UPDATE wallet_calls c SET status = ${status}, last_error = ${cause},
    wallet_transaction_id = a.wallet_transaction_id, balance_after = a.balance_after
  FROM ${ANSWERS.select(debits)} a
  WHERE operator_id = ${operatorId} AND c.id = ANY(${debits.map(({ id }) => id)}) AND c.id = a.id AND status || '' = 'pending'`;

export const applyDebits = (operatorId: string, debits: readonly DebitAnswer[]): Sql =>
  changingExactly(debits.length, endDebits(operatorId, debits, 'applied', null));

export const refuseDebit = (debit: Debit, code: string): Sql =>
  endDebits(debit.operatorId, [answerTo(debit)], 'refused', code);

/** Does nothing, and returns no row, if the debit is no longer pending. */
export function rollBackDebit(
  debit: OutboxMessage<DebitCall>,
  cause: string,
  keyring: Keyring,
  waitSeconds = 1,
): Sql<{ id: string }> {
  const { operatorId } = debit;
  const unsigned = { ...debit, call: rollbackOf(debit.call) };
  // A forged debit's rollback keeps the bad MAC, and so shows among the stuck calls.
  const rollback = keyring.isAuthentic(CALL_MAC, debit)
    ? keyring.signed(CALL_MAC, unsigned)
    : unsigned;
  return sql`
    WITH undone AS (${endDebits(operatorId, [answerTo(debit)], 'rolled_back', cause)} RETURNING 1)
    ${insertCalls(operatorId, [rollback], sql`now() + ${waitSeconds} * interval '1 second'`)} WHERE EXISTS (SELECT FROM undone) RETURNING id`;
}

export const pendingDebitsOf = (operatorId: string) => sql<OutboxMessage<DebitCall>>`
  SELECT operator_id, wallet_id, call, mac FROM ${PENDING_DEBITS} AND operator_id = ${operatorId}`;

/** A debit that cannot be rolled back shows as stuck. */
export const markDebitStuck = ({ operatorId, call }: OutboxMessage<DebitCall>): Sql => sql`
  UPDATE wallet_calls SET last_error = 'it could not be rolled back'
  WHERE operator_id = ${operatorId} AND id = ${call.transactionId} AND status = 'pending'`;
