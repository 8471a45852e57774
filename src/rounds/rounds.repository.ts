import { Injectable } from '@nestjs/common';
import {
  type Exact,
  type ExactAsText,
  found,
  parseSums,
  Refusal,
  type Time,
} from '../infra/common';
import {
  allOf,
  Database,
  Loader,
  type Reader,
  sortedBy,
  type Sql,
  sql,
  verbatim,
} from '../infra/db';
import { inIndexOrder, type Keyset, type Period, type Spans, within } from '../infra/http';
import { keyNameOf } from '../operators';
import type { TableConfig } from '../tables';
import {
  inPlayOf,
  joinWallet,
  owedForRound,
  WALLET_SNAPSHOT,
  walletColumn,
  type WalletSnapshot,
} from '../wallet';
import type { FinishNote } from './record.dto';
import type { HistoryTotals, Totals } from './round.dto';
import { decidedIn } from './stored/event-lines';
import type { RoundRow } from './stored/stored-round';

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

const withId = (operatorId: string, id: unknown, amongInstances = sql`true`) => sql`(
  SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = ${id}
  UNION ALL SELECT ${OPEN_ROUND} FROM ${openInstances(operatorId)} AND p.round_id = ${id} AND ${amongInstances} LIMIT 1)`;

/** LEFT, so that a round whose terms were removed fails its replay instead of vanishing. */
export const joinTableConfig = (operatorId: string): Sql => sql`
  LEFT JOIN table_versions v ON v.operator_id = ${operatorId} AND (v.table_id, v.version) = (r.table_id, r.table_version)`;

export interface Filter extends Period {
  roundId?: string;
  playerId?: string;
  sessionId?: string;
  tableId?: string;
  gameId?: string;
  /** The result of `findTableIds`, which lets Postgres use an index for `gameId` and `currency`. */
  tableIds?: string[];
  /** It may also be `open`, for every round that has not ended. */
  status?: string;
  currency?: string;
  /** With `playerId`, these four are of that player's part. */
  minStaked?: number;
  maxStaked?: number;
  minPaid?: number;
  maxPaid?: number;
}

/** Those of round `r`, or none if an edit has left something else there. */
export const PLAYERS = sql`json_array_elements(CASE WHEN json_typeof(r.players) = 'array' THEN r.players END)`;

/** Whether round `r` has a player with this id, or with this session. */
export const hasPlayer = (field: 0 | 1, value: unknown) =>
  sql`EXISTS (SELECT FROM ${PLAYERS} player WHERE player ->> ${field}::int = ${value})`;

/** The table instance is the player's own copy of a solo table, or a shared table. */
export const isOpenToPlayer = (instance: Sql, playerId: unknown): Sql =>
  sql`${instance}.player_id = ANY(ARRAY[${playerId}, ''])`;

/** An open round's players have no totals stored, so their stakes are read from the ledger. */
function amountOf(operatorId: string, column: 'staked' | 'paid', playerId?: string): Sql {
  if (!playerId) return verbatim(`r.${column}`);
  const stored = sql`(SELECT (player ->> ${column === 'staked' ? 4 : 5}::int)::numeric FROM ${PLAYERS} player
                      WHERE player ->> 0 = ${playerId} LIMIT 1)`;
  const inPlay = inPlayOf(
    operatorId,
    sql`r.id`,
    walletColumn(sql`key`, operatorId, playerId, sql`r.currency`),
  );
  return sql`coalesce(${stored}, ${column === 'staked' ? inPlay : sql`0`})`;
}

function fits(operatorId: string, filter: Filter): Sql {
  const { roundId, playerId, sessionId, tableId, gameId, status, currency } = filter;
  const between = (column: 'staked' | 'paid', least?: number, most?: number) =>
    (least ?? most) !== undefined &&
    sql`${amountOf(operatorId, column, playerId)} BETWEEN ${least ?? 0} AND ${most ?? Number.MAX_SAFE_INTEGER}`;
  return allOf(
    roundId && sql`r.id = ${roundId}`,
    tableId && sql`r.table_id = ${tableId}`,
    gameId && sql`r.game_id = ${gameId}`,
    currency && sql`r.currency = ${currency}`,
    status && (status === 'open' ? sql`r.ended_at IS NULL` : sql`r.status = ${status}`),
    playerId && hasPlayer(0, playerId),
    sessionId && sql`(${hasPlayer(1, sessionId)} OR strpos(r.events, ${decidedIn(sessionId)}) > 0)`,
    between('staked', filter.minStaked, filter.maxStaked),
    between('paid', filter.minPaid, filter.maxPaid),
  );
}

