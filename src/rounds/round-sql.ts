import { type Sql, sql } from '../infra/db';

/** The columns of a `RoundRow`, from `rounds r`. */
export const ENDED_ROUND = sql`r.*, NULL::timestamptz AS deadline`;

/** The same from `places p`, in the same order. */
export const OPEN_ROUND = sql`
  p.round_id AS id, p.started_at, NULL::timestamptz AS ended_at, p.staked, 0::bigint AS paid, p.format, p.table_version,
  p.operator_id, p.table_id, p.game_id, p.currency, p.status, p.wallet_id, p.server_seed_hash, NULL::bytea AS server_seed,
  p.next_round_id, p.next_server_seed_hash, NULL AS void_reason, NULL::uuid AS void_key_id, p.players, p.events, NULL::jsonb AS wagers, p.deadline`;

/** The table instances that have an open round. No index names the round, since it would change with each one. */
export const openInstances = (operatorId: string): Sql =>
  sql`places p WHERE p.operator_id = ${operatorId} AND p.wake_at IS NOT NULL AND p.round_id IS NOT NULL`;

/** LEFT, so that a round whose terms were removed fails its replay instead of vanishing. */
export const joinTableConfig = (operatorId: string): Sql => sql`
  LEFT JOIN table_versions v ON v.operator_id = ${operatorId} AND (v.table_id, v.version) = (r.table_id, r.table_version)`;

/** Those of round `r`, or none if an edit has left something else there. */
export const PLAYERS = sql`json_array_elements(CASE WHEN json_typeof(r.players) = 'array' THEN r.players END)`;

/** Whether round `r` has a player with this id, or with this session. */
export const hasPlayer = (field: 0 | 1, value: unknown) =>
  sql`EXISTS (SELECT FROM ${PLAYERS} player WHERE player ->> ${field}::int = ${value})`;

/** The table instance is the player's own copy of a solo table, or a shared table. */
export const isOpenToPlayer = (instance: Sql, playerId: unknown): Sql =>
  sql`${instance}.player_id = ANY(ARRAY[${playerId}, ''])`;

/** The change `c` records that an operator finished the round `r`. */
export const isFinishOfRound = (operatorId: string): Sql =>
  sql`c.operator_id = ${operatorId} AND c.action = 'finished' AND c.at = r.ended_at AND c.subject_id = r.id::text`;

/** The rounds that an operator finished, each with `from_seq`, `key_id` and `reason`. */
export const finishes = (operatorId: string): Sql => sql`(
  SELECT ${ENDED_ROUND}, c.after -> 'fromSeq' AS from_seq, c.key_id, c.reason FROM changes c
  JOIN rounds r ON r.operator_id = ${operatorId} AND ${isFinishOfRound(operatorId)})`;
