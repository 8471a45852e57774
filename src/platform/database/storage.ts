import { DataSource, type DataSourceOptions } from 'typeorm';
import { Keyring } from '../keyring';
import type { Settings } from '../settings';
import { UsageError } from '../usage-error';
import { entityTypes } from './column-types';
import { Database } from './database';
import type { Embedded } from './embedded';
import { migrate } from './migrate';
import { SnakeCaseNaming } from './naming';

export type Schema = Pick<DataSourceOptions, 'entities' | 'migrations'>;

export interface Storage {
  database: Database;
  keyring: Keyring;
  /** The migrations that opening it ran. */
  migrated: string[];
  close(): Promise<void>;
}

export const dataSourceFor = (url: string, schema: Schema, poolSize: number): DataSource =>
  new DataSource({
    type: 'postgres',
    url,
    ...schema,
    poolSize,
    namingStrategy: new SnakeCaseNaming(),
    invalidWhereValuesBehavior: { undefined: 'throw', null: 'throw' },
    installExtensions: false,
    applicationName: 'ventuno',
    connectTimeoutMS: 5000,
    extra: { types: entityTypes, keepAlive: true, idleTimeoutMillis: 0 },
  });

/** Connects, migrates, and checks the secret. */
export async function openStorage(settings: Settings, schema: Schema): Promise<Storage> {
  const place = await placeOf(settings);
  const source = dataSourceFor(place.url, schema, settings.databaseUrl ? settings.poolSize : 1);
  const close = async () => {
    if (source.isInitialized) await source.destroy();
    await place.close();
  };
  try {
    await source.initialize().catch(unreachable);
    const keyring = new Keyring(place.secret);
    const migrated = await migrate(source, keyring);
    return { database: new Database(source), keyring, migrated, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function placeOf({ databaseUrl, secret, dataDir }: Settings): Promise<Embedded> {
  if (databaseUrl && secret) return { url: databaseUrl, secret, close: () => Promise.resolve() };
  // Loaded only when wanted: it is a whole database.
  const { openEmbedded } = await import('./embedded.js');
  return openEmbedded(dataDir, secret);
}

function unreachable({ message, code }: NodeJS.ErrnoException): never {
  throw new UsageError(
    `The database at DATABASE_URL cannot be reached: ${message || String(code)}.`,
  );
}
