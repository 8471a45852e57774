import { type Sql, sql, verbatim } from '../../infra/db';
import type { Balances } from './protocol';

/** An operator's wallet does not say when its balance changes, so its last answer is used for this long. */
export const RECENT_SECONDS = 15;

/**
 * A player's calls, newest first. The player is given as a range, so that only the index by player has this order.
 * Otherwise Postgres may walk the index by time, through the calls of all other players.
 */
export const latestCallsOf = (operatorId: string, playerId: Sql, which: Sql): Sql => sql`
  wallet_calls WHERE operator_id = ${operatorId} AND player_id BETWEEN ${playerId} AND ${playerId}
    AND created_at >= '-infinity' AND ${which} ORDER BY player_id DESC, created_at DESC`;

export interface RecentBalance extends Balances {
  /** It is in milliseconds since 1970, by the database's clock. */
  answeredAt: number;
}

/**
 * The `RecentBalance` in the wallet's answer to a player's last call, as a JSON column of a larger query.
 * It is null if that call is old, failed, or overlapped another call, or if the balance has changed since.
 */
export const recentBalance = (
  operatorId: string,
  walletId: Sql,
  playerId: Sql,
  currency: Sql,
  changedAt: Sql,
): Sql => sql`(
  SELECT json_strip_nulls(json_build_object(
    'balance', balance_after, 'bonusBalance', bonus_balance_after, 'answeredAt', date_part('epoch', delivered_at) * 1000))
  FROM (
    SELECT *, lead(delivered_at, 1, '-infinity') OVER (ORDER BY created_at DESC) AS earlier_answered_at
    FROM (SELECT wallet_id, call, created_at, delivered_at, balance_after, bonus_balance_after
          FROM ${latestCallsOf(operatorId, playerId, sql`${walletId} IS NOT NULL`)} LIMIT 2) calls
    ORDER BY created_at DESC LIMIT 1) latest
  WHERE call ->> 'currency' = ${currency} AND wallet_id = ${walletId} AND balance_after IS NOT NULL
    AND earlier_answered_at <= created_at AND delivered_at IS NOT NULL
    AND created_at > greatest(${changedAt}, now() - ${verbatim(`interval '${RECENT_SECONDS} seconds'`)}))`;
