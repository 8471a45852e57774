import { LRUCache } from 'lru-cache';
import type { Pool } from 'pg';
import type {
  DataSource,
  DataSourceOptions,
  EntityManager,
  EntityTarget,
  ObjectLiteral,
  Repository,
} from 'typeorm';
import { KeyedQueue, Refusal, type Time } from '../common';
import type { Keyring } from '../crypto';
import type { Connection } from './connection';
import { ConnectionPool } from './connection-pool';
import { isDistributed } from './distribute';
import { isUnchecked, isUnusableStatement } from './errors';
import { Linger } from './linger';
import { LockWait } from './locks';
import { newerSchemaThan } from './migrate';
import type { Step } from './pipeline';
import type { Count, Slot } from './restores/commit-counter';
import type { RestoreGuard } from './restores/restore-guard';
import { NOW, type Sql, sql } from './sql';
import { ORDINARY, type TransactionOptions } from './transaction-options';

export interface Reader {
  /** Several statements share one round trip, and their rows are put end to end. */
  rows<Row>(statements: Sql<Row> | Sql<Row>[]): Promise<Row[]>;
}

export interface Transaction extends Reader {
  entities: EntityManager;
  repository<Entity extends ObjectLiteral>(entity: EntityTarget<Entity>): Repository<Entity>;
  /** False if the row's key is taken. */
  insertIfNew<Entity extends ObjectLiteral>(
    entity: EntityTarget<Entity>,
    row: Partial<Entity>,
  ): Promise<boolean>;
  now(): Promise<Time>;
}

type Work<T> = (tx: Transaction) => Promise<T>;

/** A transaction that is about to begin on a connection. */
interface Lease {
  connection: Connection;
  /** The statements that begin it. */
  opening: Step[];
  toStep: (statement: Sql) => Step;
  sendAndCommit: (steps: Step[]) => Promise<unknown[][]>;
}

const WAITS = { maxWaiting: 512, maxWaitMs: 10_000 };

const BEGIN = sql`BEGIN ISOLATION LEVEL READ COMMITTED`;
const BEGIN_SNAPSHOT = sql`BEGIN ISOLATION LEVEL REPEATABLE READ`;
const BEGIN_READ = sql`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY`;
const COMMIT = sql`COMMIT`;

/** Every statement runs in a transaction that begins with the settings of its `TransactionOptions`. */
export class Database implements Reader {
  /** How many reads and writes are waiting in batches. */
  batched = 0;
  readonly linger = new Linger();
  /** When play last wrote, by which heavy reads see that they are in the way. */
  playedAt = -Infinity;

  /** Citus has sharded it by operator. */
  isDistributed = false;

  private prepares = true;
  private keyring: Keyring | undefined;
  private guard: RestoreGuard | undefined;
  /** Why this server may no longer use the database. */
  private outdated: string | null = null;
  private readonly connections: ConnectionPool;
  private readonly keptApart = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  private readonly subjects = new KeyedQueue(WAITS);
  private readonly writers: KeyedQueue;

  constructor(private readonly source: DataSource) {
    this.connections = new ConnectionPool(source);
    const inAll = Math.ceil(this.pool.options.max / 2);
    this.writers = new KeyedQueue({ ...WAITS, inAll, each: inAll });
  }

  get pool(): Pool {
    return this.connections.pool;
  }

  get entities(): DataSourceOptions['entities'] {
    return this.source.options.entities;
  }

  /** How many wait for the database in all: the measure of overload. */
  get backlog(): number {
    return this.batched + this.pool.waitingCount;
  }

  /** Operators share their batches, unless that would take a transaction to more than one worker. */
  laneOf(operatorId: string): string {
    return this.isDistributed || this.keptApart.has(operatorId) ? operatorId : '';
  }

  /** For a minute, so that whichever operator made a batch too slow stalls no other again. */
  keepApart(operatorId: string): void {
    this.keptApart.set(operatorId, true);
  }

  /** Once a later release has changed the schema, this refuses, and so does every statement after it. */
  async checkSchema(): Promise<void> {
    this.outdated = await newerSchemaThan(this.source, this);
    if (this.outdated) throw new Refusal('unavailable', this.outdated);
    this.isDistributed ||= await isDistributed(this);
  }

  /** From now on Postgres refuses each transaction if a rotation has left this keyring behind, which would take good rows for forged. */
  fenceBy(keyring: Keyring): void {
    this.keyring = keyring;
  }

  /** From now on Postgres refuses each transaction unless the guard has checked the database as it is. */
  guardBy(guard: RestoreGuard): void {
    this.guard = guard;
  }

  /** One transaction in one round trip. */
  async rows<Row>(statements: Sql<Row> | Sql<Row>[], options = ORDINARY): Promise<Row[]> {
    return (await this.batch([statements].flat(), options)).flat();
  }

