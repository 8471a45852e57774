import { RowSet } from '../../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../../platform/database/sql';
import type { ClosingKind } from '../ledger-entry.entity';
import type { Posting } from '../postings';
import { type DebitCall, type MovementCall, PATIENCE_SECONDS, rollbackOf } from './protocol';

export interface Parcel<Call extends MovementCall = MovementCall> {
  operatorId: string;
  walletId: string;
  call: Call;
  /** Kept for review instead of being sent. */
  held?: boolean;
}

export interface Debit extends Parcel<DebitCall> {
  /** What the player had in the round when this stake was decided. */
  staked: number;
}

/** How long a call belongs to the server that sends it. After that, any other may take over. */
export const LEASE = sql`clock_timestamp() + ${PATIENCE_SECONDS + 2} * interval '1 second'`;

/** A credit is sent at once by the server that commits it; this is when others may, if it died. */
const SOON = sql`clock_timestamp() + interval '1 second'`;

const CALLS = new RowSet<{ operatorId: string; walletId: string; body: string; status: string }>({
  operatorId: 'text',
  walletId: 'uuid',
  body: 'text',
  status: 'text',
});

function writeDown(parcels: readonly Parcel[], dueAt: Sql): Sql {
  const rows = parcels.map(({ operatorId, walletId, call, held }) => ({
    operatorId,
    walletId,
    body: JSON.stringify(call),
    status: held ? 'held' : 'pending',
  }));
  return sql`
    INSERT INTO wallet_calls (id, operator_id, wallet_id, round_id, player_id, type, body, status, created_at, due_at)
    SELECT (call->>'transactionId')::uuid, operator_id, wallet_id, (call->>'roundId')::uuid,
           call->>'playerId', call->>'type', call, status, now(), ${dueAt}
    FROM ${CALLS.of(rows)} parcel, CAST(body AS json) call`;
}

/**
 * Gives no row if another debit of the player's is pending in the round, or has become a stake
 * since this one was decided. One statement sees either the one or the other, so a repeated
 * request never reaches the wallet twice.
 */
export function writeDownDebit(debit: Debit): Sql {
  const { roundId, playerId } = debit.call;
  const mine = sql`(round_id, player_id) = (${roundId}, ${playerId})`;
  return sql`
    ${writeDown([debit], LEASE)}
    WHERE NOT EXISTS (${pendingDebits(mine)})
      AND (SELECT coalesce(sum(in_play), 0) FROM ledger_entries WHERE ${mine}) = ${debit.staked}
    ON CONFLICT DO NOTHING RETURNING id`;
}

export const queueCredits = (credits: readonly Parcel[]): Sql => writeDown(credits, SOON);

export const pendingDebits = (which: Sql) => sql<Parcel<DebitCall>>`
  SELECT operator_id, wallet_id, body AS call FROM wallet_calls
  WHERE status = 'pending' AND type = 'debit' AND ${which}`;

/** A debit leaves `pending` once, so it becomes a stake or is rolled back, never both. */
export const applyDebits = (ids: readonly string[]): Sql =>
  changingExactly(
    ids.length,
    sql`UPDATE wallet_calls SET status = 'applied' WHERE id = ANY(${ids}) AND status = 'pending'`,
  );

/** Does nothing, and gives no row, if the debit was applied after all. */
export function rollBackDebit(debit: Parcel<DebitCall>, cause: string): Sql<{ id: string }> {
  const call = rollbackOf(debit.call);
  return sql`
    WITH undone AS (
      UPDATE wallet_calls SET status = 'rolled_back', last_error = ${cause}
      WHERE id = ${call.debitId} AND status = 'pending' RETURNING 1)
    ${writeDown([{ ...debit, call }], SOON)} WHERE EXISTS (SELECT FROM undone) RETURNING id`;
}

export const creditFor = (walletId: string, roundId: string, closing: Posting): Parcel => ({
  operatorId: closing.operatorId,
  walletId,
  call: {
    type: 'credit',
    playerId: closing.playerId,
    currency: closing.currency,
    transactionId: closing.id,
    roundId,
    kind: closing.kind as ClosingKind,
    amount: closing.amount,
  },
});
