import { RowSet } from '../../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../../platform/database/sql';
import { Keyring } from '../../platform/keyring';
import { keyOfWallet } from '../wallets.repository';
import { type DebitCall, type MovementCall, PATIENCE_SECONDS, rollbackOf } from './protocol';
import { CALL_MAC, WalletCall } from './wallet-call.entity';

export interface Parcel<Call extends MovementCall = MovementCall> {
  operatorId: string;
  walletId: string;
  call: Call;
  mac: string;
  /** Kept for review instead of being sent. */
  held?: boolean;
  /** The wallet's own id for it, once it has answered. */
  walletTransactionId?: string;
}

export interface Debit extends Parcel<DebitCall> {
  /** What the player had in the round when this stake was decided. */
  staked: number;
}

/** How long a call belongs to the server that sends it. After that, any other may take over. */
export const LEASE = sql`clock_timestamp() + ${PATIENCE_SECONDS + 2} * interval '1 second'`;

/** A credit is sent at once by the server that commits it; this is when others may, if it died. */
const SOON = sql`clock_timestamp() + interval '1 second'`;

const CALLS = new RowSet<Pick<WalletCall, 'walletId' | 'call' | 'mac' | 'status'>>({
  walletId: 'uuid',
  call: 'json',
  mac: 'hex',
  status: 'text',
});

function writeDown(operatorId: string, parcels: readonly Parcel[], dueAt: Sql): Sql {
  const rows = parcels.map(({ walletId, call, mac, held }) => ({
    walletId,
    call,
    mac,
    status: held ? ('held' as const) : ('pending' as const),
  }));
  return sql`
    INSERT INTO wallet_calls (operator_id, id, wallet_id, round_id, player_id, type, call, mac, status, created_at, due_at)
    SELECT ${operatorId}, (call->>'transactionId')::uuid, wallet_id, (call->>'roundId')::uuid,
           call->>'playerId', call->>'type', call, mac, status, now(), ${dueAt}
    FROM ${CALLS.of(rows)} parcel`;
}

/**
 * Gives no row if another debit of the player's is pending in the round, or has become a stake
 * since this one was decided. One statement sees either the one or the other, so a repeated
 * request never reaches the wallet twice.
 */
export function writeDownDebit(debit: Debit): Sql {
  const { operatorId, call } = debit;
  // "+ 0" keeps Postgres from reading the wallet's whole history to find the round.
  const inRound = sql`operator_id = ${operatorId} AND round_id = ${call.roundId}`;
  return sql`
    ${writeDown(operatorId, [debit], LEASE)}
    WHERE NOT EXISTS (${pendingDebits(sql`${inRound} AND player_id = ${call.playerId}`)})
      AND (SELECT coalesce(sum(in_play), 0) FROM ledger
           WHERE ${inRound} AND wallet_key + 0 = ${keyOfWallet({ operatorId, ...call })}) = ${debit.staked}
    ON CONFLICT DO NOTHING RETURNING id`;
}

export const queueCredits = (operatorId: string, credits: readonly Parcel[]): Sql =>
  writeDown(operatorId, credits, SOON);

const pendingDebits = (which: Sql) => sql<Parcel<DebitCall>>`
  SELECT operator_id, wallet_id, call, mac FROM wallet_calls
  WHERE status = 'pending' AND type = 'debit' AND ${which}`;

/** A debit, with the wallet's own id for it if that is known. */
export type Answered = Pick<WalletCall, 'id' | 'walletTransactionId'>;

const ANSWERED = new RowSet<Answered>({ id: 'uuid', walletTransactionId: 'text' });

export const answered = ({ call, walletTransactionId }: Parcel<DebitCall>): Answered => ({
  id: call.transactionId,
  walletTransactionId: walletTransactionId ?? null,
});

/** A debit leaves `pending` once, so it becomes a stake, is refused or is rolled back: never two. */
const endDebits = (
  operatorId: string,
  debits: readonly Answered[],
  status: string,
  cause: string | null,
) => sql`
  UPDATE wallet_calls c SET status = ${status}, last_error = ${cause},
    wallet_transaction_id = (SELECT wallet_transaction_id FROM ${ANSWERED.of(debits)} a WHERE a.id = c.id)
  WHERE operator_id = ${operatorId} AND id = ANY(${debits.map(({ id }) => id)}) AND status = 'pending'`;

export const applyDebits = (operatorId: string, debits: readonly Answered[]): Sql =>
  changingExactly(debits.length, endDebits(operatorId, debits, 'applied', null));

export const refuseDebit = (debit: Debit, code: string): Sql =>
  endDebits(debit.operatorId, [answered(debit)], 'refused', code);

/** Does nothing, and gives no row, if the debit was applied after all. */
export function rollBackDebit(
  debit: Parcel<DebitCall>,
  cause: string,
  keyring: Keyring,
): Sql<{ id: string }> {
  const { operatorId } = debit;
  const unsigned = { ...debit, call: rollbackOf(debit.call) };
  // A forged debit's rollback keeps the bad MAC, and so shows among the stuck calls.
  const rollback = keyring.isAuthentic(CALL_MAC, debit)
    ? keyring.signed(CALL_MAC, unsigned)
    : unsigned;
  return sql`
    WITH undone AS (${endDebits(operatorId, [answered(debit)], 'rolled_back', cause)} RETURNING 1)
    ${writeDown(operatorId, [rollback], SOON)} WHERE EXISTS (SELECT FROM undone) RETURNING id`;
}

export const pendingDebitsOf = (operatorId: string) =>
  pendingDebits(sql`operator_id = ${operatorId}`);

/** Across all operators. */
export const overdueDebits = () => pendingDebits(sql`due_at <= now() ORDER BY due_at LIMIT 50`);
