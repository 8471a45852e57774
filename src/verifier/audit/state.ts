import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { lock } from 'proper-lockfile';
import { digestOf, type LogName } from '../../evidence';
import { type Chunks, fileChunks, UsageError } from '../../infra/common';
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
  /** Where the cross-check stopped. The name is part of the stored format. */
  trail: SavedCrossCheck;
  sums: SavedSums;
  voids: SavedVoids;
  /** How many bytes of the file `fingerprints` count. */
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
    private readonly unlock: () => Promise<void>,
  ) {}

  static open(path: string): Promise<StateFolder> {
    return naming(path, async () => {
      await mkdir(path, { recursive: true });
      const options = { lockfilePath: join(path, '.lock'), stale: 120_000 };
      const unlock = await lock(path, options).catch((error: unknown) => {
        const isLocked = (error as NodeJS.ErrnoException).code === 'ELOCKED';
        throw isLocked ? new UsageError('another audit is using it') : error;
      });
      return new StateFolder(path, unlock);
    });
  }

  file(...names: string[]): string {
    return join(this.path, ...names);
  }

  /** Saves a download until `release`, and reads it back. */
  async saveDownload(chunks: Chunks): Promise<Chunks> {
    await mkdir(this.file('downloads'), { recursive: true });
    const file = this.file('downloads', randomUUID());
    await pipeline(chunks, createWriteStream(file));
    return fileChunks(file);
  }

  async release(): Promise<void> {
    await rm(this.file('downloads'), { recursive: true, force: true }).finally(this.unlock);
  }

  /** The state may belong to any of these keys, so that a folder outlives a retired key. */
  read(keys: string[]): Promise<State> {
    const file = this.file('state.json');
    return naming(file, async () => {
      const text = await readFile(file, 'utf8').catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      });
      const state = text === undefined ? freshState(keys.at(-1) ?? '') : stateIn(text);
      if (keys.includes(state.verifierKey)) return state;
      throw new UsageError(
        `it belongs to the key ${state.verifierKey}: if that key was retired, give it before the new key. Each operator needs a folder of its own`,
      );
    });
  }

  /** The state is written last, so that a run which is cut short does not count. */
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
  await writeFile(`${path}.new`, `${text}\n`, { flush: true });
  await rename(`${path}.new`, path);
}
