import { Injectable } from '@nestjs/common';
import type { Price } from '../../analysis/void-pricing';
import type { Reader } from '../../platform/database/database';
import { allOf, type Sql, sql } from '../../platform/database/sql';
import { type Period, within } from '../../platform/http/paging';
import type { Time } from '../../platform/time';
import { ENDED_ROUND, finishes, pinnedTerms } from '../../rounds/rounds.repository';
import type { EndedRound } from '../../rounds/stored/round.entity';
import type { RoundRow } from '../../rounds/stored/stored-round';
import type { Pinned } from '../../tables/table-version.entity';
import type { ReportPeriod } from './period';
import { FinishedRound, type RevenueRow } from './revenue.dto';

export type Settled = Pick<EndedRound, 'id' | 'gameId' | 'currency' | 'endedAt' | 'events'>;

/** `fromSeq` is null for a void. */
export type Ended = Omit<FinishedRound, keyof Price> & { fromSeq: number | null };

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

  /** The rounds that an operator voided or finished, oldest first. */
  interventions(tx: Reader, operatorId: string, period: Period, limit: number): Promise<Ended[]> {
    const heading = sql`id AS round_id, ended_at AS at, game_id, table_id, currency, paid`;
    return tx.rows(sql<Ended>`
      SELECT ${heading}, void_key_id AS key_id, void_reason AS reason, NULL::jsonb AS from_seq
      FROM ${ended(operatorId, period)} AND status = 'void'
      UNION ALL SELECT ${heading}, key_id, reason, from_seq FROM ${finishes(operatorId)} f WHERE ${within('ended_at', period)}
      ORDER BY at, round_id LIMIT ${limit}`);
  }

  withTerms(from: Reader, operatorId: string, ids: string[]): Promise<(RoundRow & Pinned)[]> {
    return from.rows(sql<RoundRow & Pinned>`
      SELECT ${ENDED_ROUND}, v.rules, v.terms FROM rounds r ${pinnedTerms(operatorId)}
      WHERE r.operator_id = ${operatorId} AND r.id = ANY(${ids})`);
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
