import { Injectable } from '@nestjs/common';
import type { Price } from '../game/analysis';
import { MAIN_GAME_WAGERS } from '../game/engine';
import { type Exact, type ExactAsText, parseSums, type Time } from '../infra/common';
import { allOf, type Reader, type Sql, sql, verbatim } from '../infra/db';
import { type Period, within } from '../infra/http';
import { keyNameOf } from '../operators';
import {
  ENDED_ROUND,
  type EndedRound,
  endedRounds,
  type Filter,
  finishes,
  joinTableConfig,
  type RoundRow,
  WAGER_LINES,
} from '../rounds';
import type { TableConfig } from '../tables';
import {
  type FinishedRound,
  type PlayerRevenue,
  REVENUE_SUMS,
  type RevenueRow,
} from './revenue.dto';
import type { Coverage } from './rollups/coverage';
import { ROUND_SUMS } from './rollups/rollup-tables';

export type Settled = Pick<EndedRound, 'id' | 'gameId' | 'currency' | 'endedAt' | 'events'>;

/** `fromSeq` is null for a void. */
export type Ended = Omit<FinishedRound, keyof Price> & { fromSeq: number | null };

/** Which settled rounds the return monitor reads. */
export type Watched = Period & { operatorId: string; gameId?: string; currency?: string };

const ended = (operatorId: string, period: Period): Sql =>
  sql`rounds r WHERE operator_id = ${operatorId} AND ${within('ended_at', period)}`;

const settled = ({ operatorId, gameId, currency, ...period }: Watched): Sql => sql`
  ${ended(operatorId, period)} AND status = 'settled'
  AND ${allOf(gameId && sql`game_id = ${gameId}`, currency && sql`currency = ${currency}`)}`;

const IS_MAIN_GAME = `wager IN ('${MAIN_GAME_WAGERS.join("', '")}')`;

const total = (amount: string, status: string, wagers = 'true') =>
  verbatim(
    `round(coalesce(sum(${amount}) FILTER (WHERE status = '${status}' AND ${wagers}), 0)::numeric)`,
  );
const ofSideBets = (amount: string) => total(amount, 'settled', `NOT ${IS_MAIN_GAME}`);

/** A `RevenueTotal`'s sums, over rows with the columns of `round_sums`. */
const SUMS = sql`
  ${total('rounds', 'settled')} AS rounds, ${total('staked', 'settled')} AS stakes,
  ${total('paid', 'settled')} AS payouts, ${total('staked - paid', 'settled')} AS gross_gaming_revenue,
  ${total('rounds', 'void')} AS voids, ${total('paid', 'void')} AS refunds,
  ${ofSideBets('staked')} AS side_bet_stakes, ${ofSideBets('paid')} AS side_bet_payouts,
  ${ofSideBets('staked - paid')} AS side_bet_revenue,
  ${total('staked - paid', 'settled', IS_MAIN_GAME)} AS main_game_revenue`;

@Injectable()
export class ReportsRepository {
  async sumRevenue(
    tx: Reader,
    coverage: Coverage,
    timeZone: string,
    limit: number,
  ): Promise<Exact<RevenueRow>[]> {
    const rows = await tx.rows(sql<ExactAsText<RevenueRow>>`
      SELECT day::text, game_id, table_id, currency, ${SUMS}
      FROM (SELECT *, (at AT TIME ZONE ${timeZone})::date AS day FROM ${coverage.rows(ROUND_SUMS)} covered) r
      GROUP BY r.day, 2, 3, 4 ORDER BY 1, 2, 3, 4 LIMIT ${limit}`);
    return rows.map((row) => parseSums<RevenueRow>(row, REVENUE_SUMS));
  }

  async sumRevenueByPlayer(
    tx: Reader,
    operatorId: string,
    filter: Filter,
    limit: number,
  ): Promise<Exact<PlayerRevenue>[]> {
    const rows = await tx.rows(sql<ExactAsText<PlayerRevenue>>`
      SELECT player_id, currency, ${SUMS}
      FROM (SELECT r.currency, r.status, own.* FROM ${endedRounds(operatorId, filter)} r, LATERAL (
              SELECT *, (row_number() OVER (PARTITION BY player_id) = 1)::int AS rounds FROM ${WAGER_LINES} w) own) parts
      WHERE ${allOf(filter.playerId && sql`player_id = ${filter.playerId}`)} GROUP BY 1, 2 ORDER BY 1, 2 LIMIT ${limit}`);
    return rows.map((row) => parseSums<PlayerRevenue>(row, REVENUE_SUMS));
  }

  /** The rounds that an operator voided or finished, oldest first. */
  findInterventions(
    tx: Reader,
    operatorId: string,
    period: Period,
    limit: number,
  ): Promise<Ended[]> {
    const heading = sql`id AS round_id, ended_at AS at, game_id, table_id, currency, paid`;
    return tx.rows(sql<Ended>`
      SELECT *, ${keyNameOf(operatorId, sql`done.key_id`)} AS key_name FROM (
        SELECT ${heading}, void_key_id AS key_id, void_reason AS reason, NULL::jsonb AS from_seq
        FROM ${ended(operatorId, period)} AND status = 'void'
        UNION ALL SELECT ${heading}, key_id, reason, from_seq FROM ${finishes(operatorId)} f WHERE ${within('ended_at', period)}) done
      ORDER BY at, round_id LIMIT ${limit}`);
  }

  findWithConfig(
    from: Reader,
    operatorId: string,
    ids: string[],
  ): Promise<(RoundRow & TableConfig)[]> {
    return from.rows(sql<RoundRow & TableConfig>`
      SELECT ${ENDED_ROUND}, v.rules, v.terms FROM rounds r ${joinTableConfig(operatorId)}
      WHERE r.operator_id = ${operatorId} AND r.id = ANY(${ids})`);
  }

  /** When the round before the latest `count` ended, if there are so many. */
  async findCutOff(tx: Reader, watched: Watched, count: number): Promise<Time | undefined> {
    const [cut] = await tx.rows(sql<Settled>`
      SELECT ended_at FROM ${settled(watched)} ORDER BY ended_at DESC OFFSET ${count} LIMIT 1`);
    return cut?.endedAt;
  }

  findSettledAfter(
    tx: Reader,
    watched: Watched,
    after: Pick<Settled, 'endedAt' | 'id'>,
    count: number,
  ): Promise<Settled[]> {
    return tx.rows(sql<Settled>`
      SELECT id, game_id, currency, ended_at, events FROM ${settled(watched)}
      AND (ended_at, id) > (${after.endedAt}, ${after.id}) ORDER BY ended_at, id LIMIT ${count}`);
  }
}
