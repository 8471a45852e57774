import { availableParallelism } from 'node:os';
import type { Line } from '../../evidence';
import { inOrder, TASKS_PER_THREAD, Threads } from '../../infra/common';
import type tasks from './worker';

/** Fewer rounds are checked sooner than threads can start and warm up. */
const MIN_ROUNDS = 20_000;

/** The main thread reads every line too, so it needs a core, and cannot keep more threads busy. */
const MAX_THREADS = 3;

const BATCH_CHARACTERS = 256 * 1024;

/** How many threads are worth starting for an export that announces this many rounds. */
export const threadsFor = (rounds: number): number =>
  rounds < MIN_ROUNDS ? 0 : Math.min(availableParallelism() - 1, MAX_THREADS);

/**
 * Gives the same lines in the same order, while threads replay a bounded number of the lines to come.
 * A thread only marks the lines that pass. The reader checks every other line itself, so each finding
 * is made in one place, with or without threads.
 */
export async function* replayAhead(
  source: AsyncIterable<Line>,
  threadCount: number,
): AsyncGenerator<Line, void> {
  const threads = await Threads.start<typeof tasks>('verifier/threads/worker.js', threadCount);
  const replay = async (lines: Line[] | Error) => {
    if (!Array.isArray(lines)) throw lines;
    const hashes = await threads.run(
      'replayLines',
      lines.map(({ text }) => text),
    );
    return lines.map(({ number, text }, place): Line => {
      const hash = hashes[place];
      return { number, text, replayedLeaf: hash ? Buffer.from(hash, 'base64') : undefined };
    });
  };
  try {
    const batches = inOrder(batchesOf(source), threadCount * TASKS_PER_THREAD, replay);
    for await (const lines of batches) yield* lines;
  } finally {
    await threads.close();
  }
}

/** If the source fails, its error comes last, so that the lines before it are still checked. */
async function* batchesOf(source: AsyncIterable<Line>): AsyncGenerator<Line[] | Error, void> {
  let batch: Line[] = [];
  let characters = 0;
  try {
    for await (const line of source) {
      batch.push(line);
      characters += line.text.length;
      if (characters < BATCH_CHARACTERS) continue;
      yield batch;
      [batch, characters] = [[], 0];
    }
    yield batch;
  } catch (error) {
    yield batch;
    yield error as Error;
  }
}
