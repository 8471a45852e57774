import type { Keyring } from '../../infra/crypto';
import { BEGAN, changingExactly, RowSet, type Sql, sql } from '../../infra/db';
import { LEASE } from '../../infra/http';
import { countEntries } from '../ledger.repository';
import { walletColumn } from '../wallets.repository';
import type { WalletAddress } from './operator-wallet.entity';
import { type Acceptance, type DebitCall, type MovementCall, rollbackOf } from './protocol';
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
}

export interface Debit extends OutboxMessage<DebitCall> {
  /** How many stakes the player had made in the round when this stake was decided. */
  earlierStakes: number;
}

/** An unclaimed call is due a moment later, so that the server that stored it can send it first. */
const SOON = sql`now() + interval '1 second'`;

const PENDING_DEBITS = sql`wallet_calls WHERE status = 'pending' AND type = 'debit'`;

const CALLS = new RowSet<
  Pick<WalletCall, 'walletId' | 'call' | 'mac' | 'status' | 'attempts'> & {
    earlierStakes: number | null;
  }
>({
  walletId: 'uuid',
  call: 'json',
  mac: 'hex',
  status: 'text',
  attempts: 'int',
  earlierStakes: 'int',
});

/** A WHERE clause on the row `message` may follow. */
function insertCalls(
  operatorId: string,
  messages: readonly (OutboxMessage & { earlierStakes?: number })[],
  dueAt = SOON,
): Sql {
  const rows = messages.map(({ walletId, call, mac, held, isClaimed, earlierStakes = null }) => ({
    walletId,
    call,
    mac,
    status: held ? ('held' as const) : ('pending' as const),
    attempts: isClaimed ? 1 : 0,
    earlierStakes,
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
 * so a repeated request never reaches the wallet twice. Stakes are counted and not summed, because a free chip stakes 0.
 */
export function insertDebits(operatorId: string, debits: readonly Debit[]): Sql {
  const ids = debits.map(({ call }) => call.transactionId);
  const [roundId, playerId] = [sql`message."roundId"`, sql`message."playerId"`];
  const walletKey = walletColumn(sql`key`, operatorId, playerId, sql`message.currency`);
  return sql`
    WITH written AS (${insertCalls(operatorId, debits)}
    WHERE (SELECT true FROM ${PENDING_DEBITS} AND operator_id = ${operatorId}
           AND (round_id, player_id) = (${roundId}, ${playerId}) LIMIT 1) IS NULL
      AND ${countEntries(operatorId, roundId, walletKey)} = message.earlier_stakes
    ON CONFLICT DO NOTHING RETURNING id)
    SELECT array_position(${ids}::uuid[], id) - 1 AS ordinal FROM written`;
}

export const queueCredits: (operatorId: string, credits: readonly OutboxMessage[]) => Sql =
  insertCalls;

/** The part of a wallet's answer that is kept with the call. */
export type StoredAnswer = Partial<Pick<Acceptance, keyof typeof ANSWER_COLUMNS>>;

export const ANSWER_COLUMNS = {
  walletTransactionId: 'text',
  balance: 'bigint',
  bonusBalance: 'bigint',
  bonusAmount: 'bigint',
} as const;

/** A debit, with what is known of the wallet's answer. */
export type DebitAnswer = StoredAnswer & { id: string };

const ANSWERS = new RowSet<DebitAnswer>({ id: 'uuid', ...ANSWER_COLUMNS });

export const answerTo = (
  { call }: OutboxMessage<DebitCall>,
  answer: StoredAnswer = {},
): DebitAnswer => ({
  ...answer,
  id: call.transactionId,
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
  UPDATE wallet_calls c SET status = ${status}, last_error = ${cause}, delivered_at = ${status === 'applied' ? BEGAN : sql`NULL`},
    wallet_transaction_id = a.wallet_transaction_id, balance_after = a.balance,
    bonus_balance_after = a.bonus_balance, bonus_amount = a.bonus_amount
  FROM ${ANSWERS.select(debits)} a
  WHERE operator_id = ${operatorId} AND c.id = ANY(${debits.map(({ id }) => id)}) AND c.id = a.id AND status || '' = 'pending'`;

export const applyDebits = (operatorId: string, debits: readonly DebitAnswer[]): Sql =>
  changingExactly(debits.length, endDebits(operatorId, debits, 'applied', null));

export const refuseDebit = (debit: Debit, code: string, walletTransactionId?: string): Sql =>
  endDebits(debit.operatorId, [answerTo(debit, { walletTransactionId })], 'refused', code);

/** Does nothing, and returns no row, if the debit is no longer pending. */
export function rollBackDebit(
  debit: OutboxMessage<DebitCall> & { answer?: Acceptance },
  cause: string,
  keyring: Keyring,
  waitSeconds = 1,
): Sql<{ id: string }> {
  const { operatorId } = debit;
  const walletTransactionId = debit.answer?.walletTransactionId;
  const unsigned = { ...debit, call: rollbackOf(debit.call) };
  // A forged debit's rollback keeps the bad MAC, and so shows among the stuck calls.
  const rollback = keyring.isAuthentic(CALL_MAC, debit)
    ? keyring.signed(CALL_MAC, unsigned)
    : unsigned;
  return sql`
    WITH undone AS (${endDebits(operatorId, [answerTo(debit, { walletTransactionId })], 'rolled_back', cause)} RETURNING 1)
    ${insertCalls(operatorId, [rollback], sql`now() + ${waitSeconds} * interval '1 second'`)} WHERE EXISTS (SELECT FROM undone) RETURNING id`;
}

export const pendingDebitsOf = (operatorId: string) => sql<OutboxMessage<DebitCall>>`
  SELECT operator_id, wallet_id, call, mac FROM ${PENDING_DEBITS} AND operator_id = ${operatorId}`;

/** A debit that cannot be rolled back shows as stuck. */
export const markDebitStuck = ({ operatorId, call }: OutboxMessage<DebitCall>): Sql => sql`
  UPDATE wallet_calls SET last_error = 'it could not be rolled back'
  WHERE operator_id = ${operatorId} AND id = ${call.transactionId} AND status = 'pending'`;

/** A debit that became a stake. */
export type AppliedDebit = Pick<WalletCall, 'id' | 'playerId' | 'bonusAmount'>;

/** The `AppliedDebit`s of a round as JSON, oldest first. They are found by the ledger, because a round can have any number of refused debits. */
export const appliedDebits = (operatorId: string, roundId: Sql): Sql => sql`(
  SELECT json_agg(json_build_object('id', e.id, 'playerId', c.player_id, 'bonusAmount', c.bonus_amount) ORDER BY e.number)
  FROM ledger e, LATERAL (
    SELECT player_id, bonus_amount FROM wallet_calls WHERE operator_id = ${operatorId} AND id = e.id LIMIT 1) c
  WHERE e.operator_id = ${operatorId} AND e.round_id = ${roundId})`;
