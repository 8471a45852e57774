import type { Client, Pool } from 'pg';
import type { DataSource, EntityManager, QueryRunner } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver';
import type { Time } from '../time';
import { databaseAway, isOutage, isUnusableStatement } from './faults';
import { Pipeline } from './pipeline';
import { NOW, type Sql, sql } from './sql';

export interface Reader {
  rows<Row>(statement: Sql<Row>): Promise<Row[]>;
}

export interface Transaction extends Reader {
  entities: EntityManager;
  now(): Promise<Time>;
}

const PLAY_PATIENCE_MS = 10_000;
const PATIENCE_MS = 120_000;

/**
 * Play only ever finds rows by key. Left to itself Postgres would plan each batch anew, or keep a
 * table scan that it chose while the table was young.
 */
const BY_KEY = sql`SELECT
  set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
  set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
  set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
  set_config('lock_timeout', '1500', true)`;

export class Database implements Reader {
  /** How many reads and writes are waiting in batches. */
  batched = 0;
  private prepares = true;

  constructor(private readonly source: DataSource) {}

  get pool(): Pool {
    return (this.source.driver as PostgresDriver).master as Pool;
  }

  /** How many wait for the database in all: the measure of overload. */
  get backlog(): number {
    return this.batched + this.pool.waitingCount;
  }

  rows<Row>(statement: Sql<Row>): Promise<Row[]> {
    return this.connected((connection) => connection.rows(statement));
  }

  entities<T>(work: (entities: EntityManager) => Promise<T>): Promise<T> {
    return this.connected((connection) => work(connection.entities));
  }

  /** Inside `work`, use only `tx`: asking the pool for a second connection could starve it. */
  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.connected((tx) => tx.entities.transaction(() => work(tx)));
  }

  /** Reads that must all see the same moment. */
  snapshot<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.connected((tx) => tx.entities.transaction('REPEATABLE READ', () => work(tx)));
  }

  /**
   * The path of play: prepared statements, in one transaction and one round trip. Unlike `rows`,
   * it is only for statements that find their rows by key, and it gives up within seconds.
   */
  async together<Row>(statements: Sql<Row>[]): Promise<Row[][]> {
    const { prepares } = this;
    try {
      const results = await this.borrow(PLAY_PATIENCE_MS, (client) =>
        send(client, [BY_KEY, ...statements], prepares),
      );
      return results.slice(1) as Row[][];
    } catch (error) {
      if (!prepares || !isUnusableStatement(error)) throw error;
      this.prepares = false;
      return this.together(statements);
    }
  }

  /** The same, for the rows of the last statement. */
  async atOnce<Row>(...statements: [...Sql[], Sql<Row>]): Promise<Row[]> {
    return (await this.together<unknown>(statements)).at(-1) as Row[];
  }

  private connected<T>(work: (connection: Transaction) => Promise<T>): Promise<T> {
    return this.borrow(PATIENCE_MS, (client, runner) => {
      const rows = async <Row>(statement: Sql<Row>) =>
        (await send(client, [statement], false))[0] as Row[];
      const now = async () => only(await rows(sql<{ now: Time }>`SELECT ${NOW} AS now`)).now;
      return work({ entities: runner.manager, rows, now });
    });
  }

  private async borrow<T>(
    patienceMs: number,
    work: (client: Client, runner: QueryRunner) => Promise<T>,
  ): Promise<T> {
    const runner = this.source.createQueryRunner();
    const client = (await runner.connect().catch((error: unknown) => {
      throw databaseAway(error);
    })) as Client;
    const { stream } = client.connection;
    const watchdog = setTimeout(() => stream.destroy(), patienceMs);
    try {
      return await work(client, runner);
    } catch (error) {
      throw stream.destroyed || isOutage(error) ? databaseAway(error) : error;
    } finally {
      clearTimeout(watchdog);
      await runner.release();
    }
  }
}

const send = (client: Client, statements: Sql[], prepare: boolean) =>
  client.query(new Pipeline(statements, prepare)).results;

/** The row of a statement that always gives exactly one. */
export function only<Row>([row, another]: Row[]): Row {
  if (row === undefined || another !== undefined) throw new Error('expected exactly one row');
  return row;
}
