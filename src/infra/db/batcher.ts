import { UnreadableValue } from '../common';
import type { Database } from './database';
import { sqlStateOf } from './errors';

interface Waiter<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

const MAX_BATCH = 256;

export type Gather = (go: (value?: unknown) => void) => void;

/** Requests that the event loop has already read join in, at no cost to the first. */
const afterThisTurn: Gather = (go) => setImmediate(go);

/** For items that come from one batch's results, and so are all there before any more I/O. */
export const afterThisTick: Gather = (go) => process.nextTick(go);

/**
 * Lets concurrent requests share a round trip and a commit. There is no timer: a lone request goes
 * at once, and those that arrive while it is away form the next batch of its lane.
 */
export class Batcher<Item, Result> {
  private readonly lanes = new Map<string, Waiter<Item, Result>[]>();

  /** `run` gives one result for each item, in order. */
  constructor(
    private readonly database: Database,
    private readonly run: (items: Item[], lane: string) => Promise<Result[]>,
    private readonly gather = afterThisTurn,
  ) {}

  /** A batch never mixes lanes. */
  add(lane: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiter = { item, resolve, reject };
      this.database.batched += 1;
      const waiting = this.lanes.get(lane);
      if (waiting) waiting.push(waiter);
      else void this.drain(lane, [waiter]);
    });
  }

  private async drain(lane: string, waiting: Waiter<Item, Result>[]): Promise<void> {
    this.lanes.set(lane, waiting);
    await new Promise(this.gather);
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MAX_BATCH);
      await this.send(lane, batch);
      this.database.batched -= batch.length;
    }
    this.lanes.delete(lane);
  }

  private async send(lane: string, batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.run(
        batch.map(({ item }) => item),
        lane,
      );
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      if (batch.length > 1 && (sqlStateOf(error) || error instanceof UnreadableValue)) {
        // Some item was refused or cannot be read. Halving finds it and spares its neighbours.
        // The halves are not awaited, so an item that waits for a lock does not hold up its lane.
        const half = batch.length >> 1;
        void this.send(lane, batch.slice(0, half));
        void this.send(lane, batch.slice(half));
      } else {
        for (const { reject } of batch) reject(error);
      }
    }
  }
}
