import { Injectable } from '@nestjs/common';
import { FORMATS } from '../../evidence';
import { ago, Database, only, PLAY, type Sql, sql, sqlStateOf } from '../../infra/db';
import { LOG_FAULTS, OLDEST_WAITING } from '../../log';
import { EDITED_ROLLUPS, ROLLUP_CHECK_LAG } from '../../reports';
import { IS_STUCK } from '../../wallet';
import { WITNESS_LAG, WITNESS_REFUSALS } from '../../witnesses';
import { OVERDUE_SECONDS } from './status.dto';

type Troubles = Record<
  'log' | 'sealing' | 'deadlines' | 'formats' | 'witnesses' | 'sums' | 'durability',
  boolean
>;

export const WITNESS_SECONDS = 600;

const OVER_SET_LIMIT = '53400';

/** A real commit, since a standby or a missing synchronous replica still answers reads. */
const WRITE = sql<never>`UPDATE heartbeat SET beat_at = beat_at WHERE id = 1`;

/** That write fits in its page, so it works on a full disk too. These rows spill into a new temporary file. */
const NEEDS_ROOM = [
  sql`SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true)`,
  sql`SELECT count(*) FROM generate_series(1, 10000)`,
];

/** What piled up in an outage has its time again. */
const isOverdue = (oldest: Sql) => sql`coalesce(
  (${oldest}) < ${ago(OVERDUE_SECONDS)}
  AND resumed_at < ${ago(OVERDUE_SECONDS)}, false)`;

/** "format > 1" lets Postgres use a partial index. */
const FAULTS = sql<Troubles>`
  SELECT (SELECT count(*) > 0 FROM (${LOG_FAULTS}) faults) AS log,
         ${isOverdue(OLDEST_WAITING)} AS sealing,
         ${isOverdue(sql`SELECT min(deadline) FROM places WHERE wake_at IS NOT NULL`)} AS deadlines,
         (SELECT count(*) > 0 FROM places WHERE format > 1 AND format > ${FORMATS.length} AND round_id IS NOT NULL) AS formats,
         (${WITNESS_REFUSALS}) > 0 OR (${WITNESS_LAG}) > ${WITNESS_SECONDS} AS witnesses,
         (SELECT count(*) > 0 FROM ${EDITED_ROLLUPS}) AS sums,
         current_setting('fsync') = 'off' AS durability
  FROM heartbeat WHERE id = 1`;

const FIGURES = {
  logFaults: sql`SELECT count(*) FROM (${LOG_FAULTS}) faults`,
  sealingLag: sql`SELECT greatest(0, extract(epoch FROM now() - (${OLDEST_WAITING})))`,
  overdueDeadlines: sql`SELECT count(*) FROM places WHERE wake_at IS NOT NULL AND deadline < now() - interval '2 seconds'`,
  witnessRefusals: WITNESS_REFUSALS,
  witnessLag: WITNESS_LAG,
  sumsUnlikeRows: sql`SELECT count(*) FROM ${EDITED_ROLLUPS}`,
  stretchesAmiss: sql`SELECT count(*) FROM stretches WHERE finding = 'rounds_amiss'`,
  sweepLag: ROLLUP_CHECK_LAG,
  stuckCalls: sql`SELECT count(*) FROM wallet_calls WHERE ${IS_STUCK}`,
};

export type Figure = keyof typeof FIGURES;

/** What readiness and the metrics ask of the database, across all operators. */
@Injectable()
export class HealthRepository {
  constructor(private readonly database: Database) {}

  /** It fails unless the database takes a write, and has room for more. */
  async probe(): Promise<Troubles> {
    await this.database.rows(NEEDS_ROOM, PLAY).catch((error: unknown) => {
      // A `temp_file_limit` can refuse the file too, which says nothing about the disk.
      if (sqlStateOf((error as Error).cause) !== OVER_SET_LIMIT) throw error;
    });
    return only(await this.database.rows([WRITE, FAULTS], PLAY));
  }

  async readFigure(name: Figure): Promise<number> {
    const statement = sql<{
      value: number;
    }>`SELECT coalesce((${FIGURES[name]}), 0)::float8 AS value`;
    return only(await this.database.rows(statement)).value;
  }
}
