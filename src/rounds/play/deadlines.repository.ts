import type { Time } from '../../infra/common';
import {
  type Database,
  only,
  perOperator,
  PLAY,
  POLL,
  RESUMED_AT,
  RowSet,
  sql,
} from '../../infra/db';
import { NEXT_LOOK } from '../instances.repository';
import type { InstanceKey } from '../stored/table-instance.entity';

export type OpenAt = InstanceKey & { roundId: string };

type Woken = OpenAt & { hasLapsed: boolean | null };

export const BATCH = 100;

/**
 * Any server beats twice a second. A longer silence means that none could serve, and a step of the
 * clock in either direction counts as one.
 */
const BEAT = sql`
  UPDATE heartbeat
  SET resumed_at = CASE WHEN abs(extract(epoch FROM now() - beat_at)) > 1.5 THEN now() ELSE resumed_at END,
      beat_at = now()
  WHERE id = 1 AND extract(epoch FROM now() - beat_at) NOT BETWEEN -1.5 AND 0.4`;

const due = (count: number) => sql`
  SELECT operator_id, player_id, table_id FROM places WHERE wake_at <= now() ORDER BY wake_at LIMIT ${count}`;

const KEYS = new RowSet<Omit<InstanceKey, 'operatorId'>>({ playerId: 'text', tableId: 'text' });

/** A lapsed round is left to this server for two seconds, which only spares the others the same work. */
const wake = (operatorId: string, instances: InstanceKey[]) => sql<Woken>`
  UPDATE places p SET wake_at = woken.next
  FROM ${KEYS.select(instances)} asked, LATERAL (
    SELECT deadline <= now() AS has_lapsed,
           CASE WHEN deadline <= now() THEN now() + interval '2 seconds'
                WHEN round_id IS NOT NULL THEN least(deadline, ${NEXT_LOOK}) END AS next
    FROM places WHERE operator_id = ${operatorId} AND (player_id, table_id) = (asked.player_id, asked.table_id)
      AND wake_at <= now() FOR NO KEY UPDATE SKIP LOCKED) woken
  WHERE p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = (asked.player_id, asked.table_id)
  RETURNING p.operator_id, p.player_id, p.table_id, p.round_id, woken.has_lapsed`;

const BEGAN_AT = sql`(
  SELECT p.deadline - interval '1 second' * (terms ->> CASE p.status WHEN 'betting' THEN 'bettingSeconds' ELSE 'turnSeconds' END)::int
  FROM table_versions v WHERE v.operator_id = p.operator_id AND (v.table_id, v.version) = (p.table_id, p.table_version))`;

/** Beats, and looks at up to `count` table instances whose time has come. */
export async function pollDeadlines(database: Database, count: number) {
  const [, beats, instances] = (await database.batch<unknown>(
    [BEAT, RESUMED_AT, due(count)],
    POLL,
  )) as [unknown, { resumedAt: Time }[], InstanceKey[]];
  return { ...only(beats), woken: await database.rows(perOperator(instances, wake), PLAY) };
}

/** Rounds that began before the outage ended and are due soon, or that began by a clock since set back. */
export function findCutShort(
  database: Database,
  resumedAt: Time,
  after: InstanceKey,
): Promise<OpenAt[]> {
  return database.rows(
    sql<OpenAt>`
      SELECT operator_id, player_id, table_id, round_id FROM places p
      WHERE wake_at IS NOT NULL AND deadline > now()
        AND (operator_id, player_id, table_id) > (${after.operatorId}, ${after.playerId}, ${after.tableId})
        AND (${BEGAN_AT} > now() + interval '1.5 seconds' OR (deadline < ${NEXT_LOOK} AND ${BEGAN_AT} < ${resumedAt}))
      ORDER BY operator_id, player_id, table_id LIMIT ${BATCH}`,
    PLAY,
  );
}
