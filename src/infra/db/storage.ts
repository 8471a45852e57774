import type { ClientConfig } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { UsageError } from '../common';
import { readDatabaseUrl, type Settings } from '../config';
import { Keyring } from '../crypto';
import { entityTypes } from './column-types';
import { Database } from './database';
import type { Embedded } from './embedded';
import { migrate } from './migrate';
import { SnakeCaseNaming } from './naming';
import { RestoreGuard } from './restores/restore-guard';
import { checkDatabaseSettings, checkWorkers } from './settings-check';

export type Schema = Pick<DataSourceOptions, 'entities' | 'migrations'>;

export interface Storage {
  database: Database;
  keyring: Keyring;
  guard: RestoreGuard;
  /** The migrations that opening it ran. */
  migrated: string[];
  /** About settings that put the data at risk. */
  warnings: string[];
  close(): Promise<void>;
}

const trustsAnyCertificate = ({ ssl }: ClientConfig) =>
  typeof ssl === 'object' && ssl.rejectUnauthorized === false;

const anyCertificateIn = (variable: string) =>
  `${variable} does not check the database’s certificate: sslmode=verify-full would`;

const dataSourceOn = (config: ClientConfig, schema: Schema, poolSize: number): DataSource =>
  new DataSource({
    type: 'postgres',
    ...schema,
    poolSize,
    namingStrategy: new SnakeCaseNaming(),
    invalidWhereValuesBehavior: { undefined: 'throw', null: 'throw' },
    installExtensions: false,
    applicationName: 'ventuno',
    connectTimeoutMS: 5000,
    extra: {
      types: entityTypes,
      idleTimeoutMillis: 0,
      // Soon enough that a firewall never takes a connection for abandoned.
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      // A frozen database never closes its end, which must not keep a stopping process alive.
      allowExitOnIdle: true,
      ...config,
    },
  });

/** Connects in the first way that the URL allows and the database accepts. */
export async function connect(
  url: string,
  schema: Schema,
  poolSize: number,
  variable = 'DATABASE_URL',
): Promise<DataSource> {
  const causes = new Set<string>();
  for (const config of readDatabaseUrl(url)) {
    try {
      return await dataSourceOn(config, schema, poolSize).initialize();
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      causes.add(message || String(code));
      // Only a refusal of TLS, or of its absence, is a reason to try the other way.
      if (!/SSL|encryption/.test(message)) break;
    }
  }
  throw new UsageError(`The database at ${variable} cannot be reached: ${[...causes].join('; ')}.`);
}

/** Connects, checks the database's settings, migrates, and checks the secret. */
export async function openStorage(settings: Settings, schema: Schema): Promise<Storage> {
  const located = await locate(settings);
  let source: DataSource | undefined;
  const close = async () => {
    await source?.destroy();
    await located.close();
  };
  try {
    source = await connect(located.url, schema, settings.databaseUrl ? settings.poolSize : 1);
    const [database, keyring] = [
      new Database(source),
      new Keyring(located.secret, settings.previousSecret),
    ];
    const warnings = await checkDatabaseSettings(database);
    if (trustsAnyCertificate(source.options.extra as ClientConfig))
      warnings.push(anyCertificateIn('DATABASE_URL'));
    if (settings.readUrl && readDatabaseUrl(settings.readUrl).some(trustsAnyCertificate))
      warnings.push(anyCertificateIn('VENTUNO_READ_URL'));
    const migrated = await migrate(database, keyring);
    database.fenceBy(keyring);
    await database.checkSchema();
    const guard = new RestoreGuard(database, !settings.databaseUrl);
    await guard.load();
    if (database.isDistributed) warnings.push(...(await checkWorkers(database)));
    if (settings.readUrl && database.isDistributed)
      warnings.push('VENTUNO_READ_URL is not used on Citus');
    return {
      database,
      keyring,
      guard,
      migrated,
      warnings: settings.databaseUrl ? warnings : [],
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function locate({ databaseUrl, secret, dataDir }: Settings): Promise<Embedded> {
  if (databaseUrl && secret) return { url: databaseUrl, secret, close: () => Promise.resolve() };
  // Loaded only when wanted: it is a whole database.
  const { openEmbedded } = await import('./embedded.js');
  return openEmbedded(dataDir, secret);
}
