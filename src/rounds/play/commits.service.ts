import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { afterThisTick, Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { isLockTimeout } from '../../platform/database/faults';
import { Turns } from '../../platform/turns';
import { statementsFor, type Writes } from './writes';

/** Commits commands in batches, and keeps a sender who has met a locked row out of everyone's way. */
@Injectable()
export class CommitsService {
  private readonly batches: Batcher<Writes, Writes>;
  /** Until a command of theirs gets through, they share no batch. */
  private readonly lockedOut = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  private readonly retries = new Turns({ inAll: 2, maxWaiting: 16, maxWaitMs: 5000 });

  constructor(database: Database) {
    const send = async (batch: Writes[], lane: string) => {
      const [operatorId = ''] = lane.split('/');
      await database.commit(statementsFor(operatorId, batch));
      return batch;
    };
    this.batches = new Batcher(database, send, afterThisTick);
  }

  /** `sender` is the operator's id, a slash, and more. */
  admit<T>(sender: string, attempt: () => Promise<T>): Promise<T> {
    return this.lockedOut.has(sender) ? this.retries.run(sender, attempt) : attempt();
  }

  async commit(operatorId: string, sender: string, writes: Writes): Promise<void> {
    try {
      await this.batches.add(this.lockedOut.has(sender) ? sender : operatorId, writes);
      this.lockedOut.delete(sender);
    } catch (error) {
      if (isLockTimeout(error)) this.lockedOut.set(sender, true);
      throw error;
    }
  }
}
