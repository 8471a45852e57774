import { RowSet, sortedBy } from '../platform/database/row-set';
import { type Sql, sql } from '../platform/database/sql';
import { hasPlayer, isPlaceOf } from './rounds.repository';

/** What a bet is judged on under a policy. Each is null unless the policy asks for it. */
export interface PolicyFacts {
  isLogStopped: boolean | null;
  /** The player's open round at another table. */
  openElsewhere: string | null;
}

/** Its columns, beside the operator `o`. The money in play spares most bets a look at every shared table. */
export const policyFacts = (operatorId: unknown, playerId: Sql, tableId: Sql): Sql => sql`
  CASE WHEN o.policy @> '{"haltOnFault": true}' THEN EXISTS (SELECT FROM log_faults WHERE operator_id = ${operatorId})
  END AS is_log_stopped,
  CASE WHEN o.policy @> '{"oneOpenRound": true}'
        AND EXISTS (SELECT FROM wallets WHERE operator_id = ${operatorId} AND player_id = ${playerId} AND in_play > 0)
  THEN (SELECT round_id FROM places r WHERE operator_id = ${operatorId} AND ${isPlaceOf(sql`r`, playerId)}
        AND table_id <> ${tableId} AND round_id IS NOT NULL AND ${hasPlayer(0, playerId)} LIMIT 1)
  END AS open_elsewhere`;

export interface SessionLoss {
  sessionId: string;
  amount: number;
}

const LOSSES = new RowSet<SessionLoss>({ sessionId: 'uuid', amount: 'bigint' });

/** Counted only under a cap. The policy is read here, with the wallets locked, since a new cap locks them to count from scratch. */
export const addSessionLosses = (operatorId: string, losses: SessionLoss[]): Sql => sql`
  UPDATE sessions s SET lost = lost + (SELECT sum(amount) FROM ${LOSSES.of(losses)} l WHERE l.session_id = s.id)
  WHERE (SELECT policy -> 'sessionLossCaps' <> '[]' FROM operators WHERE id = ${operatorId})
    AND operator_id = ${operatorId} AND id = ANY(${sortedBy(
      losses.map(({ sessionId }) => sessionId),
      String,
    )})`;
