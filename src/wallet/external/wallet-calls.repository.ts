import { PLAY_MONEY } from '../../infra/common';
import { allOf, type Reader, type Sql, sql, verbatim } from '../../infra/db';
import {
  inIndexOrder,
  mapPage,
  type Page,
  type PageQuery,
  readPage,
  within,
} from '../../infra/http';
import { OWED_CALLS, SUM_OWED } from './owed';
import { viewOfCall, type WalletCallSearch, type WalletCallView } from './wallet-call.dto';
import { IS_OPEN_CALL, MAY_BE_PAID_TWICE, type WalletCall } from './wallet-call.entity';

/** A credit or rollback that is held or has failed, or a debit that could not be rolled back. */
export const IS_STUCK = sql`${verbatim(IS_OPEN_CALL)} AND (status = 'held' OR last_error IS NOT NULL)`;

/** A round can have any number of calls, because refused debits cost the player nothing. */
export const MAX_CALLS_SHOWN = 500;

export function searchWalletCalls(
  from: Reader,
  operatorId: string,
  query: WalletCallSearch,
): Promise<Page<WalletCallView>> {
  const { transactionId, playerId, roundId, type, status, walletTransactionId } = query;
  const matches = allOf(
    transactionId && sql`id = ${transactionId}`,
    playerId && sql`player_id = ${playerId}`,
    roundId && sql`round_id = ${roundId}`,
    type && sql`type = ${type}`,
    status && sql`status = ${status}`,
    walletTransactionId && sql`wallet_transaction_id = ${walletTransactionId}`,
    query.mayBePaidTwice !== undefined &&
      sql`${verbatim(query.mayBePaidTwice ? '' : 'NOT')} (${verbatim(MAY_BE_PAID_TWICE)})`,
    within(query.mayBePaidTwice ? 'greatest(delivered_at, resolved_at)' : 'created_at', query),
  );
  const isById = transactionId ?? roundId ?? walletTransactionId;
  return listWalletCalls(isById ? from : inIndexOrder(from), operatorId, matches, query);
}

/** Oldest first. If there are too many, refused debits are the first to be left out. */
export async function findCallsOfRound(
  from: Reader,
  operatorId: string,
  roundId: string,
): Promise<WalletCallView[]> {
  const rows = await from.rows(sql<WalletCall>`
    SELECT * FROM (SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND round_id = ${roundId}
                   ORDER BY status = 'refused', created_at DESC LIMIT ${MAX_CALLS_SHOWN}) shown
    ORDER BY created_at, id`);
  return rows.map(viewOfCall);
}

/** The map has only the rounds in which something is owed, to this player or to any. */
export async function sumOwedByRound(
  from: Reader,
  operatorId: string,
  rounds: { id: string; walletId: string | null }[],
  playerId?: string,
): Promise<Map<string, number>> {
  const roundIds = rounds.flatMap(({ id, walletId }) => (walletId ? id : []));
  if (roundIds.length === 0) return new Map();
  const rows = await from.rows(sql<{ roundId: string; owed: number }>`
    SELECT round_id, ${SUM_OWED} AS owed
    FROM ${OWED_CALLS} AND operator_id = ${operatorId} AND round_id = ANY(${roundIds})
      AND ${allOf(playerId && sql`player_id = ${playerId}`)}
    GROUP BY 1`);
  return new Map(rows.map(({ roundId, owed }) => [roundId, owed]));
}

export function sumOwedByCurrency(from: Reader, operatorId: string) {
  return from.rows(sql<{ currency: string; amount: number; calls: number }>`
    SELECT coalesce(call ->> 'currency', '') AS currency, ${SUM_OWED} AS amount, count(*) AS calls
    FROM ${OWED_CALLS} AND operator_id = ${operatorId} GROUP BY 1 ORDER BY 1`);
}

/** For metrics. Each real currency of an operator with a wallet gets a row, even if nothing is owed. */
export function sumOwedByOperator(from: Reader) {
  return from.rows(sql<{ operator: string; currency: string; owed: number }>`
    SELECT operator_id AS operator, currency, coalesce(owed, 0) AS owed
    FROM (SELECT DISTINCT operator_id, currency FROM tables JOIN operator_wallets USING (operator_id)
          WHERE currency <> ${PLAY_MONEY}) known
    LEFT JOIN (SELECT operator_id, call ->> 'currency' AS currency, ${SUM_OWED} AS owed
               FROM ${OWED_CALLS} GROUP BY 1, 2) sums USING (operator_id, currency)`);
}

export async function listWalletCalls(
  from: Reader,
  operatorId: string,
  matches: Sql,
  query: PageQuery,
) {
  const select = sql<WalletCall>`SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND ${matches}`;
  return mapPage(await readPage(from, select, query), viewOfCall);
}