const ofSession = (column: Sql, operatorId: string, sessionId: string) =>
  sql`(SELECT ${column} FROM sessions WHERE operator_id = ${operatorId} AND id = ${sessionId})`;

const playerOf = (operatorId: string, { playerId, sessionId }: Filter) =>
  playerId ?? (sessionId && ofSession(sql`player_id`, operatorId, sessionId));

/**
 * Whether `player_rounds mine` lists a round of the wallet `w` in this period and at this table.
 * The index by table joins both keys in one, so that Postgres cannot choose to read the whole wallet instead.
 */
function isListed(operatorId: string, period: Period, tableId?: string | Sql): Sql {
  const isOfWallet = tableId
    ? sql`mine.wallet_key::text || ' ' || mine.table_id = w.key::text || ' ' || ${tableId}::text`
    : sql`mine.wallet_key = w.key`;
  return sql`mine.operator_id = ${operatorId} AND ${isOfWallet} AND ${within('mine.ended_at', period)}`;
}

/**
 * Whether the round `mine` of the wallet `w` ended at a time when the session could have played in it. A round may outlast its
 * session. But a player has one round at a time at each table, so only the next round to end at each table can do that.
 */
function isDuringSession(operatorId: string, sessionId: string): Sql {
  const start = ofSession(sql`started_at`, operatorId, sessionId);
  // A command that is under way as the session ends may commit a little later.
  const end = ofSession(
    sql`greatest(ended_at, expires_at) + interval '1 minute'`,
    operatorId,
    sessionId,
  );
  return sql`mine.ended_at BETWEEN ${start} AND greatest(${end}, (
    SELECT max(next.ended_at) FROM tables t, LATERAL (
      SELECT ended_at, round_id FROM player_rounds mine WHERE ${isListed(operatorId, {}, sql`t.id`)} AND mine.ended_at > ${end}
      ORDER BY ended_at LIMIT 1) next
    WHERE t.operator_id = ${operatorId} AND t.currency = w.currency
      AND (SELECT started_at FROM rounds WHERE operator_id = ${operatorId} AND id = next.round_id) <= ${end}))`;
}

/** The tables that have the filter's game and currency, which a table never changes. Undefined if the filter names neither. */
export async function findTableIds(
  from: Reader,
  operatorId: string,
  { gameId, currency }: Pick<Filter, 'gameId' | 'currency'>,
): Promise<string[] | undefined> {
  if (!gameId && !currency) return undefined;
  const tables = await from.rows(sql<{ id: string }>`
    SELECT id FROM tables WHERE operator_id = ${operatorId}
    AND ${allOf(gameId && sql`game_id = ${gameId}`, currency && sql`currency = ${currency}`)}`);
  return tables.map(({ id }) => id);
}

/** `RoundRow`s. With `keyset`, no more of each index is read than a page can need. */
export function endedRounds(operatorId: string, filter: Filter, keyset?: Keyset): Sql {
  const { roundId, sessionId, tableId, currency } = filter;
  const playerId = playerOf(operatorId, filter);
  const matches = sql`r.operator_id = ${operatorId} AND ${fits(operatorId, filter)}`;
  if (!playerId) return endedRoundsOfAll(matches, filter, keyset);
  const isCandidate = allOf(
    isListed(operatorId, filter, tableId),
    roundId && sql`mine.round_id = ${roundId}`,
    sessionId && isDuringSession(operatorId, sessionId),
  );
  return sql`(
    SELECT own.* FROM wallets w, LATERAL (
      SELECT ${ENDED_ROUND} FROM player_rounds mine,
      LATERAL (SELECT * FROM rounds WHERE operator_id = ${operatorId} AND id = mine.round_id LIMIT 1) r
      WHERE ${isCandidate} AND ${matches}
      ${keyset?.window('mine.ended_at', 'mine.round_id') ?? sql`OFFSET 0`}) own
    WHERE w.operator_id = ${operatorId} AND w.player_id = ${playerId} AND ${allOf(currency && sql`w.currency = ${currency}`)})`;
}

function endedRoundsOfAll(matches: Sql, filter: Filter, keyset?: Keyset): Sql {
  const tableIds = filter.tableId ? [filter.tableId] : filter.tableIds;
  const select = (isAtTable: Sql) => sql`(
    SELECT ${ENDED_ROUND} FROM rounds r WHERE ${matches} AND ${within('r.ended_at', filter)} AND ${isAtTable}
    ${keyset?.window('r.ended_at', 'r.id') ?? sql``})`;
  // Void rounds have an index of their own.
  if (!tableIds || filter.status === 'void') return select(sql`true`);
  if (!keyset) return select(sql`r.table_id = ANY(${tableIds})`);
  // The range adds nothing, but Postgres takes it for rare, and so does not read all tables' rounds by time instead.
  return sql`(SELECT newest.* FROM unnest(${tableIds}::text[]) t (id),
              LATERAL ${select(sql`r.table_id = t.id AND r.table_id BETWEEN t.id AND t.id`)} newest)`;
}

