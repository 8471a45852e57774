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
import type { Installation } from './installation.entity';
import { LockWait } from './locks';
import { newerSchemaThan } from './migrate';
import type { Step } from './pipeline';
import type { Count, Slot } from './restores/commit-counter';
import type { RestoreGuard } from './restores/restore-guard';
import { NOW, type Owned, perOperator, type Sql, sql } from './sql';
import { HEAVY, MAINTENANCE, ORDINARY, PLAY, type Profile } from './transaction-options';

export interface Reader {
  rows<Row>(statement: Sql<Row>): Promise<Row[]>;
}

export interface Transaction extends Reader {
  /** Prepared statements, in one round trip. It gives the rows of all, end to end. */
  all<Row>(statements: Sql<Row>[]): Promise<Row[]>;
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
type Manner = Profile & {
  signal?: AbortSignal;
  precondition?: Sql;
  /** The fence that it passes, in order to learn why that fence refuses. */
  passes?: 'secret' | 'guard';
  /** It is refused while play is halted. */
  isHaltable?: boolean;
};

interface Loan {
  connection: Connection;
  prepared: (statement: Sql) => Step;
  sendAndCommit: (steps: Step[]) => Promise<unknown[][]>;
}

const HALTABLE: Manner = { ...PLAY, isHaltable: true };

export type HeavyReader = Reader & Pick<Database, 'snapshot'>;

const WAITS = { maxWaiting: 512, maxWaitMs: 10_000 };

const BEGIN = sql`BEGIN ISOLATION LEVEL READ COMMITTED`;
const BEGIN_SNAPSHOT = sql`BEGIN ISOLATION LEVEL REPEATABLE READ`;
const COMMIT = sql`COMMIT`;

/** Every statement runs in a transaction that begins with its `Profile`. */
export class Database implements Reader {
  /** How many reads and writes are waiting in batches. */
  batched = 0;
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

  /** For the guard's own check. */
  unguarded<T>(work: Work<T>): Promise<T> {
    const manner: Manner = { ...ORDINARY, passes: 'guard' };
    return new LockWait().outlast(() => this.converse(manner, BEGIN, work));
  }

  /** The one read that passes the keyring's fence. */
  async followSecret(): Promise<void> {
    const state = await this.rowsOf(
      { ...ORDINARY, passes: 'secret' },
      sql<Installation>`TABLE installation`,
    );
    this.keyring?.follow(only(state));
  }

  rows<Row>(statement: Sql<Row>): Promise<Row[]> {
    return this.rowsOf(ORDINARY, statement);
  }

  /** For TypeORM's reads. Unlike `transaction`, it does not wait its turn. */
  read<T>(work: Work<T>): Promise<T> {
    return new LockWait().outlast(() => this.converse(ORDINARY, BEGIN, work));
  }

  /** `work` may be run again. Inside it, use only `tx`: a second connection could starve the pool. */
  transaction<T>(work: Work<T>): Promise<T> {
    return this.transactionAbout('', work);
  }

  /**
   * Transactions about one subject, an operator or `operator/` and a player or session, run one at a time,
   * so requests that pile up behind a locked row wait here. Operators then take turns at half of the pool.
   */
  transactionAbout<T>(subject: string, work: Work<T>): Promise<T> {
    const [operatorId = ''] = subject.split('/');
    const inTurn = () => this.writers.run(operatorId, () => this.converse(ORDINARY, BEGIN, work));
    return new LockWait().outlast(() => this.subjects.run(subject, inTurn));
  }

  /** For statements that find their rows by key. It waits for no turn, and a lock in the way is an error at once. */
  tryByKey<T>(work: Work<T>): Promise<T> {
    return this.converse(HALTABLE, BEGIN, work);
  }

  /** Reads that must all see the same moment. */
  snapshot<T>(work: Work<T>): Promise<T> {
    return new LockWait().outlast(() => this.converse(ORDINARY, BEGIN_SNAPSHOT, work));
  }

  /** A transaction that may take hours. */
  maintenance<T>(work: Work<T>): Promise<T> {
    return new LockWait().outlast(() => this.converse(MAINTENANCE, BEGIN, work));
  }

  /** Reads that may take minutes, and stop at `signal`. Each transaction begins with the `precondition`. */
  heavy(signal: AbortSignal, precondition?: Sql): HeavyReader {
    const manner = { ...HEAVY, signal, precondition };
    return {
      rows: (statement) => this.rowsOf(manner, statement),
      snapshot: (work) => new LockWait().outlast(() => this.converse(manner, BEGIN_SNAPSHOT, work)),
    };
  }

  /**
   * The path of play: prepared statements, in one transaction and one round trip. Unlike `rows`,
   * it is only for statements that find their rows by key.
   */
  byKeyAll<Row>(statements: Sql<Row>[]): Promise<Row[][]> {
    return new LockWait().outlast(() => this.pipelined(PLAY, statements));
  }

