import { type DataSource, MigrationExecutor, type QueryRunner } from 'typeorm';
import { Refusal, UsageError } from '../common';
import type { Keyring } from '../crypto';
import { ADVISORY_LOCKS } from './advisory-locks';
import type { Database, Reader, Transaction } from './database';
import { isReadOnly, sqlStateOf } from './errors';
import { Installation } from './installation.entity';
import { INSTALL_GUARD } from './restores/restore-guard.repository';
import { sql } from './sql';
import { MAINTENANCE } from './transaction-options';

const NOT_PERMITTED = '42501';

export interface Migrated {
  /** The names of the migrations that ran. */
  migrated: string[];
  keyring: Keyring;
  isSandbox: boolean;
}

/** Is told whether a sandbox made the database, or null if the database is empty. It may throw, before anything changes. */
type Admit = (isSandbox: boolean | null) => Omit<Migrated, 'migrated'>;

/** Brings the schema up to date. */
export async function migrate(database: Database, admit: Admit): Promise<Migrated> {
  try {
    return await database.transaction(MAINTENANCE, async (tx) => {
      await takeTurnToMigrate(tx);
      await allowSchemaChangesOnCitus(tx);
      const rows = await readInstallation(tx);
      const { keyring, isSandbox } = admit(rows && rows[0]?.isSandbox === true);
      await followIfInstalled(tx, keyring);
      const { dataSource, queryRunner } = tx.entities;
      Object.assign(queryRunner?.data ?? {}, { keyring, tx });
      const applied = await new MigrationExecutor(
        dataSource,
        queryRunner,
      ).executePendingMigrations();
      const tooNew = await newerSchemaThan(dataSource, tx);
      if (tooNew) throw new UsageError(tooNew);
      if (!(await followIfInstalled(tx, keyring)))
        await tx
          .repository(Installation)
          .insert({ id: 1, fingerprint: keyring.fingerprint, isSandbox });
      await tx.rows(INSTALL_GUARD);
      return { migrated: applied.map((migration) => migration.name), keyring, isSandbox };
    });
  } catch (error) {
    const cause = error instanceof Refusal ? error.cause : error;
    throw sqlStateOf(cause) ? explained(cause as Error) : error;
  }
}

/**
 * A transaction's lock also holds behind PgBouncer. It is waited for as long as a migration may
 * take, unlike the lock on a table, behind which all play would wait too.
 */
export async function takeTurnToMigrate(tx: Transaction): Promise<void> {
  await tx.rows(sql`
    SELECT set_config('lock_timeout', '0', true), pg_advisory_xact_lock(${ADVISORY_LOCKS.migration}),
           set_config('lock_timeout', before, true)
    FROM current_setting('lock_timeout') before`);
}

/** PostgreSQL without Citus accepts these settings and ignores them. */
export async function allowSchemaChangesOnCitus(tx: Reader): Promise<void> {
  // Citus changes functions and foreign keys only in a transaction that uses one connection to each worker.
  await tx.rows(sql`SET LOCAL citus.multi_shard_modify_mode = 'sequential'`);
  // Citus calls a trigger unsafe because it sees only its own shard. Ours look at one operator's rows.
  await tx.rows(sql`SET LOCAL citus.enable_unsafe_triggers = on`);
}

/**
 * Runs the statements of a migration's script one by one, because Citus sends a query's whole text to
 * each shard. A semicolon at the end of a line ends a statement.
 */
export async function runStatements(runner: QueryRunner, script: string): Promise<void> {
  for (const statement of script.split(/;$/m)) await runner.query(statement);
}

/** For a migration that must authenticate what an earlier release stored. */
export const keyringOf = (runner: QueryRunner): Keyring =>
  (runner.data as { keyring: Keyring }).keyring;

/** For a migration that reads plain rows, as the server does. */
export const readerOf = (runner: QueryRunner): Reader => (runner.data as { tx: Reader }).tx;

/** Says why this release must not use the database. A migration that it can live with is named `Additive…`. */
export async function newerSchemaThan(source: DataSource, reader: Reader): Promise<string | null> {
  const known = source.migrations.map(({ constructor }) => constructor.name);
  const [newer] = await reader.rows(sql<{ name: string }>`
    SELECT name FROM migrations WHERE name <> ALL(${known}) AND name NOT LIKE 'Additive%' ORDER BY id LIMIT 1`);
  return newer
    ? `The database's schema is too new for this release (it has the migration ${newer.name}): upgrade the program.`
    : null;
}

function explained(error: Error): UsageError {
  if (sqlStateOf(error) === NOT_PERMITTED) {
    return new UsageError(
      `This role may not migrate or use the database (${error.message}): run "ventuno migrate --grant ROLE" as its owner.`,
    );
  }
  const why = isReadOnly(error)
    ? 'it is a standby, or default_transaction_read_only is on'
    : error.message;
  return new UsageError(`The database could not be migrated, and is unchanged: ${why}.`);
}

/** It reads the table as any release has left it, and gives null if there is no such table. */
async function readInstallation(tx: Reader) {
  const [table] = await tx.rows(sql`SELECT WHERE to_regclass('installation') IS NOT NULL`);
  type Row = Omit<Installation, 'isSandbox'> & { isSandbox?: boolean; secretFingerprint?: string };
  return table ? tx.rows(sql<Row>`TABLE installation`) : null;
}

/** Migrations must sign with the database's secret. */
async function followIfInstalled(tx: Reader, keyring: Keyring): Promise<boolean> {
  const [row] = (await readInstallation(tx)) ?? [];
  if (row) keyring.follow({ ...row, fingerprint: row.secretFingerprint ?? row.fingerprint });
  return row !== undefined;
}
