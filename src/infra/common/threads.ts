import type { Piscina } from 'piscina';
import { packagePath } from './package-root';

/** What a worker's file exports. Each task takes and gives plain data. */
type TaskSet = Record<string, (input: never) => unknown>;

/** Tasks wait at their thread, so that the thread has work while the main thread is busy. */
export const TASKS_PER_THREAD = 4;

/** Worker threads that run the tasks of one file. Their owner must call `close`. */
export class Threads<Tasks extends TaskSet> {
  private constructor(private readonly pool: Piscina) {}

  /** `worker` is the path of the compiled file below `src`. */
  static async start<Tasks extends TaskSet>(
    worker: string,
    count: number,
  ): Promise<Threads<Tasks>> {
    // It is loaded only here, so that a command without threads starts sooner.
    const { Piscina } = await import('piscina');
    const filename = packagePath('dist/src', worker);
    return new Threads(
      new Piscina({
        filename,
        minThreads: count,
        maxThreads: count,
        concurrentTasksPerWorker: TASKS_PER_THREAD,
      }),
    );
  }

  run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<ReturnType<Tasks[Name]>> {
    return this.pool.run(input, { name, signal });
  }

  close(): Promise<void> {
    // A result that is already on its way finds its task gone, and the pool reports that as an error.
    this.pool.on('error', () => undefined);
    return this.pool.destroy();
  }
}
