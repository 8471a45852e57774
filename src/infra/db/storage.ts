import type { ClientConfig } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { UsageError } from '../common';
import { readDatabaseUrl, type Settings } from '../config';
import { Keyring } from '../crypto';
import { entityTypes } from './column-types';
import { Database } from './database';
import type { Embedded } from './embedded';
import { migrate, type Migrated } from './migrate';
import { SnakeCaseNaming } from './naming';
import { RestoreGuard } from './restores/restore-guard';
import { checkDatabaseSettings, checkWorkers } from './settings-check';

export type Schema = Pick<DataSourceOptions, 'entities' | 'migrations'>;

export interface Storage extends Migrated {
  database: Database;
  guard: RestoreGuard;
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

function checkKind({ isSandbox, databaseUrl, dataDir }: Settings, isSandboxes: boolean): void {
  if (isSandbox === isSandboxes) return;
  const [what, variable] = databaseUrl
    ? ['The database at DATABASE_URL', 'DATABASE_URL']
    : [`The data folder ${dataDir}`, 'VENTUNO_DATA_DIR'];
  throw new UsageError(
    isSandbox
      ? `${what} was not made by a sandbox, so it may hold real play. Give the sandbox an empty one, with ${variable}.`
      : `${what} belongs to a sandbox, so it can never hold real play. Use "ventuno sandbox", or change ${variable}.`,
  );
}

/**
 * A sandbox has keys of its own, even if it is given a casino's secret. So nothing that it signs or
 * stores is authentic in real play. No variable can hold a NUL, so no secret gives the same keys.
 */
function keyringFor(isSandbox: boolean, secret: string, previous?: string): Keyring {
  const prefix = isSandbox ? 'sandbox\0' : '';
  return new Keyring(prefix + secret, previous && prefix + previous);
}

/**
 * Connects, checks the database's settings, migrates, and checks the secret. A server takes only a database
 * of its own kind. The host's other commands take either kind, and make an empty database a real one.
 */
export async function openStorage(
  settings: Settings,
  schema: Schema,
  { takesEitherKind = false } = {},
): Promise<Storage> {
  const located = await locate(settings);
  let source: DataSource | undefined;
  const close = async () => {
    await source?.destroy();
    await located.close();
  };
  try {
    source = await connect(located.url, schema, settings.databaseUrl ? settings.poolSize : 1);
    const database = new Database(source);
    const warnings = await checkDatabaseSettings(database);
    if (trustsAnyCertificate(source.options.extra as ClientConfig))
      warnings.push(anyCertificateIn('DATABASE_URL'));
    if (settings.readUrl && readDatabaseUrl(settings.readUrl).some(trustsAnyCertificate))
      warnings.push(anyCertificateIn('VENTUNO_READ_URL'));
    const { migrated, keyring, isSandbox } = await migrate(database, (found) => {
      const isSandbox = found ?? settings.isSandbox;
      if (!takesEitherKind) checkKind(settings, isSandbox);
      return { isSandbox, keyring: keyringFor(isSandbox, located.secret, settings.previousSecret) };
    });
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
      isSandbox,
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
