import { mkdir, open, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { digestOf, type LogName } from '../../evidence';
import { UsageError } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import type { SavedCrossCheck } from '../cross-check/cross-check';
import { naming } from '../input/files';
import { type KeptCheckpoint, keptCheckpointOf } from '../input/kept-checkpoint';
import type { SavedSums } from './sums';
import type { SavedVoids } from './voids';

/** All that one run hands to the next. */
export interface State {
  format: 1;
  verifierKey: string;
  /** The latest checkpoints that passed. */
  notes: Partial<Record<LogName, string>>;
  trail: SavedCrossCheck;
  sums: SavedSums;
  voids: SavedVoids;
  printBytes: number;
}

export const freshState = (verifierKey: string): State => ({
  format: 1,
  verifierKey,
  notes: {},
  trail: { rounds: 0, entries: 0, markedAt: null },
  sums: { closedBefore: null, hours: [] },
  voids: { byKey: [], charts: [] },
  printBytes: 0,
});

export function keptOf({ notes }: State, log: LogName): KeptCheckpoint | undefined {
  return keptCheckpointOf(notes[log] ?? '');
}

/** The auditor's own folder, which one run at a time may use. */
export class StateFolder {
  private constructor(
    readonly path: string,
    readonly release: () => Promise<void>,
  ) {}

  static open(path: string): Promise<StateFolder> {
    return naming(path, async () => {
      await mkdir(path, { recursive: true });
      const release = await lock(path, { lockfilePath: join(path, '.lock'), stale: 120_000 }).catch(
        (error: unknown) => {
          throw (error as NodeJS.ErrnoException).code === 'ELOCKED'
            ? new UsageError('another audit is using it')
            : error;
        },
      );
      return new StateFolder(path, release);
    });
  }

  file(...names: string[]): string {
    return join(this.path, ...names);
  }

  /** It passes from one of these keys to a later one. */
  read(keys: string[]): Promise<State> {
    const file = this.file('state.json');
    return naming(file, async () => {
      const text = await readFile(file, 'utf8').catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      });
      const state = text === undefined ? freshState(keys.at(-1) ?? '') : stateIn(text);
      if (keys.includes(state.verifierKey)) return state;
      throw new UsageError(
        `it belongs to the key ${state.verifierKey}: if that was retired, give it too, before the new one. Another operator needs a folder of its own`,
      );
    });
  }

  /** The state goes last, so that a run which is cut short has not counted. */
  async write(state: State, dated: Record<string, Record<string, object>>): Promise<void> {
    const date = new Date().toISOString().replaceAll(':', '');
    for (const [folder, files] of Object.entries(dated)) {
      await mkdir(this.file(folder), { recursive: true });
      for (const [name, value] of Object.entries(files)) {
        await writeWhole(this.file(folder, `${date}-${name}.json`), JSON.stringify(value, null, 2));
      }
    }
    await writeWhole(
      this.file('state.json'),
      JSON.stringify({ state, digest: digestOf(nodeHashes, state) }),
    );
  }
}

function stateIn(text: string): State {
  try {
    const { state, digest } = JSON.parse(text) as { state: State; digest: string };
    if ((state.format as number) !== 1) throw new UsageError('it is from a later release');
    if (digest === digestOf(nodeHashes, state)) return state;
  } catch (error) {
    if (error instanceof UsageError) throw error;
  }
  throw new UsageError(
    'it is damaged: restore it, or start a new folder and check that with verify --since',
  );
}

async function writeWhole(path: string, text: string): Promise<void> {
  const file = await open(`${path}.new`, 'w');
  try {
    await file.writeFile(`${text}\n`);
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(`${path}.new`, path);
}
