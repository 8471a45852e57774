import { Piscina } from 'piscina';
import { packagePath } from '../infra/common';
import type tasks from './worker';

type Tasks = typeof tasks;

export type RunTask = <Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
) => Promise<ReturnType<Tasks[Name]>>;

/** Lends `work` some worker threads, and ends them when it is done. */
export async function withThreads<Result>(
  threads: number,
  work: (run: RunTask) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const pool = new Piscina({
    filename: packagePath('dist/src/lab/worker.js'),
    minThreads: threads,
    maxThreads: threads,
  });
  try {
    return await work((name, input) => pool.run(input, { name, signal }));
  } finally {
    await pool.destroy();
  }
}
