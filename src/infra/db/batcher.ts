import { UnreadableValue } from '../common';
import type { Database } from './database';
import { sqlStateOf } from './errors';

interface Waiter<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

interface Lane<Item, Result> {
  waiting: Waiter<Item, Result>[];
  stopLingering?: () => void;
}

const MAX_BATCH = 256;
/** A batch of this size does not linger. */
const FULL_ENOUGH = 12;

export type Gather = (go: (value?: unknown) => void) => void;

/** Requests that the event loop has already read join in, at no cost to the first. */
const afterThisTurn: Gather = (go) => setImmediate(go);

/** For items that come from one batch's results, and so are all there before any more I/O. */
export const afterThisTick: Gather = (go) => process.nextTick(go);

/**
 * Lets concurrent requests share a round trip and a commit. A lone request goes at once, and those that arrive
 * meanwhile form the next batch of its lane. On a busy server, batches are a few milliseconds apart: see `Linger`.
 */
export class Batcher<Item, Result> {
  private readonly lanes = new Map<string, Lane<Item, Result>>();

  /** `run` gives one result for each item, in order. */
  constructor(
    private readonly database: Database,
    private readonly run: (items: Item[], lane: string) => Promise<Result[]>,
    private readonly gather = afterThisTurn,
  ) {}

  /** A batch never mixes lanes. */
  add(name: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiter = { item, resolve, reject };
      this.database.batched += 1;
      const lane = this.lanes.get(name);
      if (!lane) void this.drain(name, { waiting: [waiter] });
      else if (lane.waiting.push(waiter) === FULL_ENOUGH) lane.stopLingering?.();
    });
  }

  private async drain(name: string, lane: Lane<Item, Result>): Promise<void> {
    this.lanes.set(name, lane);
    await new Promise(this.gather);
    while (lane.waiting.length > 0) {
      const batch = lane.waiting.splice(0, MAX_BATCH);
      const nextAt = performance.now() + this.database.linger.ms;
      await this.send(name, batch);
      this.database.batched -= batch.length;
      const restMs = nextAt - performance.now();
      if (restMs >= 1 && lane.waiting.length < FULL_ENOUGH) await this.linger(lane, restMs);
    }
    this.lanes.delete(name);
  }

  private async linger(lane: Lane<Item, Result>, ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      lane.stopLingering = resolve;
      timer = setTimeout(resolve, ms);
    });
    clearTimeout(timer);
    await new Promise(this.gather);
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
