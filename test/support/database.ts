import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, isInstalled } from './postgres';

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

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'ventuno-test-'));

/** An empty database: `{ url, drop }`, and the settings that it needs. */
export async function freshDatabase() {
  if (clusterUrl) return { ...(await createDatabase(clusterUrl)), settings: {} };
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
