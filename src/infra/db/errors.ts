import { Refusal } from '../common';

/** The SQLSTATE of an error from Postgres; TypeORM copies it onto its own errors. */
export function sqlStateOf(error: unknown): string {
  const { code, severity } = Object(error) as { code?: unknown; severity?: unknown };
  return typeof code === 'string' && severity !== undefined ? code : '';
}

export const isDuplicate = (error: unknown): boolean => sqlStateOf(error) === '23505';

/** Two reads for one decision saw different moments. */
export class Conflict extends Error {}

/**
 * The only constraints that two honest commands can race for. Any other is a broken invariant.
 * Citus names one only in the message, and with its shard's number.
 */
const RACED = /\b(ledger_by_key|ledger_covered|wallets_covered)(_\d+)?\b/;

/** Somebody else committed first. Nothing was written: load and decide again. */
export function isConflict(error: unknown): boolean {
  if (error instanceof Conflict || sqlStateOf(error).startsWith('40')) return true;
  return sqlStateOf(error).startsWith('23') && RACED.test((error as Error).message);
}

const WORKER_LOST =
  /^(could not (make changes to shard|commit transaction)|failure on connection|connection to the remote node)/;

/** Citus has no code for it, and may pass on any of libpq's words. The worker may have committed first. */
function isWorkerLost(error: unknown): boolean {
  if (sqlStateOf(error) !== 'XX000') return false;
  const { message, where } = error as { message: string; where?: string };
  return WORKER_LOST.test(message) || !!where?.includes('while executing command on');
}

/** A lost connection, exhausted resources, a timeout, a shutdown, or a failed disk. */
export const isOutage = (error: unknown): boolean =>
  /^(08|53|57|58|25P03|25P04)/.test(sqlStateOf(error)) || isWorkerLost(error);

/** A standby, or `default_transaction_read_only`. */
export const isReadOnly = (error: unknown): boolean => sqlStateOf(error) === '25006';

const isDiskFull = (error: unknown): boolean => sqlStateOf(error) === '53100';

/** `idle_session_timeout` ended the connection just as it was taken from the pool. */
export const isIdleTooLong = (error: unknown): boolean => sqlStateOf(error) === '57P05';

/** A statement ran past its limit. */
export const isTooSlow = (error: unknown): boolean =>
  error instanceof Refusal && sqlStateOf(error.cause) === '57014';

/** The restore guard's fence refused a transaction before it did anything. */
export const isUnchecked = (error: unknown): boolean =>
  error instanceof Refusal && sqlStateOf(error.cause) === '57V01';

export const isLockTimeout = (error: unknown): boolean => sqlStateOf(error) === '55P03';

/** A pooler put the prepared statement on another connection, or a migration changed its columns. */
export const isUnusableStatement = (error: unknown): boolean =>
  ['26000', '42P05', '0A000'].includes(sqlStateOf(error));

/** The cause goes to the log, and not to the caller. */
export const unavailable = (what: string, cause: unknown): Refusal =>
  Object.assign(new Refusal('unavailable', `${what} Send the same request again.`), { cause });

function describeOutage(cause: unknown): string {
  if (isReadOnly(cause)) return 'The database is read-only.';
  return isDiskFull(cause) ? 'The database’s disk is full.' : 'The database did not answer.';
}

export const databaseAway = (cause: unknown): Refusal => unavailable(describeOutage(cause), cause);

/** For work that looks for a row before it inserts that row. If another server inserted it first, the second attempt finds it. */
export const retryOnDuplicate = <T>(attempt: () => Promise<T>): Promise<T> =>
  attempt().catch((error: unknown) => {
    if (isDuplicate(error)) return attempt();
    throw error;
  });
