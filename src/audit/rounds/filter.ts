import { allOf, type Sql, sql } from '../../platform/database/sql';
import { within } from '../../platform/http/paging';
import type { RoundFilter } from './search.dto';

type Filter = RoundFilter & { roundId?: string };

// Each query here gives `id` and `listed_at`, and can be read in that order from an index.

const byColumns = (operatorId: string, { roundId, tableId, gameId, status }: Filter): Sql =>
  allOf(
    sql`r.operator_id = ${operatorId}`,
    roundId && sql`r.id = ${roundId}`,
    tableId && sql`r.table_id = ${tableId}`,
    gameId && sql`r.game_id = ${gameId}`,
    status && sql`r.status = ${status}`,
  );

const inSession = (sessionId: string): Sql => sql`
  mine.player_id = (SELECT player_id FROM sessions WHERE id = ${sessionId})
  AND (mine.session_id = ${sessionId}
       OR EXISTS (SELECT FROM round_events WHERE round_id = r.id AND session_id = ${sessionId}))`;

export function endedRoundsMatching(operatorId: string, filter: Filter): Sql {
  const ended = sql`${byColumns(operatorId, filter)} AND r.ended_at IS NOT NULL`;
  const { playerId, sessionId } = filter;
  if (!playerId && !sessionId) {
    return sql`SELECT r.id, r.ended_at AS listed_at FROM rounds r WHERE ${ended} AND ${within('r.ended_at', filter)}`;
  }
  return sql`
    SELECT mine.round_id AS id, mine.listed_at FROM round_players mine JOIN rounds r ON r.id = mine.round_id
    WHERE ${ended} AND ${ofPlayer(operatorId, filter)} AND ${within('mine.listed_at', filter)}
      AND ${allOf(sessionId && sql`mine.listed_at >= (SELECT started_at FROM sessions WHERE id = ${sessionId})`)}`;
}

export function openRoundsMatching(operatorId: string, filter: Filter): Sql {
  const hasPlayer =
    (filter.playerId ?? filter.sessionId) &&
    sql`(SELECT true FROM round_players mine WHERE mine.round_id = r.id AND ${ofPlayer(operatorId, filter)})`;
  return sql`
    SELECT r.id, r.started_at AS listed_at FROM rounds r
    WHERE ${allOf(byColumns(operatorId, filter), hasPlayer)} AND r.ended_at IS NULL AND ${within('r.started_at', filter)}`;
}

const ofPlayer = (operatorId: string, { playerId, sessionId }: Filter): Sql =>
  allOf(
    sql`mine.operator_id = ${operatorId}`,
    playerId && sql`mine.player_id = ${playerId}`,
    sessionId && inSession(sessionId),
  );
