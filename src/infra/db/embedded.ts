import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { lock } from 'proper-lockfile';
import { UsageError } from '../common';
import { openFiles } from './embedded-files';

export interface Embedded {
  url: string;
  secret: string;
  close(): Promise<void>;
}

/** Whatever the URL leaves out is taken from variables such as PGSSLMODE, which are meant for other databases. */
const OWN_SETTINGS = 'sslmode=disable&sslnegotiation=postgres&options=-cjit=off';

/** PostgreSQL inside this process, for trying the product. It has one connection. */
export async function openEmbedded(dataDir: string, givenSecret?: string): Promise<Embedded> {
  const unlock = await lockFolder(dataDir);
  const secret = givenSecret ?? (await secretIn(dataDir));
  const db = await openFiles(join(dataDir, 'postgres'));

  // It asks for no password, so its socket sits in a folder that only this user can enter.
  const privateDir = mkdtempSync(join(tmpdir(), 'ventuno-'));
  const socket = process.platform === 'win32' ? undefined : join(privateDir, '.s.PGSQL.5432');
  const server = new PGLiteSocketServer(socket ? { db, path: socket } : { db, port: 0 });
  await server.start();
  const address = socket ? `${encodeURIComponent(privateDir)}:5432` : server.getServerConn();

  return {
    url: `postgres://postgres@${address}/postgres?${OWN_SETTINGS}`,
    secret,
    async close() {
      await server.stop();
      await db.close();
      rmSync(privateDir, { recursive: true, force: true });
      await unlock();
    },
  };
}

/** PGlite has no lock of its own, and two processes on one folder lose rows. */
async function lockFolder(dataDir: string): Promise<() => Promise<void>> {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // The retries outlast the lock of a process that was killed.
    const retries = { retries: 14, factor: 1, minTimeout: 500 };
    return await lock(dataDir, { lockfilePath: join(dataDir, 'lock'), stale: 6000, retries });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(
      code === 'ELOCKED'
        ? `The data folder ${dataDir} is in use by another ventuno: stop that one, or set VENTUNO_DATA_DIR.`
        : `The data folder ${dataDir} (VENTUNO_DATA_DIR) cannot be used: ${message}.`,
    );
  }
}

async function secretIn(dataDir: string): Promise<string> {
  const file = join(dataDir, 'secret');
  if (!existsSync(file))
    await writeFile(file, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
  return readFileSync(file, 'utf8').trim();
}
