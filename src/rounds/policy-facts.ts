import { type Sql, sql } from '../infra/db';
import { isLogStopped } from '../tables';
import { hasPlayer, isOpenToPlayer } from './rounds.repository';

/** What a bet is judged on under a policy. Each is null unless the policy asks for it. */
export interface PolicyFacts {
  isLogStopped: boolean | null;
  /** The player's open round at another table. */
  openElsewhere: string | null;
}

/** Its columns, beside the operator `o`. The money in play spares most bets a look at every shared table. */
export const policyFacts = (operatorId: string, playerId: Sql, tableId: Sql): Sql => sql`
  ${isLogStopped(operatorId)} AS is_log_stopped,
  CASE WHEN o.policy @> '{"oneOpenRound": true}'
        AND EXISTS (SELECT FROM wallets WHERE operator_id = ${operatorId} AND player_id = ${playerId} AND in_play > 0)
  THEN (SELECT round_id FROM places r WHERE operator_id = ${operatorId} AND ${isOpenToPlayer(sql`r`, playerId)}
        AND table_id <> ${tableId} AND round_id IS NOT NULL AND ${hasPlayer(0, playerId)} LIMIT 1)
  END AS open_elsewhere`;