  /** The same, for the rows of the last statement. */
  async byKey<Row>(...statements: [...Sql[], Sql<Row>]): Promise<Row[]> {
    return (await this.byKeyAll<unknown>(statements)).at(-1) as Row[];
  }

  /** The same with a statement for each operator that has some of the items, for the rows of all. */
  async byOperator<Item extends Owned, Row>(
    items: readonly Item[],
    statementFor: (operatorId: string, own: Item[]) => Sql<Row>,
  ): Promise<Row[]> {
    return items.length > 0 ? (await this.byKeyAll(perOperator(items, statementFor))).flat() : [];
  }

  /** The same for a batch of commands, to which a lock in the way is an error at once. */
  commit(statements: Sql[]): Promise<unknown[][]> {
    this.playedAt = performance.now();
    return this.pipelined(HALTABLE, statements);
  }

  private async rowsOf<Row>(manner: Manner, statement: Sql<Row>): Promise<Row[]> {
    return only(await new LockWait().outlast(() => this.pipelined(manner, [statement])));
  }

  private pipelined<Row>(manner: Manner, statements: Sql<Row>[]): Promise<Row[][]> {
    return this.connected(manner, async ({ prepared, sendAndCommit }) => {
      const opening = [BEGIN, ...this.openingOf(manner)];
      const isPlay = manner.settings === PLAY.settings;
      const steps = [...opening.map(prepared), ...statements.map(isPlay ? prepared : unprepared)];
      const results = await sendAndCommit(steps);
      return results.slice(opening.length, steps.length) as Row[][];
    });
  }

  private converse<T>(manner: Manner, begin: Sql, work: Work<T>): Promise<T> {
    return this.connected(manner, async ({ connection, prepared, sendAndCommit }) => {
      const rows = async <Row>(statement: Sql<Row>) =>
        only(await connection.send([unprepared(statement)])) as Row[];
      const now = async () => only(await rows(sql<{ now: Time }>`SELECT ${NOW} AS now`)).now;
      await connection.send([begin, ...this.openingOf(manner)].map(prepared));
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
        all: async <Row>(statements: Sql<Row>[]) =>
          statements.length > 0
            ? ((await connection.send(statements.map(prepared))).flat() as Row[])
            : [],
        now,
      });
      await sendAndCommit([]);
      return result;
    });
  }

  private openingOf({ settings, workerSettings, precondition, ...manner }: Manner): Sql[] {
    const { keyring, guard, isDistributed } = this;
    if (manner.isHaltable) guard?.checkNotHalted();
    let first = settings;
    if (keyring && manner.passes !== 'secret')
      first = sql`${first}, (SELECT refuse_stale_secret() FROM installation WHERE id = 1 AND (least_epoch > ${keyring.epoch}
          OR encode(fingerprint, 'hex') <> ALL(${keyring.held.map(({ fingerprint }) => fingerprint)})))`;
    if (guard && !manner.passes) first = sql`${first}, ${guard.fence()}`;
    return [
      first,
      ...(isDistributed ? workerSettings : []),
      ...(precondition ? [precondition] : []),
    ];
  }

  private async connected<T>(manner: Manner, work: (loan: Loan) => Promise<T>): Promise<T> {
    const { prepares, outdated } = this;
    if (outdated) throw new Refusal('unavailable', outdated);
    const prepared = (statement: Sql) => ({ statement, prepare: prepares });
    const run = (connection: Connection, slot?: Slot) =>
      work({
        connection,
        prepared,
        async sendAndCommit(steps) {
          const ending = slot ? [slot.count, COMMIT] : [COMMIT];
          const results = await connection.send([...steps, ...ending.map(prepared)]);
          slot?.acknowledge(only(results[steps.length] as Count[]));
          return results;
        },
      });
    try {
      return await this.connections.lend(manner, (connection) =>
        this.guard ? this.guard.counter.withSlot((slot) => run(connection, slot)) : run(connection),
      );
    } catch (error) {
      if (isUnchecked(error)) await this.guard?.check();
      else if (prepares && isUnusableStatement(error)) this.prepares = false;
      else throw error;
      return this.connected(manner, work);
    }
  }
}

/** The subject of transactions that lock a player's rows. */
export const aboutPlayer = (player: { operatorId: string; playerId: string }): string =>
  `${player.operatorId}/${player.playerId}`;

const unprepared = (statement: Sql): Step => ({ statement, prepare: false });

/** The row of a statement that always gives exactly one. */
export function only<Row>([row, another]: Row[]): Row {
  if (row === undefined || another !== undefined) throw new Error('expected exactly one row');
  return row;
}
