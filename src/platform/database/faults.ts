import { Refusal } from '../refusal';

/** The SQLSTATE of an error from Postgres; TypeORM copies it onto its own errors. */
export function sqlStateOf(error: unknown): string {
  const { code, severity } = Object(error) as { code?: unknown; severity?: unknown };
  return typeof code === 'string' && severity !== undefined ? code : '';
}

export const isDuplicate = (error: unknown): boolean => sqlStateOf(error) === '23505';

/** A stored value that is not in the expected form, or that JavaScript cannot hold exactly. */
export class UnreadableValue extends Error {}

/** Two reads for one decision saw different moments. */
export class Conflict extends Error {}

/** The only constraints that two honest commands can race for. Any other is a broken invariant. */
const RACED = new Set(['ledger_by_key', 'ledger_covered', 'wallets_covered']);

/** Somebody else committed first. Nothing was written: load and decide again. */
export function isConflict(error: unknown): boolean {
  if (error instanceof Conflict || sqlStateOf(error).startsWith('40')) return true;
  return RACED.has((Object(error) as { constraint?: string }).constraint ?? '');
}

/** A lost connection, exhausted resources, a timeout, a shutdown, or a failed disk. */
export const isOutage = (error: unknown): boolean =>
  /^(08|53|57|58|25P03|25P04)/.test(sqlStateOf(error));

/** A standby, or `default_transaction_read_only`. */
export const isReadOnly = (error: unknown): boolean => sqlStateOf(error) === '25006';

/** `idle_session_timeout` ended the connection just as it was taken from the pool. */
export const isIdleTooLong = (error: unknown): boolean => sqlStateOf(error) === '57P05';

export const isLockTimeout = (error: unknown): boolean => sqlStateOf(error) === '55P03';

/** A pooler put the prepared statement on another connection, or a migration changed its columns. */
export const isUnusableStatement = (error: unknown): boolean =>
  ['26000', '42P05', '0A000'].includes(sqlStateOf(error));

/** The cause goes to the log, and not to the caller. */
export const unavailable = (what: string, cause: unknown): Refusal =>
  Object.assign(new Refusal('unavailable', `${what} Send the same request again.`), { cause });

export const databaseAway = (cause: unknown): Refusal =>
  unavailable(
    isReadOnly(cause) ? 'The database is read-only.' : 'The database did not answer.',
    cause,
  );
