import { Refusal } from '../refusal';

/** The SQLSTATE of an error from Postgres; TypeORM copies it onto its own errors. */
export function sqlStateOf(error: unknown): string {
  const { code, severity } = Object(error) as { code?: unknown; severity?: unknown };
  return typeof code === 'string' && severity !== undefined ? code : '';
}

const UNIQUE_VIOLATION = '23505';
const CHECK_VIOLATION = '23514';

export const isDuplicate = (error: unknown): boolean => sqlStateOf(error) === UNIQUE_VIOLATION;

/** A number or time that JavaScript cannot hold exactly. */
export class UnreadableValue extends Error {}

/** Two reads for one decision saw different moments. */
export class Conflict extends Error {}

/** Somebody else committed first. Nothing was written: load and decide again. */
export function isConflict(error: unknown): boolean {
  if (error instanceof Conflict) return true;
  const state = sqlStateOf(error);
  if (state !== CHECK_VIOLATION) return state === UNIQUE_VIOLATION || state.startsWith('40');
  // The balance that covered a stake was spent meanwhile.
  return (error as { constraint?: string }).constraint?.endsWith('_covered') ?? false;
}

/** A lost connection, exhausted resources, a shutdown, a failed disk, or a standby. */
export const isOutage = (error: unknown): boolean => /^(08|53|57|58|25006)/.test(sqlStateOf(error));

export const isLockTimeout = (error: unknown): boolean => sqlStateOf(error) === '55P03';

/** A pooler put the prepared statement on another connection, or a migration changed its columns. */
export const isUnusableStatement = (error: unknown): boolean =>
  ['26000', '42P05', '0A000'].includes(sqlStateOf(error));

export const databaseAway = (cause: unknown): Refusal =>
  Object.assign(
    new Refusal('unavailable', 'The database did not answer. Send the same request again.'),
    { cause },
  );
