import type { Price } from '../game/analysis';
import { MAIN_GAME_WAGERS } from '../game/engine';
import type { ExactAsText } from '../infra/common';
import { type Sql, sql, verbatim } from '../infra/db';
import { type Period, within } from '../infra/http';
import { keyNameOf } from '../operators';
import {
  ENDED_ROUND,
  endedRounds,
  finishes,
  joinTableConfig,
  PLAYERS,
  type RoundRow,
} from '../rounds';
import type { TableConfig } from '../tables';
import type { FinishedRound, PlayerRevenue, RevenueRow } from './revenue.dto';
import type { Coverage } from './rollups/coverage';
import { PLAYER_LINES, ROUND_SUMS } from './rollups/rollup-tables';

/** A round that an operator voided or finished. `fromSeq` is null for a void. */
export type InterventionRow = Omit<FinishedRound, keyof Price> & { fromSeq: number | null };

const IS_MAIN_GAME = `wager IN ('${MAIN_GAME_WAGERS.join("', '")}')`;

const total = (amount: string, status: string, wagers = 'true') =>
  verbatim(
    `round(coalesce(sum(${amount}) FILTER (WHERE status = '${status}' AND ${wagers}), 0)::numeric)`,
  );
const ofSideBets = (amount: string) => total(amount, 'settled', `NOT ${IS_MAIN_GAME}`);

/** A `RevenueTotal`'s sums, over rows with the columns of `round_sums`. */
export const REVENUE_COLUMNS = sql`
  ${total('rounds', 'settled')} AS rounds, ${total('staked', 'settled')} AS stakes, ${total('paid', 'settled')} AS payouts,
  ${total('staked - paid', 'settled')} AS gross_gaming_revenue,
  ${total('rounds', 'void')} AS voids, ${total('paid', 'void')} AS refunds,
  ${ofSideBets('staked')} AS side_bet_stakes, ${ofSideBets('paid')} AS side_bet_payouts,
  ${ofSideBets('staked - paid')} AS side_bet_revenue, ${total('staked - paid', 'settled', IS_MAIN_GAME)} AS main_game_revenue,
  ${total('paid', 'settled', "wager = 'free_chip'")} AS free_chip_payouts,
  ${total('staked - paid', 'settled', "wager <> 'free_chip'")} AS cash_revenue,
  ${total('bonus_staked', 'settled')} AS bonus_staked`;

export const revenueByDay = (coverage: Coverage, timeZone: string) => sql<ExactAsText<RevenueRow>>`
  SELECT day::text, game_id, table_id, currency, ${REVENUE_COLUMNS}
  FROM (SELECT *, (at AT TIME ZONE ${timeZone})::date AS day FROM ${coverage.rows(ROUND_SUMS)} covered) r
  GROUP BY r.day, 2, 3, 4 ORDER BY 1, 2, 3, 4`;

/** `lines` is a subquery with the columns of `player_sums`. */
export const revenueByPlayer = (lines: Sql) => sql<ExactAsText<PlayerRevenue>>`
  SELECT player_id, currency, ${REVENUE_COLUMNS} FROM ${lines} lines GROUP BY 1, 2 ORDER BY 1, 2`;

/** A subquery with the columns of `player_sums`, and with each round's end, table and session. */
export const linesOfPlayer = (operatorId: string, playerId: string, { from, to }: Period) => sql`(
  SELECT own.*, r.ended_at AS at, r.table_id, (SELECT player ->> 1 FROM ${PLAYERS} player WHERE player ->> 0 = ${playerId} LIMIT 1) AS session_id
  FROM ${endedRounds(operatorId, { playerId, from, to })} r, LATERAL ${PLAYER_LINES} own WHERE own.player_id = ${playerId})`;

const ROUND_HEADING = sql`id AS round_id, ended_at AS at, game_id, table_id, currency, paid`;

export const interventions = (operatorId: string, period: Period) => sql<InterventionRow>`
  SELECT *, ${keyNameOf(operatorId, sql`done.key_id`)} AS key_name FROM (
    SELECT ${ROUND_HEADING}, void_key_id AS key_id, void_reason AS reason, NULL::jsonb AS from_seq
    FROM rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)} AND status = 'void'
    UNION ALL
    SELECT ${ROUND_HEADING}, key_id, reason, from_seq FROM ${finishes(operatorId)} f WHERE ${within('ended_at', period)}) done
  ORDER BY at, round_id`;

export const roundsWithConfig = (operatorId: string, ids: string[]) => sql<RoundRow & TableConfig>`
  SELECT ${ENDED_ROUND}, v.rules, v.terms FROM rounds r ${joinTableConfig(operatorId)}
  WHERE r.operator_id = ${operatorId} AND r.id = ANY(${ids})`;
