import type { Time } from '../infra/common';
import { allOf, type Reader, sortedBy, type Sql, sql, verbatim } from '../infra/db';
import { inIndexOrder, type Keyset, type Period, type Spans, within } from '../infra/http';
import { inPlayOf, walletColumn } from '../wallet';
import {
  ENDED_ROUND,
  hasPlayer,
  isOpenToPlayer,
  OPEN_ROUND,
  openInstances,
  PLAYERS,
} from './round-sql';
import { decidedIn } from './stored/event-lines';
import type { RoundRow } from './stored/stored-round';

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
export function isListed(operatorId: string, period: Period, tableId?: string | Sql): Sql {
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

function openRounds(operatorId: string, filter: Filter): Sql {
  const playerId = playerOf(operatorId, filter);
  return sql`(
    SELECT * FROM (SELECT ${OPEN_ROUND} FROM ${openInstances(operatorId)}
                   AND ${allOf(playerId && isOpenToPlayer(sql`p`, playerId))}) r
    WHERE ${fits(operatorId, filter)} AND ${within('r.started_at', filter)})`;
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
