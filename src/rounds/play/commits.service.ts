import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { KeyedQueue } from '../../infra/common';
import { BatchedQuery, Database, isLockTimeout } from '../../infra/db';
import { statementsFor, type Writes } from './writes';

/** Commits commands in batches, and keeps a sender who has met a locked row out of everyone's way. */
@Injectable()
export class CommitsService {
  private readonly query: BatchedQuery<Writes>;
  /** Until a command of theirs gets through, they share no batch. */
  private readonly lockedOut = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  private readonly retries = new KeyedQueue({ inAll: 2, maxWaiting: 16, maxWaitMs: 5000 });

  constructor(database: Database) {
    this.query = new BatchedQuery(database, 'writes', statementsFor);
  }

  admit<T>(sender: string, attempt: () => Promise<T>): Promise<T> {
    return this.lockedOut.has(sender) ? this.retries.run(sender, attempt) : attempt();
  }

  async commit(operatorId: string, sender: string, writes: Writes): Promise<void> {
    try {
      await this.query.run(operatorId, writes, this.lockedOut.has(sender) ? sender : undefined);
      this.lockedOut.delete(sender);
    } catch (error) {
      if (isLockTimeout(error)) this.lockedOut.set(sender, true);
      throw error;
    }
  }
}
