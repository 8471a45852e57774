import { NIL } from 'uuid';
import type { Time } from '../infra/common';
import { allOf, type Sql, sql } from '../infra/db';
import { type Period, within } from '../infra/http';
import type { EndedRound } from '../rounds';

export type SettledRound = Pick<EndedRound, 'id' | 'gameId' | 'currency' | 'endedAt' | 'events'>;
export type ReturnsFilter = Period & { operatorId: string; tableIds?: string[] };

const settled = ({ operatorId, tableIds, ...period }: ReturnsFilter): Sql => sql`
  rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)} AND status = 'settled'
  AND ${allOf(tableIds && sql`table_id = ANY(${tableIds})`)}`;

/** The round before the latest `count` rounds, if there are that many. */
export const roundBeforeLatest = (filter: ReturnsFilter, count: number) => sql<{ endedAt: Time }>`
  SELECT ended_at FROM ${settled(filter)} ORDER BY ended_at DESC OFFSET ${count} LIMIT 1`;

/** The period begins at the last round, because PostgreSQL 18 begins its scan at the period's start. */
export const settledAfter = (filter: ReturnsFilter, count: number, last?: SettledRound) =>
  sql<SettledRound>`
    SELECT id, game_id, currency, ended_at, events FROM ${settled({ ...filter, from: last?.endedAt ?? filter.from })}
    AND (ended_at, id) > (${last?.endedAt ?? '-infinity'}, ${last?.id ?? NIL}) ORDER BY ended_at, id LIMIT ${count}`;
