import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { afterThisTick, Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { isConflict, isLockTimeout, unavailable } from '../../platform/database/faults';
import { LockWait } from '../../platform/database/locks';
import { Keyring } from '../../platform/keyring';
import { Turns } from '../../platform/turns';
import { Courier } from '../../wallet/external/courier';
import { Debits, type TakenDebit, walletUnavailable } from '../../wallet/external/debits';
import { isShared, type Place } from '../stored/commitment.entity';
import type { Decision, Move } from './move';
import { OutsideStake } from './outside-stake';
import { statementsFor } from './statements';
import { type Writes, writesOf } from './writes';

export interface Outcome {
  decision: Decision;
  writes?: Writes;
  debit?: TakenDebit;
  /** By player: the balance that the operator's wallet answers to the round's credit. */
  credited?: Map<string, Promise<number | null>>;
}

const MAX_CONFLICTS = 25;

/** Bets, actions, timeouts and voids all take this path: load, decide, commit, and on a conflict again. */
@Injectable()
export class Commands {
  /** Rounds that this server has ended since it started. */
  readonly ended = { settled: 0, void: 0 };

  private readonly commits: Batcher<Writes, Writes>;
  /** Only spares conflicts within this server. Postgres's checks are what keeps play right. */
  private readonly queues = new Turns({ maxWaiting: 512, maxWaitMs: 10_000 });
  /** Whoever last met a locked row. Until a command of theirs gets through, they share no batch. */
  private readonly lockedOut = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  private readonly retries = new Turns({ inAll: 2, maxWaiting: 16, maxWaitMs: 5000 });

  constructor(
    database: Database,
    private readonly keyring: Keyring,
    private readonly debits: Debits,
    private readonly courier: Courier,
  ) {
    this.commits = new Batcher(
      database,
      async (batch) => {
        await database.commit(statementsFor(batch));
        return batch;
      },
      afterThisTick,
    );
  }

  /** `decide` loads afresh each time that it is called, and throws to refuse. */
  async run(place: Place, decide: () => Promise<Decision>, playerId?: string): Promise<Outcome> {
    const queue = `${place.operatorId}/${isShared(place) ? `table/${place.tableId}` : `player/${place.holder}`}`;
    const sender = playerId ? `${place.operatorId}/player/${playerId}` : queue;
    const stake = new OutsideStake(this.debits);
    const inQueue = () => this.queues.run(queue, () => this.attempt(decide, stake, sender));
    const lockWait = new LockWait();
    let outcome: Outcome | undefined;
    try {
      for (let conflicts = 0; !outcome;) {
        try {
          const attempt = await (this.lockedOut.has(sender)
            ? this.retries.run(sender, inQueue)
            : inQueue());
          // Outside the queue, so that one player's slow debit does not hold up the table.
          if ('uncovered' in attempt) await stake.cover(attempt.uncovered);
          else outcome = attempt;
        } catch (error) {
          if (!isConflict(error)) await lockWait.after(error);
          else if (++conflicts === MAX_CONFLICTS) {
            throw stake.taken ? walletUnavailable() : unavailable('The round is busy.', error);
          }
        }
      }
      return outcome;
    } finally {
      await stake.rollBackUnless(outcome?.debit);
    }
  }

  private async attempt(
    decide: () => Promise<Decision>,
    stake: OutsideStake,
    sender: string,
  ): Promise<Outcome | { uncovered: Move }> {
    const decision = await decide();
    if (!decision.after) return { decision };
    if (!stake.covers(decision)) return { uncovered: decision };

    const debit = stake.debitOf(decision);
    const writes = writesOf(decision, debit, this.keyring);
    await this.commit(decision.after.operatorId, sender, writes);
    const { status } = decision.after;
    if (status === 'settled' || status === 'void') this.ended[status] += 1;
    const credited = new Map(
      writes.credits.map(({ operatorId, call }) => [
        call.playerId,
        this.courier.deliver(operatorId, call.transactionId),
      ]),
    );
    return { decision, writes, debit, credited };
  }

  private async commit(operatorId: string, sender: string, writes: Writes): Promise<void> {
    try {
      await this.commits.add(this.lockedOut.has(sender) ? sender : operatorId, writes);
      this.lockedOut.delete(sender);
    } catch (error) {
      if (isLockTimeout(error)) this.lockedOut.set(sender, true);
      throw error;
    }
  }
}
