import { MAX_SEATS } from '../game/engine';
import type { Time } from '../infra/common';
import { allOf, asTime, NOW, type Reader, RowSet, type Sql, sql } from '../infra/db';
import { mapPage, type Page, readPage, within } from '../infra/http';
import { type GrantSearch, type GrantView, type NewGrants, viewOfGrant } from './grant.dto';
import type { Grant, PlayedChip } from './grant.entity';

/** A session shows this many grants. The others appear as those are used. */
const MAX_SHOWN = 20;

const GRANTS = new RowSet<Omit<Grant, 'operatorId'>>({
  id: 'uuid',
  playerId: 'text',
  currency: 'text',
  amount: 'bigint',
  count: 'int',
  used: 'int',
  tableIds: 'jsonb',
  campaign: 'text',
  reason: 'text',
  createdAt: 'timestamptz',
  expiresAt: 'timestamptz',
  endsAt: 'timestamptz',
  keyHash: 'hex',
  requestHash: 'hex',
  position: 'int',
  mac: 'hex',
});

export const insertGrants = (operatorId: string, grants: Grant[]): Sql =>
  GRANTS.insertFor(operatorId, 'grants', grants);

export const selectGrants = (operatorId: string, condition: Sql) =>
  sql<
    Grant & { now: Time }
  >`SELECT *, ${NOW} AS now FROM grants WHERE operator_id = ${operatorId} AND ${condition}`;

/** Whether the table `t` takes a bet of this amount. */
const takesBet = (operatorId: string, amount: Sql): Sql => sql`(
  SELECT ${amount} BETWEEN (terms ->> 'minBet')::bigint AND (terms ->> 'maxBet')::bigint AND ${amount} % (terms ->> 'betStep')::bigint = 0
  FROM table_versions WHERE operator_id = ${operatorId} AND (table_id, version) = (t.id, t.version))`;

/** The tables that a grant names, or else all tables of its currency. */
export const selectTablesFor = (
  operatorId: string,
  { tableIds, currency, amount }: NewGrants,
) => sql<{ id: string; currency: string; takesChip: boolean }>`
  SELECT id, currency, ${takesBet(operatorId, sql`${amount}::bigint`)} AS takes_chip FROM tables t
  WHERE operator_id = ${operatorId} AND ${tableIds ? sql`id = ANY(${tableIds})` : sql`currency = ${currency}`}`;

export const hasUsedChips = (operatorId: string, playerId: Sql): Sql =>
  sql`EXISTS (SELECT FROM grants WHERE operator_id = ${operatorId} AND player_id = ${playerId} AND used > 0)`;

/**
 * A player's grants with these ids, as a JSON column of a larger query. If `ids` is null, it has the grants
 * that can still be used at the table `t`.
 */
export function grantsOf(operatorId: string, playerId: Sql, ids: Sql): Sql {
  const own = sql`grants WHERE operator_id = ${operatorId} AND player_id = ${playerId}`;
  return sql`CASE WHEN ${ids} IS DISTINCT FROM '{}' THEN (
    SELECT json_agg(json_build_object(
      'id', g.id, 'operatorId', g.operator_id, 'playerId', g.player_id, 'currency', g.currency, 'amount', g.amount,
      'count', g.count, 'used', g.used, 'tableIds', g.table_ids, 'mac', encode(g.mac, 'hex'),
      'expiresAt', ${asTime('g.expires_at')}, 'endsAt', ${asTime('g.ends_at')}) ORDER BY g.expires_at, g.id)
    FROM (SELECT * FROM ${own} AND ${ids} IS NOT NULL AND id = ANY(${ids}) UNION ALL (
      SELECT * FROM ${own} AND ${ids} IS NULL AND expires_at > now() AND ends_at = expires_at AND used < count
        AND currency = t.currency AND coalesce(table_ids ? t.id, true) AND ${takesBet(operatorId, sql`amount`)}
      ORDER BY expires_at LIMIT ${MAX_SHOWN})) g) END`;
}

type Played = Pick<PlayedChip, 'roundId' | 'seat' | 'grantId'>;
type Closed = Omit<PlayedChip, 'operatorId' | 'grantId'>;

const PLAYED = new RowSet<Played>({ roundId: 'uuid', seat: 'int', grantId: 'uuid' });
const CLOSED = new RowSet<Closed>({
  roundId: 'uuid',
  seat: 'int',
  endedAt: 'timestamptz',
  won: 'bigint',
  isReturned: 'boolean',
});

/** `changed` gives a `grant_id` for each chip, and a `change` of 1, 0 or -1 to the chips that are used. */
const countUsed = (operatorId: string, changed: Sql): Sql => sql`
  WITH changed AS (${changed})
  UPDATE grants g SET used = used + c.change
  FROM (SELECT grant_id, sum(change) AS change FROM changed GROUP BY 1 ORDER BY 1) c
  WHERE g.operator_id = ${operatorId} AND g.id = c.grant_id AND c.change <> 0`;

/** The same write checks the player's version, so two bets cannot both take a grant's last chip. */
export const playChips = (operatorId: string, chips: Played[]): Sql =>
  countUsed(
    operatorId,
    sql`${PLAYED.insertFor(operatorId, 'played_chips', chips)} RETURNING grant_id, 1 AS change`,
  );

export const closeChips = (operatorId: string, chips: Closed[]): Sql =>
  countUsed(
    operatorId,
    sql`UPDATE played_chips p SET ended_at = c.ended_at, won = c.won, is_returned = c.is_returned
        FROM ${CLOSED.select(chips)} c
        WHERE p.operator_id = ${operatorId} AND (p.round_id, p.seat) = (c.round_id, c.seat) AND p.ended_at IS NULL
        RETURNING grant_id, -p.is_returned::int AS change`,
  );

/** Returns every chip of a round whose own events cannot be believed. */
export const returnChipsOf = (operatorId: string, roundId: string, endedAt: Time): Sql =>
  closeChips(
    operatorId,
    Array.from({ length: MAX_SEATS }, (_, index) => ({
      roundId,
      seat: index + 1,
      endedAt,
      won: 0,
      isReturned: true,
    })),
  );

export async function listGrants(
  from: Reader,
  operatorId: string,
  query: GrantSearch,
): Promise<Page<GrantView>> {
  const { playerId, campaign } = query;
  const matches = allOf(
    playerId && sql`player_id = ${playerId}`,
    campaign && sql`campaign = ${campaign}`,
    within('created_at', query),
  );
  const page = await readPage(from, selectGrants(operatorId, matches), query);
  return mapPage(page, (grant) => viewOfGrant(grant, grant.now));
}