/** The `Totals` of the players `own`, as JSON, which holds any sum. `checkTotals` refuses one that is not exact. */
export const TOTALS = sql`json_build_object(
  'rounds', count(*), 'staked', coalesce(sum((own ->> 4)::bigint), 0), 'paid', coalesce(sum((own ->> 5)::bigint), 0))`;

export function checkTotals({ staked, paid }: Totals, remedy: string): void {
  if ([staked, paid].every(Number.isSafeInteger)) return;
  throw new Refusal('invalid_request', `The totals are out of range: ${remedy}.`);
}

function openRounds(operatorId: string, filter: Filter): Sql {
  const playerId = playerOf(operatorId, filter);
  return sql`(
    SELECT * FROM (SELECT ${OPEN_ROUND} FROM ${openInstances(operatorId)}
                   AND ${allOf(playerId && isOpenToPlayer(sql`p`, playerId))}) r
    WHERE ${fits(operatorId, filter)} AND ${within('r.started_at', filter)})`;
}

/** The rounds that an operator finished, each with `from_seq`, `key_id` and `reason`. */
export const finishes = (operatorId: string): Sql => sql`(
  SELECT ${ENDED_ROUND}, c.after -> 'fromSeq' AS from_seq, c.key_id, c.reason FROM changes c
  JOIN rounds r ON r.operator_id = ${operatorId} AND r.ended_at = c.at AND r.id::text = c.subject_id
  WHERE c.operator_id = ${operatorId} AND c.action = 'finished')`;

/** Rounds to be shown, wherever they are. */
@Injectable()
export class RoundsRepository {
  private readonly withinReach: Loader<
    { id: string; playerId: string },
    RoundRow & WalletSnapshot & { owed: number }
  >;
  private readonly leaves: Loader<{ id: string }, { mac: string | null; index: number | null }>;

  constructor(database: Database) {
    this.leaves = new Loader(
      database,
      { id: 'uuid' },
      (operatorId) => sql`
        SELECT (SELECT mac FROM seal_queue WHERE operator_id = ${operatorId} AND round_id = asked.id),
               (SELECT index FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = asked.id)`,
    );
    this.withinReach = new Loader(
      database,
      { id: 'uuid', playerId: 'text' },
      (operatorId) => sql`
        SELECT r.*, ${WALLET_SNAPSHOT}, ${owedForRound(operatorId, sql`asked.player_id`, sql`r.id`)} AS owed
        FROM ${withId(operatorId, sql`asked.id`, isOpenToPlayer(sql`p`, sql`asked.player_id`))} r
        ${joinWallet(operatorId, sql`asked.player_id`, sql`r.currency`)}`,
    );
  }

  /** An ended round, or one at the player's own table instances or a shared one, with their built-in balance. */
  async findForPlayer(operatorId: string, playerId: string, id: string) {
    return found(await this.withinReach.find(operatorId, { id, playerId }), `round ${id}`);
  }

  /** An ended round's MAC while it waits to be sealed, and then its index in the log. */
  findLeaf(operatorId: string, id: string) {
    return this.leaves.find(operatorId, { id });
  }
}

/** The first event that an operator's finish played, if that is how the round ended. */
export async function findFinish(from: Reader, operatorId: string, id: string) {
  const [finish] = await from.rows(sql<FinishNote>`
    SELECT from_seq, reason, key_id, ${keyNameOf(operatorId, sql`f.key_id`)} AS key_name
    FROM ${finishes(operatorId)} f WHERE id = ${id}`);
  return finish ?? null;
}

/** With its rules and terms as they are stored now, never as a server remembers them. */
export async function getRoundWithConfig(
  from: Reader,
  operatorId: string,
  id: string,
): Promise<RoundRow & TableConfig> {
  const [round] = await from.rows(sql<RoundRow & TableConfig>`
    SELECT r.*, v.rules, v.terms FROM ${withId(operatorId, id)} r ${joinTableConfig(operatorId)}`);
  return found(round, `round ${id}`);
}

/** The rounds at these indexes of the log. */
export function findSealedRounds(from: Reader, operatorId: string, indexes: number[]) {
  return from.rows(sql<RoundRow & TableConfig & { index: number; leafHash: string }>`
    SELECT r.*, v.rules, v.terms FROM (
      SELECT l.index, substr(l.hashes, 1, 32) AS leaf_hash, sealed.* FROM log_leaves l, LATERAL (
        SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = l.round_id LIMIT 1) sealed
      WHERE l.operator_id = ${operatorId} AND l.index = ANY(${indexes})) r
    ${joinTableConfig(operatorId)} ORDER BY r.index`);
}

