import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { takingsOf } from '../../engine/takings';
import { Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { isConflict } from '../../platform/database/faults';
import { Keyring } from '../../platform/keyring';
import { Queues } from '../../platform/queues';
import { Refusal } from '../../platform/refusal';
import { Courier } from '../../wallet/external/courier';
import {
  type Debit,
  Debits,
  type TakenDebit,
  walletUnavailable,
} from '../../wallet/external/debits';
import type { Place } from '../stored/commitment.entity';
import { playerIn } from '../stored/stored-round';
import type { Decision, Move } from './move';
import { statementsFor } from './statements';
import { type Writes, writesOf } from './writes';

export interface Outcome {
  decision: Decision;
  writes?: Writes;
  debit?: TakenDebit;
  /** By player: the balance that the operator's wallet answers to the round's credit. */
  credited?: Map<string, Promise<number | null>>;
}

type Attempt = Outcome | { needs: Debit };

const MAX_CONFLICTS = 25;
/** Longer than a pending debit can live. */
const DEBIT_WAIT_MS = 9000;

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
    this.commits = new Batcher(database, async (batch) => {
      await database.together(statementsFor(batch));
      return batch;
    });
  }

  /** `decide` loads afresh each time that it is called, and throws to refuse. */
  async run(place: Place, decide: () => Promise<Decision>): Promise<Outcome> {
    const queue = `${place.operatorId}/${place.holder ? `player/${place.holder}` : `table/${place.tableId}`}`;
    const waitUntil = performance.now() + DEBIT_WAIT_MS;
    let taken: TakenDebit | undefined;
    let refusal: Refusal | undefined;
    try {
      for (let conflicts = 0; conflicts < MAX_CONFLICTS;) {
        const attempt = await this.queues
          .run(queue, () => this.attempt(decide, taken))
          .catch(asConflict);
        if (attempt === 'conflict') {
          conflicts += 1;
        } else if ('decision' in attempt) {
          if (attempt.debit) taken = undefined;
          return attempt;
        } else {
          // A refusal waits for this second look, in case it was only a repeat that lost a race.
          if (refusal) throw refusal;
          // The table moved on to another round, or another wallet, while this one was answering.
          if (taken)
            throw place.holder
              ? walletUnavailable()
              : new Refusal('round_in_progress', 'Betting on that round has closed.');
          const answer = await this.debits.take(attempt.needs);
          if (answer instanceof Refusal) refusal = answer;
          else if (answer !== 'busy') taken = answer;
          else if (performance.now() < waitUntil) await sleep(50);
          else throw walletUnavailable();
        }
      }
      throw taken
        ? walletUnavailable()
        : new Refusal('unavailable', 'The round is busy. Send the same request again.');
    } finally {
      if (taken) await this.debits.rollBack(taken, 'it did not become a stake');
    }
  }

  private async attempt(decide: () => Promise<Decision>, taken?: TakenDebit): Promise<Attempt> {
    const decision = await decide();
    if (!decision.after) return { decision };
    const needs = debitFor(decision);
    if (needs && !(taken && isSameDebit(taken, needs))) return { needs };

    const debit = needs && taken;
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

function asConflict(error: unknown): 'conflict' {
  if (isConflict(error)) return 'conflict';
  throw error;
}

function debitFor({ round, after, stake }: Move): Debit | undefined {
  if (!stake || !after.walletId) return undefined;
  const { operatorId, walletId, currency, id: roundId } = after;
  const { staker, sessionId, kind, amount } = stake;
  return {
    operatorId,
    walletId,
    staked: takingsOf(round.events, playerIn(round, staker.id)?.seats ?? []).staked,
    call: {
      type: 'debit',
      playerId: staker.id,
      currency,
      transactionId: uuidv7(),
      roundId,
      sessionId,
      kind,
      amount,
    },
  };
}

const isSameDebit = (a: Debit, b: Debit): boolean =>
  a.walletId === b.walletId && a.call.roundId === b.call.roundId && a.call.amount === b.call.amount;
