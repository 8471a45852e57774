import { RowSet, type Sql, sql } from '../../infra/db';

interface SessionLoss {
  sessionId: string;
  amount: number;
}

const LOSSES = new RowSet<SessionLoss>({ sessionId: 'uuid', amount: 'bigint' });

/** Counted only under a cap. The policy is read here, with the wallets locked, since a new cap locks them to count from scratch. */
export const addSessionLosses = (operatorId: string, losses: SessionLoss[]): Sql => sql`
  UPDATE sessions s SET lost = lost + (SELECT sum(amount) FROM ${LOSSES.select(losses)} l WHERE l.session_id = s.id)
  WHERE (SELECT policy -> 'sessionLossCaps' <> '[]' FROM operators WHERE id = ${operatorId})
    AND operator_id = ${operatorId} AND id = ANY(${losses.map(({ sessionId }) => sessionId).sort()})`;
