import { ago, type Sql, sql } from '../sql';
import type { CommitCounter } from './commit-counter';
import type { Inspection } from './restore-verdict';

/** A dump is restored into new tables, and a database that is made from a template has a new oid. */
const OIDS = sql`(SELECT oid FROM pg_database WHERE datname = current_database()), 'restore_guard'::regclass::oid`;

const IDENTITY = sql`concat_ws(' ', (SELECT system_identifier FROM pg_control_system()), ${OIDS})`;

/** A table gets a new file when it is emptied, as it is before a restore of the data alone. */
const RUN = sql`concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), pg_relation_filenode('restore_guard'), ${OIDS})`;

/** Until its first checkpoint, a promoted standby has its new timeline only in the second place. */
const TIMELINE = sql`(
  SELECT greatest(timeline_id, min_recovery_end_timeline) FROM pg_control_checkpoint(), pg_control_recovery())`;

const NOW_MS = sql`(extract(epoch FROM now()) * 1000)::bigint`;

/** It follows the clock, so that two restores of one backup get different generations. */
const NEXT_GENERATION = sql`greatest(generation + 1, ${NOW_MS})`;

const ADOPT = sql`identity = ${IDENTITY}, run = ${RUN}, timeline = ${TIMELINE}`;

/** A running server is seen several times in this long. */
const SEEN_SECONDS = 3;

/** Nothing is known of a database that has no row yet, so it is taken as it is. */
export const INSTALL_GUARD = sql`
  INSERT INTO restore_guard (id, identity, run, timeline, generation)
  VALUES (1, ${IDENTITY}, ${RUN}, ${TIMELINE}, ${NOW_MS}) ON CONFLICT DO NOTHING`;

export const inspect = (counter: CommitCounter) => sql<Inspection>`
  SELECT generation, unconfirmed_generation, recovered_generation, halt, ${RUN} AS run,
         identity = ${IDENTITY} AS is_same_database, g.run = ${RUN} AS is_same_run,
         timeline = ${TIMELINE} AS is_same_timeline, ${counter.hasLostCommits()} AS has_lost_commits,
         EXISTS (SELECT FROM servers WHERE run = g.run AND id <> ${counter.serverId} AND NOT is_stopped
                 AND seen_at > last.seen_at - ${SEEN_SECONDS} * interval '1 second') AS awaits_other_server,
         identity LIKE concat_ws(' ', '%', ${OIDS}) AS has_same_tables,
         CASE WHEN identity <> ${IDENTITY} THEN NOT has_operators() ELSE false END AS is_empty_copy,
         CASE WHEN NOT last.is_stopped THEN extract(epoch FROM now() - last.seen_at)::float8 END AS seconds_since_cut_off,
         coalesce(last.is_synchronous AND last.seen_at > pg_postmaster_start_time(), false) AS was_synchronous_standby
  FROM restore_guard g
  LEFT JOIN LATERAL (SELECT * FROM servers WHERE run = g.run ORDER BY seen_at DESC LIMIT 1) last ON true
  WHERE g.id = 1`;

/** An expression that fails its transaction unless the database is still as it was found. */
export const requireInspected = ({ run, generation, halt }: Inspection): Sql => sql`(
  SELECT refuse_unchecked_database() FROM restore_guard
  WHERE id = 1 AND (${RUN}, generation, halt) IS DISTINCT FROM (${run}::text, ${generation}::bigint, ${halt}::text))`;

export const registerServer = (id: string): Sql => sql`
  INSERT INTO servers (id, run, seen_at, is_synchronous)
  VALUES (${id}, ${RUN}, now(),
          current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') <> 'local'
            AND (SELECT count(*) = 1 FROM pg_stat_replication))
  ON CONFLICT (id) DO UPDATE SET (run, seen_at, is_synchronous) = (excluded.run, excluded.seen_at, excluded.is_synchronous)`;

export const markStopped = (id: string): Sql =>
  sql`UPDATE servers SET is_stopped = true WHERE id = ${id}`;

export const FORGET_OLD_SERVERS = sql`
  WITH gone AS (DELETE FROM servers WHERE seen_at < ${ago(7 * 86_400)} RETURNING id)
  DELETE FROM server_commits WHERE server_id IN (SELECT id FROM gone)`;

/** The servers that are running now, or that have played since PostgreSQL started. */
export const SERVERS_OF_THIS_RUN = sql`
  SELECT FROM servers s, restore_guard g
  WHERE s.run = ${RUN} AND (s.run = g.run OR (NOT is_stopped AND seen_at > ${ago(SEEN_SECONDS)}))`;

/** It does nothing if a recovery has begun since the inspection. */
export const haltForLostCommits = ({ recoveredGeneration }: Inspection): Sql => sql`
  UPDATE restore_guard SET halt = 'lost_commits'
  WHERE halt IS NULL AND recovered_generation = ${recoveredGeneration}`;

/** It does nothing if another server has done so, or has halted play, since the inspection. */
export const adoptRun = ({ generation }: Inspection, isConfirmed: boolean): Sql => sql`
  UPDATE restore_guard SET ${ADOPT}, generation = ${NEXT_GENERATION},
    unconfirmed_generation = CASE WHEN ${isConfirmed} THEN unconfirmed_generation ELSE ${NEXT_GENERATION} END
  WHERE halt IS NULL AND generation = ${generation}`;

export const BEGIN_RECOVERY = sql`
  UPDATE restore_guard SET ${ADOPT}, halt = 'recovering',
    generation = ${NEXT_GENERATION}, recovered_generation = ${NEXT_GENERATION}`;

export const END_RECOVERY = sql`UPDATE restore_guard SET halt = NULL WHERE halt = 'recovering'`;
