import { type Sql, sql, verbatim } from '../../infra/db';

/** An operator's wallet does not say when its balance changes, so its last answer is used for this long. */
export const RECENT_SECONDS = 15;

/**
 * A player's calls, newest first. The player is given as a range, so that only the index by player has this order.
 * Otherwise Postgres may walk the index by time, through the calls of all other players.
 */
export const latestCallsOf = (operatorId: string, playerId: Sql, which: Sql): Sql => sql`
  wallet_calls WHERE operator_id = ${operatorId} AND player_id BETWEEN ${playerId} AND ${playerId}
    AND created_at >= '-infinity' AND ${which} ORDER BY player_id DESC, created_at DESC`;

/**
 * The `Balances` that the wallet gave in its last answer about a player's money, as a JSON column of a larger query.
 * It is null if that answer is old, or if one of the last calls is unanswered or failed, so that the wallet is asked.
 */
export const recentBalance = (
  operatorId: string,
  walletId: Sql,
  playerId: Sql,
  currency: Sql,
): Sql => sql`(
  SELECT CASE WHEN balance_after IS NOT NULL THEN
    json_strip_nulls(json_build_object('balance', balance_after, 'bonusBalance', bonus_balance_after)) END
  FROM (
    SELECT wallet_id, call, created_at, balance_after, bonus_balance_after, CASE status WHEN 'applied' THEN created_at ELSE delivered_at END AS answered_at
    FROM ${latestCallsOf(operatorId, playerId, sql`${walletId} IS NOT NULL`)} LIMIT 3) latest
  WHERE call ->> 'currency' = ${currency} AND wallet_id = ${walletId}
    AND created_at > now() - ${verbatim(`interval '${RECENT_SECONDS} seconds'`)}
  ORDER BY answered_at DESC NULLS FIRST LIMIT 1)`;
