import { setTimeout as sleep } from 'node:timers/promises';
import { isLockTimeout, unavailable } from './errors';

const TIMEOUT_MS = 3000;
const PAUSE_MS = 100;

/**
 * Postgres gives up on a lock within moments, and the waiting is done here, between attempts.
 * So whoever waits holds no connection, and no lock that would make others wait in turn.
 */
export class LockWait {
  private until: number | undefined;

  /** Pauses before another attempt, or throws if `error` is not worth one. */
  async after(error: unknown): Promise<void> {
    if (!isLockTimeout(error)) throw error;
    this.until ??= performance.now() + TIMEOUT_MS;
    if (performance.now() > this.until) throw unavailable('A row stayed locked.', error);
    await sleep(PAUSE_MS * (0.5 + Math.random()));
  }

  async outlast<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        await this.after(error);
      }
    }
  }
}
