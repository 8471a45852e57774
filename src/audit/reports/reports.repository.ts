import { Injectable } from '@nestjs/common';
import type { Reader } from '../../platform/database/database';
import { allOf, type Sql, sql } from '../../platform/database/sql';
import { type Period, within } from '../../platform/http/paging';
import type { Time } from '../../platform/time';
import type { EndedRound } from '../../rounds/stored/round.entity';
import type { ReportPeriod } from './period';
import type { RevenueRow, VoidedRound } from './revenue.dto';

export type Settled = Pick<EndedRound, 'id' | 'gameId' | 'currency' | 'endedAt' | 'events'>;

/** Which settled rounds the return monitor reads. */
export type Watched = Period & { operatorId: string; gameId?: string; currency?: string };

const ended = (operatorId: string, period: Period): Sql =>
  sql`rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)}`;

const settled = ({ operatorId, gameId, currency, ...period }: Watched): Sql => sql`
  ${ended(operatorId, period)} AND status = 'settled'
  AND ${allOf(gameId && sql`game_id = ${gameId}`, currency && sql`currency = ${currency}`)}`;

@Injectable()
export class ReportsRepository {
  revenue(
    tx: Reader,
    operatorId: string,
    period: ReportPeriod,
    limit: number,
  ): Promise<RevenueRow[]> {
    return tx.rows(sql<RevenueRow>`
    SELECT day::text, game_id, table_id, currency, rounds, stakes, payouts,
           stakes - payouts AS gross_gaming_revenue, voids, refunds
    FROM (SELECT (ended_at AT TIME ZONE ${period.timeZone})::date AS day, game_id, table_id, currency,
                 count(*) FILTER (WHERE status = 'settled') AS rounds,
                 coalesce(sum(staked) FILTER (WHERE status = 'settled'), 0)::bigint AS stakes,
                 coalesce(sum(paid) FILTER (WHERE status = 'settled'), 0)::bigint AS payouts,
                 count(*) FILTER (WHERE status = 'void') AS voids,
                 coalesce(sum(paid) FILTER (WHERE status = 'void'), 0)::bigint AS refunds
          FROM ${ended(operatorId, period)} GROUP BY 1, 2, 3, 4) sums ORDER BY 1, 2, 3, 4 LIMIT ${limit}`);
  }

  voids(tx: Reader, operatorId: string, period: Period, limit: number): Promise<VoidedRound[]> {
    return tx.rows(sql<VoidedRound>`
    SELECT id AS round_id, ended_at AS at, game_id, table_id, currency, paid AS refund,
           void_key_id AS key_id, void_reason AS reason
    FROM ${ended(operatorId, period)} AND status = 'void' ORDER BY ended_at, id LIMIT ${limit}`);
  }

  /** When the round before the latest `count` ended, if there are so many. */
  async endBeforeLatest(tx: Reader, watched: Watched, count: number): Promise<Time | undefined> {
    const [cut] = await tx.rows(sql<Settled>`
      SELECT ended_at FROM ${settled(watched)} ORDER BY ended_at DESC OFFSET ${count} LIMIT 1`);
    return cut?.endedAt;
  }

  settledAfter(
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
