import type { Client, Pool } from 'pg';
import type { DataSource } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver';
import { callerLeft } from '../common';
import { Connection } from './connection';
import { databaseAway, isIdleTooLong, isOutage, isReadOnly } from './errors';

/** Postgres answers a transaction's BEGIN at once, so this much silence means a dead connection. */
const FIRST_ANSWER_MS = 1000;

/** One that answered this recently is spared the early answer, which costs a packet. */
const JUST_NOW_MS = 5;

interface BorrowOptions {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Lends connections for a bounded time, and replaces those that a firewall or a failover has spoilt. */
export class ConnectionPool {
  readonly pool: Pool;
  private readonly openedAt = new WeakMap<object, number>();
  private readonly returnedAt = new WeakMap<object, number>();
  /** When one connection breaks, all connections that were open at the time have probably broken too. */
  private trustedFrom = 0;

  constructor(private readonly source: DataSource) {
    this.pool = (source.driver as PostgresDriver).master as Pool;
    this.pool.on('connect', (client) => {
      this.openedAt.set(client, performance.now());
      // An error can arrive before the first borrower listens, and would then end the process.
      client.on('error', () => void client.end());
    });
    this.pool.on('release', (_, client) => this.returnedAt.set(client, performance.now()));
  }

  /**
   * `work` is run again if an old connection turns out to be spoilt. A silent one may yet have
   * committed, so a write that is sent in one piece must be harmless to repeat.
   */
  async lend<T>(options: BorrowOptions, work: (connection: Connection) => Promise<T>): Promise<T> {
    for (let isRetry = false; ; isRetry = true) {
      const { connection, isNew } = await this.borrow();
      const mayRetry = !isNew && !isRetry;
      const stopWatching = watch(connection, options, mayRetry && connection.isSuspect);
      try {
        if (options.signal?.aborted) throw callerLeft();
        return await work(connection);
      } catch (error) {
        const isSpoilt = await tidyUp(connection, error);
        if (options.signal?.aborted) throw callerLeft();
        if (isSpoilt) this.trustedFrom = performance.now();
        if (isSpoilt && mayRetry) continue;
        throw connection.isClosed || isOutage(error) ? databaseAway(error) : error;
      } finally {
        stopWatching();
        await connection.release();
      }
    }
  }

  private async borrow(): Promise<{ connection: Connection; isNew: boolean }> {
    const askedAt = performance.now();
    for (;;) {
      const runner = this.source.createQueryRunner();
      const client = (await runner.connect().catch((error: unknown) => {
        throw databaseAway(error);
      })) as Client;
      const idleMs = performance.now() - (this.returnedAt.get(client) ?? 0);
      const connection = new Connection(client, runner, idleMs > JUST_NOW_MS);
      const openedAt = this.openedAt.get(client) ?? 0;
      if (openedAt >= this.trustedFrom) return { connection, isNew: openedAt >= askedAt };
      connection.close();
      await connection.release();
    }
  }
}

/** Closes the connection when its time is up or its caller leaves. Gives the function that stops this. */
function watch(connection: Connection, { timeoutMs, signal }: BorrowOptions, isSuspect: boolean) {
  const close = () => connection.close();
  let isWatching = true;
  // A busy process runs its timers before it reads its sockets, so look only after it has.
  const closeIfSilent = () =>
    setImmediate(() => {
      if (isWatching && !connection.hasAnswered) close();
    });
  const timers = [setTimeout(close, timeoutMs)];
  if (isSuspect) timers.push(setTimeout(closeIfSilent, FIRST_ANSWER_MS));
  signal?.addEventListener('abort', close);
  return () => {
    isWatching = false;
    timers.forEach(clearTimeout);
    signal?.removeEventListener('abort', close);
  };
}

/** Ends the failed transaction, and says whether the fault was the connection's own. */
async function tidyUp(connection: Connection, error: unknown): Promise<boolean> {
  if (isReadOnly(error) || isIdleTooLong(error)) {
    // Closed in mid-transaction, a connection is dropped by a pooler too.
    connection.close();
    return true;
  }
  const wasSilent = connection.isClosed && !connection.hasAnswered;
  await connection.rollBack();
  return wasSilent;
}
