import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { type Extension, PGlite } from '@electric-sql/pglite';

/** Windows can sync neither a folder nor a file that is open only for reading. */
const isWindows = process.platform === 'win32';

/** Emscripten's bridge to Node's files, through which PGlite writes. */
interface NodeFiles {
  /** Turns Node's error into one that PostgreSQL sees. */
  tryFSOperation(operation: () => void): void;
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
}

/** The bridge has no `fsync`, so PostgreSQL's calls to it would do nothing. */
const withFsync: Extension = {
  name: 'fsync',
  setup(_, options: { preRun?: unknown[] }) {
    const addFsync = ({ NODEFS }: { NODEFS: NodeFiles }) => {
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (!isWindows || fstatSync(nfd).isFile()) NODEFS.tryFSOperation(() => fsyncSync(nfd));
        return 0;
      };
    };
    const preRun = [...(options.preRun ?? []), addFsync];
    return Promise.resolve({ emscriptenOpts: { ...options, preRun } });
  },
};

/** `-F` turns syncing off, and Emscripten ignores the `fdatasync` that PostgreSQL would use for its log. */
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

/** Opens the database in a folder, making it if need be. Each commit reaches the disk before it is answered. */
export async function openFiles(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await createFiles(folder);
  return PGlite.create(folder, { startParams: START_PARAMS, extensions: { withFsync } });
}

/** A first start that is cut short must not leave half a database for the next start to find. */
async function createFiles(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const name of ['.', ...readdirSync(draft, { recursive: true, encoding: 'utf8' })])
    syncPath(join(draft, name));
  renameSync(draft, folder);
  syncPath(dirname(folder));
}

function syncPath(path: string): void {
  if (isWindows) return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
