import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Logger } from '../config';
import { RestoreGuard } from '../db';

/** It resolves to true if more work is waiting, and then runs again without a pause. */
type Job = () => Promise<unknown>;

/** While the database is away each attempt opens a connection, so attempts are spaced out. */
const PAUSE_AFTER_FAILURE_MS = 250;
const MAX_REST_MS = 60_000;

/** Runs work off the request path. Jobs run only in a server, and finish before the database closes. */
@Injectable()
export class Scheduler implements OnApplicationShutdown {
  private readonly jobs = new Map<string, { pauseMs: number; run: Job; last?: Promise<unknown> }>();
  private readonly running = new Set<Promise<unknown>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly logger: Logger,
    private readonly guard: RestoreGuard,
  ) {
    // Each job listens while it pauses.
    setMaxListeners(0, this.stopping.signal);
  }

  every(pauseMs: number, name: string, run: Job): void {
    this.jobs.set(name, { pauseMs, run });
  }

  /** For work that moves money, signs the logs or calls outside, none of which may happen while play is halted. */
  everyUnlessHalted(pauseMs: number, name: string, run: Job): void {
    const ignoreIfHalted = (error: unknown) => {
      if (!this.guard.halt) throw error;
    };
    this.every(pauseMs, name, async () => !this.guard.halt && run().catch(ignoreIfHalted));
  }

  /** Runs a job once, after any run that is under way. */
  runNow(name: string): Promise<unknown> {
    const job = this.jobs.get(name);
    if (!job) throw new Error(`there is no job named "${name}"`);
    return (job.last = job.last?.then(job.run, job.run) ?? job.run());
  }

  start(): void {
    for (const [name, { pauseMs }] of this.jobs) void this.detach(name, this.repeat(pauseMs, name));
  }

  get stopped(): AbortSignal {
    return this.stopping.signal;
  }

  /** Follows `work` with a rest of so many times its length, which bounds its share of the time. False once stopped. */
  async paced<T>(times: number, work: () => Promise<T>): Promise<T | false> {
    const startedAt = performance.now();
    const result = !this.stopped.aborted && (await work());
    await this.pause(Math.min(times * (performance.now() - startedAt), MAX_REST_MS));
    return result;
  }

  /** Lets `work` outlive its request. A failure is logged, and gives null. */
  detach<T>(name: string, work: Promise<T>): Promise<T | null> {
    const settled = work
      .catch((error: unknown) => {
        this.logger.error({ error }, `${name} failed`);
        return null;
      })
      .finally(() => this.running.delete(settled));
    this.running.add(settled);
    return settled;
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    while (this.running.size > 0) await Promise.all(this.running);
  }

  private async repeat(pauseMs: number, name: string): Promise<void> {
    const { signal } = this.stopping;
    let failing = false;
    while (!signal.aborted) {
      let more = false;
      try {
        more = (await this.runNow(name)) === true;
        if (failing) this.logger.info({}, `${name} works again`);
        failing = false;
      } catch (error) {
        // It logs once for each outage, and not at each attempt.
        if (!failing) this.logger.error({ error }, `${name} failed`);
        failing = true;
      }
      const pause = failing ? Math.max(pauseMs, PAUSE_AFTER_FAILURE_MS) : pauseMs;
      if (!more) await this.pause(pause);
    }
  }

  private async pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.stopped }).catch(() => undefined);
  }
}
