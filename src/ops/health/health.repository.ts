import { FORMATS, STACKED_OFFSET } from '../../evidence';
import { ago, type Sql, sql } from '../../infra/db';
import { logFaults, oldestWaiting, sealingLag } from '../../log';
import { EDITED_ROLLUPS } from '../../reports';
import { IS_STUCK } from '../../wallet';
import { WITNESS_LAG, WITNESS_REFUSALS } from '../../witnesses';
import type { Series } from './gauges';
import { OVERDUE_SECONDS } from './status.dto';

export const WITNESS_SECONDS = 600;

/** Readiness needs a real commit, because reads also work on a standby, or while a synchronous replica is missing. */
export const TEST_WRITE = sql<never>`UPDATE heartbeat SET beat_at = beat_at WHERE id = 1`;

/** That write fits in its page, so it works on a full disk too. These statements need a new temporary file. */
export const TEST_DISK_SPACE = [
  sql`SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true)`,
  sql`SELECT count(*) FROM generate_series(1, 10000)`,
];

/** After an outage, work that piled up gets the full time again. */
const isOverdue = (oldest: Sql) => sql`coalesce(
  (${oldest}) < ${ago(OVERDUE_SECONDS)}
  AND resumed_at < ${ago(OVERDUE_SECONDS)}, false)`;

/** "format > 1" lets Postgres use a partial index. */
export const FAILING_CHECKS = sql<Record<string, boolean>>`
  SELECT (SELECT count(*) > 0 FROM (${logFaults(sql`true`)}) faults) AS log,
         ${isOverdue(oldestWaiting(sql`true`))} AS sealing,
         ${isOverdue(sql`SELECT min(deadline) FROM places WHERE wake_at IS NOT NULL`)} AS deadlines,
         (SELECT count(*) > 0 FROM places WHERE format > 1 AND format % ${STACKED_OFFSET} NOT BETWEEN 1 AND ${FORMATS.length} AND round_id IS NOT NULL) AS formats,
         (${WITNESS_REFUSALS}) > 0 OR (${WITNESS_LAG}) > ${WITNESS_SECONDS} AS witnesses,
         (SELECT count(*) > 0 FROM ${EDITED_ROLLUPS}) AS sums,
         current_setting('fsync') = 'off' AS durability
  FROM heartbeat WHERE id = 1`;

/** The gauges that are read from the database, across all operators. */
export const DATABASE_GAUGES: Record<string, [help: string, value: Sql]> = {
  log_faults: [
    'Logs, rounds and entries that the sealer refused',
    sql`SELECT count(*) FROM (${logFaults(sql`true`)}) faults`,
  ],
  sealing_lag_seconds: [
    'Age of the oldest round or entry waiting to be sealed',
    sealingLag(sql`true`),
  ],
  overdue_deadlines: [
    'Deadlines that lapsed over two seconds ago',
    sql`SELECT count(*) FROM places WHERE wake_at IS NOT NULL AND deadline < now() - interval '2 seconds'`,
  ],
  witness_refusals: ['Logs that a witness refuses to cosign', WITNESS_REFUSALS],
  witness_lag_seconds: ['The longest that a witness has not cosigned a log', WITNESS_LAG],
  sums_unlike_rows: [
    'Rollups that were edited, or differ from their rows',
    sql`SELECT count(*) FROM ${EDITED_ROLLUPS}`,
  ],
  stretches_amiss: [
    'Rollups that cover a faulty round',
    sql`SELECT count(*) FROM stretches WHERE finding = 'rounds_amiss'`,
  ],
  sweep_lag_seconds: [
    'The longest that a rollup has not been compared with its rows',
    sql`SELECT greatest(0, extract(epoch FROM now() - min(checked_at))) FROM stretches`,
  ],
  stuck_wallet_calls: [
    'Credits and rollbacks that failed or are held',
    sql`SELECT count(*) FROM wallet_calls WHERE ${IS_STUCK}`,
  ],
};

/** The gauges that are read from the database, with a series for each operator that they apply to. */
export const OPERATOR_GAUGES = {
  stuck_wallet_calls: [
    'An operator’s credits and rollbacks that failed or are held',
    sql<Series<'operator'>>`
      SELECT operator_id AS operator, coalesce(stuck, 0) AS value
      FROM (SELECT DISTINCT operator_id FROM operator_wallets) known
      FULL JOIN (SELECT operator_id, count(*) AS stuck FROM wallet_calls WHERE ${IS_STUCK} GROUP BY 1) counts USING (operator_id)`,
  ],
  disabled_webhooks: [
    'An operator’s webhooks that are disabled',
    sql<Series<'operator'>>`
      SELECT operator_id AS operator, count(*) FILTER (WHERE status = 'disabled') AS value
      FROM webhooks WHERE status <> 'deleted' GROUP BY 1`,
  ],
} as const;

export interface TableCurrency {
  operator: string;
  currency: string;
  /** Null for a built-in currency. */
  decimals: number | null;
}

export const TABLE_CURRENCIES = sql<TableCurrency>`
  SELECT DISTINCT t.operator_id AS operator, t.currency, c.decimals
  FROM tables t LEFT JOIN currencies c ON c.operator_id = t.operator_id AND c.code = t.currency`;