  /** The same, but each statement's rows are kept apart. */
  async batch<Row>(statements: Sql<Row>[], options: TransactionOptions): Promise<Row[][]> {
    if (statements.length === 0) return [];
    return this.run(options, async ({ opening, toStep, sendAndCommit }) => {
      const results = await sendAndCommit([...opening, ...statements.map(toStep)]);
      return results.slice(opening.length, opening.length + statements.length) as Row[][];
    });
  }

  /** `work` may be run again. Inside it, use only `tx`: a second connection could starve the pool. */
  transaction<T>(options: TransactionOptions, work: Work<T>): Promise<T> {
    return this.run(options, async ({ connection, opening, toStep, sendAndCommit }) => {
      const rows = async <Row>(statements: Sql<Row> | Sql<Row>[]) => {
        const steps = [statements].flat().map(toStep);
        return (steps.length > 0 ? (await connection.send(steps)).flat() : []) as Row[];
      };
      await connection.send(opening);
      const { entities } = connection;
      const result = await work({
        entities,
        repository: (entity) => entities.getRepository(entity),
        async insertIfNew(entity, row) {
          const insert = entities.createQueryBuilder().insert().into(entity).values(row).orIgnore();
          const result = await insert.updateEntity(false).returning('1').execute();
          return (result.raw as unknown[]).length > 0;
        },
        rows,
        now: async () => only(await rows(sql<{ now: Time }>`SELECT ${NOW} AS now`)).now,
      });
      await sendAndCommit([]);
      return result;
    });
  }

  /** Waits for the transaction's turn, and tries again while a lock is in its way. Operators take turns at half of the pool. */
  private run<T>(options: TransactionOptions, work: (lease: Lease) => Promise<T>): Promise<T> {
    const { queue, isPlayWrite } = options;
    const attempt = () => this.connected(options, work);
    if (isPlayWrite) return attempt();
    if (queue === undefined) return new LockWait().outlast(attempt);
    const [operatorId = ''] = queue.split('/');
    return new LockWait().outlast(() =>
      this.subjects.run(queue, () => this.writers.run(operatorId, attempt)),
    );
  }

  private openingOf({
    settings,
    workerSettings,
    precondition,
    ...options
  }: TransactionOptions): Sql[] {
    const { keyring, guard, isDistributed } = this;
    if (options.isPlayWrite) guard?.checkNotHalted();
    let first = settings;
    if (keyring && options.passes !== 'secret')
      first = sql`${first}, (SELECT refuse_stale_secret() FROM installation WHERE id = 1 AND (least_epoch > ${keyring.epoch}
          OR encode(fingerprint, 'hex') <> ALL(${keyring.held.map(({ fingerprint }) => fingerprint)})))`;
    if (guard && !options.passes) first = sql`${first}, ${guard.fence()}`;
    return [
      options.isSnapshot ? BEGIN_SNAPSHOT : options.isReadOnly ? BEGIN_READ : BEGIN,
      first,
      ...(isDistributed ? workerSettings : []),
      ...(precondition ? [precondition] : []),
    ];
  }

  private async connected<T>(
    options: TransactionOptions,
    work: (lease: Lease) => Promise<T>,
  ): Promise<T> {
    const { prepares, outdated } = this;
    if (outdated) throw new Refusal('unavailable', outdated);
    const prepared = (statement: Sql) => ({ statement, prepare: prepares });
    const run = (connection: Connection, slot?: Slot) =>
      work({
        connection,
        opening: this.openingOf(options).map(prepared),
        toStep: (statement) => ({ statement, prepare: prepares && !!options.isPrepared }),
        async sendAndCommit(steps) {
          const ending = slot ? [slot.count, COMMIT] : [COMMIT];
          const results = await connection.send([...steps, ...ending.map(prepared)]);
          slot?.acknowledge(only(results[steps.length] as Count[]));
          return results;
        },
      });
    try {
      return await this.connections.lend(options, (connection) =>
        this.guard && !options.isReadOnly
          ? this.guard.counter.withSlot((slot) => run(connection, slot))
          : run(connection),
      );
    } catch (error) {
      if (isUnchecked(error)) await this.guard?.check();
      else if (prepares && isUnusableStatement(error)) this.prepares = false;
      else throw error;
      return this.connected(options, work);
    }
  }
}

/** The subject of transactions that lock a player's rows. */
export const aboutPlayer = (player: { operatorId: string; playerId: string }): string =>
  `${player.operatorId}/${player.playerId}`;

/** The row of a statement that always gives exactly one. */
export function only<Row>([row, another]: Row[]): Row {
  if (row === undefined || another !== undefined) throw new Error('expected exactly one row');
  return row;
}
