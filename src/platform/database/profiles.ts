import { type Sql, verbatim } from './sql';

/**
 * How a transaction is run. Each one sets all that it relies on for itself, since an administrator
 * may change any default, and behind a pooler the connection is not ours to keep.
 */
export interface Profile {
  settings: Sql;
  /** How long the server waits for the whole transaction, in case Postgres cannot keep its limits. */
  patienceMs: number;
}

const set = (name: string, value: string) => `set_config('${name}', '${value}', true)`;

const setIf = (condition: string, name: string, value: string) =>
  `CASE WHEN ${condition} THEN ${set(name, value)} END`;

const COMMON = [
  // Every other value puts a commit on this disk, and some on a standby's too.
  setIf("current_setting('synchronous_commit') = 'off'", 'synchronous_commit', 'on'),

  // How values are written and read.
  set('DateStyle', 'ISO, MDY'),
  set('TimeZone', 'UTC'),
  set('bytea_output', 'hex'),
  set('array_nulls', 'on'),
  // A conflict is an error to Postgres, and must not cost the connection.
  set('exit_on_error', 'off'),

  // These take locks back from a server that vanished: between statements, or halfway through one.
  set('idle_in_transaction_session_timeout', '5s'),
  set('tcp_keepalives_idle', '3'),
  set('tcp_keepalives_interval', '1'),
  set('tcp_user_timeout', '6s'),
  // From PostgreSQL 17. A provider's limit would cut reports and migrations short.
  setIf("current_setting('transaction_timeout', true) <> '0'", 'transaction_timeout', '0'),

  set('enable_indexscan', 'on'),
  set('enable_nestloop', 'on'),
];

function profile(lockMs: number, statementMs: number, ...more: string[]): Profile {
  const limits = [set('lock_timeout', `${lockMs}`), set('statement_timeout', `${statementMs}`)];
  return {
    settings: verbatim(`SELECT ${[...COMMON, ...limits, ...more].join(', ')}`),
    patienceMs: statementMs + 2000,
  };
}

/**
 * Play only ever finds rows by key. Left to itself Postgres would plan each batch anew, or keep a
 * table scan that it chose while the table was young. A batch hardly waits for a lock, since all
 * of its players wait with it.
 */
export const PLAY = profile(
  25,
  5000,
  set('plan_cache_mode', 'force_generic_plan'),
  ...['jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin'].map(
    (name) => set(name, 'off'),
  ),
);

export const ORDINARY = profile(100, 8000, set('jit', 'off'));

/** Reports and searches. Postgres looks up now and then, and stops if the connection was closed. */
export const HEAVY = profile(
  100,
  120_000,
  setIf("version() !~* 'windows|mingw|visual|wasm'", 'client_connection_check_interval', '250'),
);

/** Migrations and recovery, which a person runs and waits for. */
export const MAINTENANCE = profile(5000, 4 * 3_600_000);
