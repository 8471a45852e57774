import { type Database, perOperator, PLAY_READ, RowSet, sql } from '../../infra/db';
import { IS_LIVE, type SessionCaller } from '../../operators';
import { instanceKeyOf } from '../../rounds';
import { IS_TABLE_OPEN, isLogStopped } from '../../tables';
import { OWED_CALLS, walletInUse } from '../../wallet';
import { isSignedOut } from '../session-state.repository';

/** What a poll learns of one session. */
export interface SessionVersion {
  sessionId: string;
  isLive: boolean | null;
  instanceVersion: number;
  /** It changes whenever the session's view changes, except by the clock alone. */
  version: string;
}

type Watched = Pick<SessionCaller, 'sessionId'> & { ownerId: string };

const WATCHED = new RowSet<Watched>({ sessionId: 'uuid', ownerId: 'text' });

/** What is the same for every player at these tables. */
const tableVersions = (operatorId: string, tableIds: string[]) => sql`
  SELECT json_object_agg(t.id, md5(ROW(
    t.version, ${IS_TABLE_OPEN}, ${isLogStopped(operatorId)}, o.policy, ${walletInUse(operatorId, sql`t.currency`)})::text))
  FROM tables t JOIN operators o ON o.id = ${operatorId} WHERE t.operator_id = ${operatorId} AND t.id = ANY(${tableIds})`;

/**
 * Every open stream runs this, so it reads only counters. A player's version counts stakes and changes of
 * protection. The wallets' entries count every movement of the player's money, at any table.
 */
const selectVersions = (operatorId: string, callers: SessionCaller[]) => {
  const watched = callers.map((caller) => ({
    sessionId: caller.sessionId,
    ownerId: instanceKeyOf(caller).playerId,
  }));
  const tableIds = [...new Set(callers.map(({ tableId }) => tableId))];
  return sql<SessionVersion>`
    SELECT asked.session_id, found.* FROM ${WATCHED.select(watched)} asked, LATERAL (
      SELECT ${IS_LIVE} AS is_live, p.version AS instance_version, md5(ROW(
        ${IS_LIVE}, s.reality_check_due_at, s.lost, p.round_id, p.next_server_seed_hash, p.status = 'betting',
        (${tableVersions(operatorId, tableIds)}) ->> s.table_id,
        (SELECT version FROM players WHERE operator_id = ${operatorId} AND id = s.player_id),
        (SELECT ROW(sum(entries), max(balance_changed_at))::text FROM wallets WHERE operator_id = ${operatorId} AND player_id = s.player_id),
        (SELECT count(*) FROM ${OWED_CALLS} AND operator_id = ${operatorId} AND player_id = s.player_id),
        ${isSignedOut(operatorId)})::text) AS version
      FROM (SELECT * FROM sessions WHERE operator_id = ${operatorId} AND id = asked.session_id LIMIT 1) s, places p
      WHERE p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = (asked.owner_id, s.table_id) LIMIT 1) found`;
};

export async function findVersions(
  database: Database,
  callers: SessionCaller[],
): Promise<Map<string, SessionVersion>> {
  const rows = await database.rows(perOperator(callers, selectVersions), PLAY_READ);
  return new Map(rows.map((row) => [row.sessionId, row]));
}
