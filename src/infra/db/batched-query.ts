import { groupBy } from '../common';
import { afterThisTick, Batcher, type Gather } from './batcher';
import type { Database } from './database';
import { isTooSlow } from './errors';
import { LockWait } from './locks';
import { type Owned, perOperator, type Sql } from './sql';
import { PLAY_READ, PLAY_WRITE } from './transaction-options';

/** Reads have their own batch, so that they do not wait for a commit to reach the disk. */
type Trip = 'reads' | 'writes';

/** A row of the last statement answers the item that its `ordinal` counts, from 0. */
type StatementsFor<Item> = (operatorId: string, items: Item[]) => Sql[];

type Send = (statements: Sql[]) => Promise<unknown[][]>;

interface Waiting extends Owned {
  statementsFor: StatementsFor<never>;
  item: unknown;
}

/** Queries that are waiting together share one round trip, with statements for each operator and kind. */
async function makeTrip(batch: Waiting[], send: Send): Promise<unknown[]> {
  const statements: Sql[] = [];
  const groups = perOperator(batch, (operatorId, own) =>
    [...groupBy(own, ({ statementsFor }) => statementsFor)].map(([statementsFor, asked]) => {
      const items = asked.map(({ item }) => item as never);
      return { asked, last: statements.push(...statementsFor(operatorId, items)) - 1 };
    }),
  );
  const results = (await send(statements)) as { ordinal: number }[][];
  const answers = new Map<Waiting | undefined, unknown>();
  for (const { asked, last } of groups.flat())
    for (const row of results[last] ?? []) answers.set(asked[row.ordinal], row);
  return batch.map((waiting) => answers.get(waiting) ?? null);
}

const trips = new WeakMap<Database, Record<Trip, Batcher<Waiting, unknown>>>();

function tripsOf(database: Database) {
  const batcher = (send: Send, gather?: Gather) =>
    new Batcher(
      database,
      (batch: Waiting[]) =>
        makeTrip(batch, send).catch((error: unknown) => {
          if (isTooSlow(error)) for (const { operatorId } of batch) database.keepApart(operatorId);
          throw error;
        }),
      gather,
    );
  const own = trips.get(database) ?? {
    reads: batcher((statements) => database.batch(statements, PLAY_READ)),
    writes: batcher((statements) => {
      database.playedAt = performance.now();
      return database.batch(statements, PLAY_WRITE);
    }, afterThisTick),
  };
  trips.set(database, own);
  return own;
}

/** A read or write by key that concurrent requests send together. */
export class BatchedQuery<Item, Row = never> {
  private readonly batcher: Batcher<Waiting, unknown>;

  constructor(
    private readonly database: Database,
    trip: Trip,
    private readonly statementsFor: StatementsFor<Item>,
  ) {
    this.batcher = tripsOf(database)[trip];
  }

  /** To a write, a lock in the way is an error at once. */
  run(operatorId: string, item: Item, lane = this.database.laneOf(operatorId)) {
    const { statementsFor } = this;
    return this.batcher.add(lane, { operatorId, statementsFor, item }) as Promise<Row | null>;
  }

  /** It outlasts a lock, in a lane where it holds up no play. */
  runPatiently(operatorId: string, item: Item): Promise<Row | null> {
    let attempts = 0;
    return new LockWait().outlast(() =>
      this.run(operatorId, item, attempts++ > 0 ? `${operatorId}/locked` : undefined),
    );
  }
}
