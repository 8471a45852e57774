import { Injectable } from '@nestjs/common';
import { afterThisTick, Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { isConflict } from '../../platform/database/faults';
import { Keyring } from '../../platform/keyring';
import { Queues } from '../../platform/queues';
import { Refusal } from '../../platform/refusal';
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
  private readonly queues = new Queues();

  constructor(
    database: Database,
    private readonly keyring: Keyring,
    private readonly debits: Debits,
    private readonly courier: Courier,
  ) {
    this.commits = new Batcher(
      database,
      async (batch) => {
        await database.together(statementsFor(batch));
        return batch;
      },
      afterThisTick,
    );
  }

  /** `decide` loads afresh each time that it is called, and throws to refuse. */
  async run(place: Place, decide: () => Promise<Decision>): Promise<Outcome> {
    const queue = `${place.operatorId}/${isShared(place) ? `table/${place.tableId}` : `player/${place.holder}`}`;
    const stake = new OutsideStake(this.debits);
    let outcome: Outcome | undefined;
    try {
      for (let conflicts = 0; !outcome;) {
        const attempt = await this.queues
          .run(queue, () => this.attempt(decide, stake))
          .catch(asConflict);
        if (attempt === 'conflict') {
          if (++conflicts === MAX_CONFLICTS)
            throw stake.taken ? walletUnavailable() : roundIsBusy();
        } else if ('uncovered' in attempt) {
          // Outside the queue, so that one player's slow debit does not hold up the table.
          await stake.cover(attempt.uncovered);
        } else {
          outcome = attempt;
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
  ): Promise<Outcome | { uncovered: Move }> {
    const decision = await decide();
    if (!decision.after) return { decision };
    if (!stake.covers(decision)) return { uncovered: decision };

    const debit = stake.debitOf(decision);
    const writes = writesOf(decision, debit, this.keyring);
    await this.commits.add(decision.after.operatorId, writes);
    const { status } = decision.after;
    if (status === 'settled' || status === 'void') this.ended[status] += 1;
    const credited = new Map(
      writes.credits.map(({ call }) => [call.playerId, this.courier.deliver(call.transactionId)]),
    );
    return { decision, writes, debit, credited };
  }
}

const roundIsBusy = () =>
  new Refusal('unavailable', 'The round is busy. Send the same request again.');

function asConflict(error: unknown): 'conflict' {
  if (isConflict(error)) return 'conflict';
  throw error;
}
