import { type DataSource, MigrationExecutor, type QueryRunner } from 'typeorm';
import type { Keyring } from '../keyring';
import { UsageError } from '../usage-error';
import { sqlStateOf } from './faults';
import { Installation } from './installation.entity';

export const MIGRATION_LOCK = 21_000_001;
const MIN_POSTGRES = 15;
const NOT_PERMITTED = '42501';

/** Brings the schema up to date, and gives the names of the migrations that it ran. */
export async function migrate(source: DataSource, keyring: Keyring): Promise<string[]> {
  const runner = source.createQueryRunner();
  try {
    return await runner.manager.transaction(async () => {
      await checkVersion(runner);
      // Servers that start together take turns. A transaction's lock also holds behind PgBouncer.
      await runner.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
      const executor = new MigrationExecutor(source, runner);
      const applied = await executor.executePendingMigrations();
      await checkSecret(runner, keyring);
      return applied.map((migration) => migration.name);
    });
  } catch (error) {
    throw sqlStateOf(error) ? explained(error as Error) : error;
  } finally {
    await runner.release();
  }
}

function explained(error: Error): UsageError {
  return new UsageError(
    sqlStateOf(error) === NOT_PERMITTED
      ? `This role may not migrate or use the database (${error.message}): run "ventuno migrate --grant ROLE" as its owner.`
      : `The database could not be migrated, and is unchanged: ${error.message}.`,
  );
}

async function checkVersion(runner: QueryRunner): Promise<void> {
  const [{ server_version: version }] = (await runner.query('SHOW server_version')) as [
    { server_version: string },
  ];
  if (parseInt(version, 10) < MIN_POSTGRES) {
    throw new UsageError(`PostgreSQL ${MIN_POSTGRES} or later is needed, and this is ${version}.`);
  }
}

async function checkSecret({ manager }: QueryRunner, keyring: Keyring): Promise<void> {
  const secretFingerprint = keyring.bytes('fingerprint/installation').toString('hex');
  const stored = await manager.findOneBy(Installation, { id: 1 });
  if (!stored) await manager.insert(Installation, { id: 1, secretFingerprint });
  else if (stored.secretFingerprint !== secretFingerprint) {
    throw new UsageError('VENTUNO_SECRET is not the secret that this database was made with.');
  }
}
