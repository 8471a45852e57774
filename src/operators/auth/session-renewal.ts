import { Refusal, type Time } from '../../infra/common';
import { BEGAN, NOW, plusSeconds, type Sql, sql } from '../../infra/db';

// This is not in the sessions module, because play reads and renews a session in its own two round trips.

export interface Liveness {
  isLive: boolean | null;
  needsRenewal: boolean | null;
}

/** A session may expire early by a hundredth of its idle time, and by 30 seconds at most. That spares a busy session a write on every request. */
const LAG = sql`least(interval '30 seconds', idle_seconds * interval '10 milliseconds')`;

const isLiveAt = (time: Sql) => sql`s.ended_at IS NULL AND s.expires_at > ${time}`;

export const IS_LIVE = isLiveAt(sql`clock_timestamp()`);

/** `IS_LIVE` for an UPDATE, in which Citus allows only the transaction's start time. */
export const WAS_LIVE = isLiveAt(BEGAN);

/** The condition of the index of open sessions. Use it to search for live sessions, and never to find a session by its id. */
export const IS_OPEN = sql`s.started_at >= '-infinity' AND s.ended_at IS NULL`;

/** The columns of `Liveness`, from `sessions s`. */
export const LIVENESS = sql`${IS_LIVE} AS is_live, s.expires_at + ${LAG} < ${NOW} + idle_seconds * interval '1 second' AS needs_renewal`;

export function checkLive(session: Liveness | null): asserts session {
  if (session?.isLive) return;
  throw new Refusal(
    'session_expired',
    'Open a new session. An open round goes on in the new session.',
  );
}

/**
 * A locked session is skipped, so that it does not delay the others. Its next request renews it. A
 * session that expired over a minute ago is skipped too, because a trigger would refuse the renewal.
 */
export const renewSessions = (operatorId: string, ids: readonly string[]): Sql => sql`
  UPDATE sessions SET expires_at = ${plusSeconds(BEGAN, sql`idle_seconds`)} WHERE operator_id = ${operatorId} AND id = ANY(ARRAY(
    SELECT id FROM sessions WHERE operator_id = ${operatorId} AND id = ANY(${ids}) AND ended_at IS NULL
      AND expires_at >= now() - interval '1 minute'
    FOR NO KEY UPDATE SKIP LOCKED))`;

/** Returns the ended sessions. It also ends sessions that have no key and began at or after `unnamedFrom`. */
export const endSessionsOfKeys = (
  operatorId: string,
  keyIds: string[],
  unnamedFrom: Time | null,
) => sql<{ id: string; keyId: string | null }>`
  UPDATE sessions s SET ended_at = greatest(started_at, ${BEGAN})
  WHERE operator_id = ${operatorId} AND ${IS_OPEN} AND ${WAS_LIVE}
    AND (key_id = ANY(${keyIds}) OR (key_id IS NULL AND started_at >= ${unnamedFrom})) RETURNING id, key_id`;
