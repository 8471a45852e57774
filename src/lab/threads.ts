import { Threads } from '../infra/common';
import type tasks from './worker';

export const startThreads = (count: number): Promise<Threads<typeof tasks>> =>
  Threads.start('lab/worker.js', count);

/** Lends `work` some worker threads, and ends them when it is done. */
export async function withThreads<Result>(
  count: number,
  work: (threads: Threads<typeof tasks>) => Promise<Result>,
): Promise<Result> {
  const threads = await startThreads(count);
  try {
    return await work(threads);
  } finally {
    await threads.close();
  }
}
