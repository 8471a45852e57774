import type { ExactAsText } from '../infra/common';
import { sql } from '../infra/db';
import { type Period, within } from '../infra/http';
import { OWED_CALLS, sumOwed } from '../wallet';
import { linesOfPlayer, REVENUE_COLUMNS } from './revenue.repository';
import type { StatementDay, StatementSession } from './statement.dto';

export interface StatementQuery extends Period {
  operatorId: string;
  playerId: string;
  timeZone: string;
}

/** One session's rounds on one day. */
export type SessionDay = StatementSession &
  Pick<StatementDay, 'day' | 'freeChipPayouts' | 'voids' | 'refunds'>;

/** The other money of one day. */
export type CashierDay = Pick<
  StatementDay,
  'day' | 'currency' | 'deposits' | 'withdrawals' | 'owed'
>;

/** It has the sums of the report by player, so the two reports cannot disagree. */
export const playBySessionAndDay = ({
  operatorId,
  playerId,
  timeZone,
  ...period
}: StatementQuery) => sql<ExactAsText<SessionDay>>`
  SELECT day::text, session_id, table_id, currency, first_round_at, last_round_at,
    rounds, stakes, payouts, payouts - stakes AS net, free_chip_payouts, voids, refunds
  FROM (
    SELECT (at AT TIME ZONE ${timeZone})::date AS day, session_id, table_id, currency,
      min(at) AS first_round_at, max(at) AS last_round_at, ${REVENUE_COLUMNS}
    FROM ${linesOfPlayer(operatorId, playerId, period)} lines GROUP BY 1, 2, 3, 4) sums
  ORDER BY first_round_at, session_id`;

export const cashierByDay = ({ operatorId, playerId, timeZone, ...period }: StatementQuery) => sql<
  ExactAsText<CashierDay>
>`
  SELECT (at AT TIME ZONE ${timeZone})::date::text AS day, currency,
    coalesce(sum(amount) FILTER (WHERE kind = 'deposit'), 0) AS deposits,
    coalesce(sum(-amount) FILTER (WHERE kind = 'withdrawal'), 0) AS withdrawals,
    coalesce(sum(amount) FILTER (WHERE kind = 'owed'), 0) AS owed
  FROM (
    SELECT e.at, w.currency, e.kind, e.amount::numeric FROM wallets w, LATERAL (
      SELECT at, kind, amount FROM ledger
      WHERE operator_id = ${operatorId} AND wallet_key = w.key AND ${within('at', period)} OFFSET 0) e
    WHERE w.operator_id = ${operatorId} AND w.player_id = ${playerId} AND e.kind IN ('deposit', 'withdrawal')
    UNION ALL
    SELECT created_at, coalesce(call ->> 'currency', '') COLLATE "C", 'owed', ${sumOwed(sql`true`)}
    FROM ${OWED_CALLS} AND operator_id = ${operatorId} AND player_id = ${playerId} AND type = 'credit' AND ${within('created_at', period)}
    GROUP BY 1, 2) moved
  GROUP BY 1, 2`;
