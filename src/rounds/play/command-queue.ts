import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { KeyedQueue } from '../../infra/common';
import { BatchedQuery, Database, isLockTimeout } from '../../infra/db';
import { type Command, senderOf } from '../decide/command';
import { isShared } from '../stored/table-instance.entity';
import { statementsFor, type Writes } from './writes';

/** Whoever a command counts against: its player, or else its table instance. */
function senderKeyOf(command: Command): string {
  const sender = senderOf(command);
  return sender ? `${sender.operatorId}/player/${sender.playerId}` : queueKeyOf(command);
}

const queueKeyOf = ({ instance }: Command): string =>
  `${instance.operatorId}/${isShared(instance) ? `table/${instance.tableId}` : `player/${instance.playerId}`}`;

/** Runs a table's commands one at a time, and commits many tables' commands in one batch. */
@Injectable()
export class CommandQueue {
  /** It only spares conflicts within this server. Postgres's version checks are what keeps play right. */
  private readonly byInstance = new KeyedQueue({ maxWaiting: 512, maxWaitMs: 10_000 });
  /** Senders who have met a locked row. They share no batch until a command of theirs gets through. */
  private readonly lockedOut = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  private readonly retries = new KeyedQueue({ inAll: 2, maxWaiting: 16, maxWaitMs: 5000 });
  private readonly writes: BatchedQuery<Writes>;

  constructor(private readonly database: Database) {
    this.writes = new BatchedQuery(database, 'writes', statementsFor);
  }

  run<T>(command: Command, attempt: () => Promise<T>): Promise<T> {
    const sender = senderKeyOf(command);
    this.database.linger.notePlayer(sender);
    const inTurn = () => this.byInstance.run(queueKeyOf(command), attempt);
    return this.lockedOut.has(sender) ? this.retries.run(sender, inTurn) : inTurn();
  }

  async commit(command: Command, writes: Writes): Promise<void> {
    const sender = senderKeyOf(command);
    try {
      await this.writes.run(
        command.instance.operatorId,
        writes,
        this.lockedOut.has(sender) ? sender : undefined,
      );
      this.lockedOut.delete(sender);
    } catch (error) {
      if (isLockTimeout(error)) this.lockedOut.set(sender, true);
      throw error;
    }
  }
}
