import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { distribute, join as joinUp, onNode, workersOf } from './citus';
import { createDatabase, isInstalled, query } from './postgres';

const clusterUrl = process.env.TEST_DATABASE_URL;

function needing(isMet, what) {
  if (!isMet && process.env.CI) throw new Error(`CI needs ${what}: no test may be skipped.`);
  return isMet ? describe : describe.skip;
}

/** For tests that need several connections, which the embedded database cannot give. */
export const describeOnPostgres = (name, tests) => needing(clusterUrl, 'PostgreSQL')(name, tests);

/** For tests that start a cluster of their own or run pg_dump. */
export const describeWithPostgresTools = (name, tests) =>
  needing(clusterUrl && isInstalled, "PostgreSQL's programs")(name, tests);

export const isOnCitus = !!process.env.TEST_CITUS;

/** No package of Citus is at hand in CI, so these alone may be skipped there. */
export const describeOnCitus = isOnCitus ? describe : describe.skip;

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'ventuno-test-'));

/** Each worker gets a database of the same name. It is migrated, unless it is to stay empty. */
async function databaseOnCitus(isEmpty) {
  const database = await createDatabase(clusterUrl);
  const workers = await workersOf(clusterUrl);
  const name = new URL(database.url).pathname.slice(1);
  const onWorkers = (text) =>
    Promise.all(workers.map((node) => query(onNode(clusterUrl, node), text)));
  await onWorkers(`CREATE DATABASE ${name}`);
  await joinUp(database.url, workers);
  if (!isEmpty) await distribute(database.url);
  const drop = () => database.drop().then(() => onWorkers(`DROP DATABASE ${name} WITH (FORCE)`));
  return { ...database, drop };
}

/** A new database: `{ url, drop }`, and the settings that it needs. `isMigrated` saves time by cloning a template. */
export async function freshDatabase({ isEmpty = false, isMigrated = false } = {}) {
  if (isOnCitus) return { ...(await databaseOnCitus(isEmpty)), settings: {} };
  const template = isMigrated ? `TEMPLATE ${process.env.TEST_TEMPLATE}` : '';
  if (clusterUrl) return { ...(await createDatabase(clusterUrl, template)), settings: {} };
  const folder = scratchFolder();
  const child = fork(join(__dirname, 'embedded-process.js'), [folder]);
  const [url] = await once(child, 'message');
  const drop = async () => {
    child.disconnect();
    await once(child, 'exit');
    rmSync(folder, { recursive: true });
  };
  return { url, drop, settings: { VENTUNO_POOL_SIZE: '1' } };
}