/** It reads nothing else of the round, which may be damaged. */
export async function getRoundStatus(
  from: Reader,
  operatorId: string,
  id: string,
): Promise<RoundRow['status']> {
  const [round] = await from.rows(sql<RoundRow>`SELECT status FROM ${withId(operatorId, id)} r`);
  return found(round, `round ${id}`).status;
}

/** Those of an ended round's players whose history has it. */
export async function findListedPlayers(
  from: Reader,
  { operatorId, id, endedAt, currency, tableId }: RoundRow,
): Promise<string[]> {
  const listed = await from.rows(sql<{ playerId: string }>`
    SELECT w.player_id FROM rounds r, ${PLAYERS} player
    JOIN wallets w ON w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (player ->> 0, ${currency})
    JOIN player_rounds mine ON mine.operator_id = ${operatorId}
     AND (mine.wallet_key, mine.ended_at, mine.round_id, mine.table_id) = (w.key, ${endedAt}, ${id}, ${tableId})
    WHERE r.operator_id = ${operatorId} AND r.id = ${id}`);
  return listed.map(({ playerId }) => playerId);
}

/** Whether the player ended more rounds than this in the filter's period and at its table. */
export async function hasMoreRoundsThan(
  from: Reader,
  operatorId: string,
  filter: Filter,
  count: number,
): Promise<boolean> {
  const more = await from.rows(sql`
    SELECT FROM wallets w, LATERAL (SELECT FROM player_rounds mine WHERE ${isListed(operatorId, filter, filter.tableId)} OFFSET 0) listed
    WHERE w.operator_id = ${operatorId} AND w.player_id = ${filter.playerId} OFFSET ${count} LIMIT 1`);
  return more.length > 0;
}

/** One player's, by currency. */
export async function sumPlayerTotals(
  from: Reader,
  operatorId: string,
  filter: Filter,
): Promise<Exact<HistoryTotals>[]> {
  const rows = await from.rows(sql<ExactAsText<HistoryTotals>>`
    SELECT currency, (totals ->> 'rounds') AS rounds, (totals ->> 'staked') AS staked, (totals ->> 'paid') AS paid FROM (
      SELECT currency, ${TOTALS} AS totals FROM ${endedRounds(operatorId, { ...filter, status: 'settled' })} r, ${PLAYERS} own
      WHERE own ->> 0 = ${filter.playerId} GROUP BY currency) summed
    ORDER BY currency`);
  return rows.map((row) => parseSums<HistoryTotals>(row, ['rounds', 'staked', 'paid']));
}

/** The end of the operator's `count`th round before the page, if there are that many. */
export async function findNthNewestEnd(
  from: Reader,
  operatorId: string,
  period: Period,
  keyset: Keyset,
  count: number,
): Promise<Time | undefined> {
  const [round] = await inIndexOrder(from).rows(sql<{ endedAt: Time }>`
    SELECT ended_at FROM rounds WHERE operator_id = ${operatorId} AND ${within('ended_at', period)} AND ended_at <= ${keyset.latest}
    ORDER BY ended_at DESC OFFSET ${count} LIMIT 1`);
  return round?.endedAt;
}

const positionOf = (round: RoundRow): [Time, string] => [
  round.endedAt ?? round.startedAt,
  round.id,
];

/** Newest first, by their end, or by their start while they are open. Ended rounds are looked for only in `spans`. */
export async function listRounds(
  from: Reader,
  operatorId: string,
  filter: Filter,
  keyset: Keyset,
  spans: Spans = [filter],
) {
  // Open rounds are read first, so that a round which ends meanwhile is not missed.
  const open = await from.rows(sql<RoundRow>`
    SELECT * FROM ${openRounds(operatorId, filter)} r WHERE true ${keyset.window('started_at', 'id')}`);
  const mayHaveEnded = [undefined, 'settled', 'void'].includes(filter.status);
  const ended = await keyset.collect(mayHaveEnded ? spans : [], (span) =>
    inIndexOrder(from).rows(sql<RoundRow>`
      SELECT * FROM ${endedRounds(operatorId, { ...filter, ...span }, keyset)} r WHERE true ${keyset.window('ended_at', 'id')}`),
  );
  const byId = new Map([...open, ...ended].map((round) => [round.id, round]));
  const oldestFirst = sortedBy([...byId.values()], (round) => positionOf(round).join());
  return keyset.page(oldestFirst.reverse(), positionOf);
}
