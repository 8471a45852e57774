import { setTimeout as sleep } from 'node:timers/promises';
import { v7 as uuidv7 } from 'uuid';
import { takingsOf } from '../../engine/takings';
import { Refusal } from '../../platform/refusal';
import {
  type Debit,
  type Debits,
  type TakenDebit,
  walletUnavailable,
} from '../../wallet/external/debits';
import { isShared } from '../stored/commitment.entity';
import { playerIn } from '../stored/stored-round';
import type { Move } from './move';

/** Longer than another request's debit can stay pending. */
const WAIT_MS = 9000;

/**
 * One command's dealings with an operator's wallet. It takes at most one debit, which is either
 * applied by the command's commit or rolled back. The command decides afresh after each step.
 */
export class OutsideStake {
  /** Taken from the wallet, and not yet applied. */
  taken: TakenDebit | undefined;
  private refusal: Refusal | undefined;
  private readonly waitUntil = performance.now() + WAIT_MS;

  constructor(private readonly debits: Debits) {}

  covers(move: Move): boolean {
    const { stake, after } = move;
    if (!stake || !after.walletId) return true;
    if (!this.taken) return false;
    const { walletId, call } = this.taken;
    return walletId === after.walletId && call.roundId === after.id && call.amount === stake.amount;
  }

  /** Takes a step towards covering the move, or throws why that cannot be done. */
  async cover(move: Move): Promise<void> {
    // A refusal waits for this second look, in case it was only a repeat that lost a race.
    if (this.refusal) throw this.refusal;
    // The table moved on to another round, or another wallet, while this one was answering.
    if (this.taken && !isShared(move.after)) throw walletUnavailable();
    if (this.taken) throw new Refusal('round_in_progress', 'Betting on that round has closed.');

    const answer = await this.debits.take(debitFor(move));
    if (answer instanceof Refusal) this.refusal = answer;
    else if (answer !== 'busy') this.taken = answer;
    else if (performance.now() < this.waitUntil) await sleep(50);
    else throw walletUnavailable();
  }

  /** The debit for the move's commit to apply, if the move is one that needs it. */
  debitOf({ stake, after }: Move): TakenDebit | undefined {
    return stake && after.walletId ? this.taken : undefined;
  }

  async rollBackUnless(applied: TakenDebit | undefined): Promise<void> {
    if (this.taken && !applied) await this.debits.rollBack(this.taken, 'it did not become a stake');
  }
}

function debitFor({ round, after, stake }: Move): Debit {
  const { operatorId, walletId, currency, id: roundId } = after;
  if (!stake || !walletId) throw new Error('this move needs no debit');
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
