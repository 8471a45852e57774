import { type Sql, verbatim } from './sql';

/**
 * How a transaction is run. Each one sets all that it relies on for itself, since an administrator
 * may change any default, and behind a pooler the connection is not ours to keep.
 */
export interface TransactionOptions {
  settings: Sql;
  /** For Citus, which passes a setting on to its workers only if it comes as a SET LOCAL. */
  workerSettings: Sql[];
  /** How long the server waits for the whole transaction, in case Postgres cannot keep its limits. */
  timeoutMs: number;
  /** Its statements are prepared, so each must find its rows by key. */
  isPrepared?: boolean;
  /** All of its reads see the same moment. */
  isSnapshot?: boolean;
  /** It cannot write, so its commit need not be counted. */
  isReadOnly?: boolean;
  /** It is refused while play is halted, and a lock in its way is an error at once. */
  isPlayWrite?: boolean;
  /** See `queued`. */
  queue?: string;
  /** It stops when this aborts. */
  signal?: AbortSignal;
  /** A statement that runs first, and may fail the transaction. */
  precondition?: Sql;
  /** It passes this fence, in order to learn why the fence refuses. */
  passes?: 'secret' | 'guard';
}

/** With a condition, it is set only where that holds. */
type Setting = [name: string, value: string, condition?: string];

const COMMON: Setting[] = [
  // Every other value puts a commit on this disk, and some on a standby's too.
  ['synchronous_commit', 'on', "current_setting('synchronous_commit') = 'off'"],

  // How values are written and read.
  ['DateStyle', 'ISO, MDY'],
  ['TimeZone', 'UTC'],
  ['bytea_output', 'hex'],
  ['array_nulls', 'on'],
  // A conflict is an error to Postgres, and must not cost the connection.
  ['exit_on_error', 'off'],

  // These take locks back from a server that vanished: between statements, or halfway through one.
  ['idle_in_transaction_session_timeout', '5s'],
  ['tcp_keepalives_idle', '3'],
  ['tcp_keepalives_interval', '1'],
  ['tcp_user_timeout', '6s'],
  // From PostgreSQL 17. A provider's limit would cut reports and migrations short.
  ['transaction_timeout', '0', "current_setting('transaction_timeout', true) <> '0'"],

  ['enable_indexscan', 'on'],
  ['enable_nestloop', 'on'],
];

/** What the coordinator cannot see to for a worker. */
const OF_WORKERS = /^(DateStyle|TimeZone|bytea_output|array_nulls|lock_timeout|jit|enable_\w+)$/;

function set([name, value, condition]: Setting): string {
  const call = `set_config('${name}', '${value}', true)`;
  return condition ? `CASE WHEN ${condition} THEN ${call} END` : call;
}

function withLimits(lockMs: number, statementMs: number, ...more: Setting[]): TransactionOptions {
  const all: Setting[] = [
    ...COMMON,
    ['lock_timeout', `${lockMs}`],
    ['statement_timeout', `${statementMs}`],
    ...more,
  ];
  const forWorkers = [
    // Citus needs a statement's values to find its worker.
    ['plan_cache_mode', 'force_custom_plan'],
    ['citus.propagate_set_commands', 'local'],
    // A worker's own value cannot be asked for here.
    ['synchronous_commit', 'on'],
    ...all.filter(([name]) => OF_WORKERS.test(name)),
  ];
  return {
    settings: verbatim(`SELECT ${all.map(set).join(', ')}`),
    workerSettings: forWorkers.map(([name, value]) => verbatim(`SET LOCAL ${name} = '${value}'`)),
    timeoutMs: statementMs + 2000,
  };
}

/**
 * Play only ever finds rows by key. Left to itself Postgres would plan each batch anew, or keep a
 * table scan that it chose while the table was young. A batch hardly waits for a lock, since all
 * of its players wait with it.
 */
const BY_KEY: Setting[] = [
  ['plan_cache_mode', 'force_generic_plan'],
  ...['jit', 'enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin'].map(
    (name): Setting => [name, 'off'],
  ),
];

export const PLAY: TransactionOptions = { isPrepared: true, ...withLimits(25, 5000, ...BY_KEY) };

export const PLAY_READ: TransactionOptions = { ...PLAY, isReadOnly: true };

export const PLAY_WRITE: TransactionOptions = { ...PLAY, isPlayWrite: true };

/** For a search for work that is due. Postgres would otherwise read all open work by another index, and sort it. */
export const POLL: TransactionOptions = {
  isPrepared: true,
  ...withLimits(25, 5000, ...BY_KEY, ['enable_sort', 'off']),
};

/** Transfers run under it, so its timeout must stay within the ledger's `MAX_COMMIT_SECONDS`. */
export const ORDINARY = withLimits(100, 8000, ['jit', 'off']);

export const SNAPSHOT: TransactionOptions = { ...ORDINARY, isSnapshot: true };

/**
 * For a write that takes locks. Transactions about one subject run one at a time, so requests that pile up behind
 * a locked row hold no connection. A subject is an operator, or `operator/` and a player or session.
 */
export const queued = (subject = ''): TransactionOptions => ({ ...ORDINARY, queue: subject });

/** Reports and searches. Postgres looks up now and then, and stops if the connection was closed. */
export const HEAVY = withLimits(
  100,
  120_000,
  ['jit', 'off'],
  ['client_connection_check_interval', '250', "version() !~* 'windows|mingw|visual|wasm'"],
);

/** Migrations and recovery, which a person runs and waits for. */
export const MAINTENANCE = withLimits(5000, 4 * 3_600_000);
