import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../infra/common';
import { LEASE_SECONDS } from '../../infra/http';
import { type Debit, type DebitsService, type TakenDebit, walletUnavailable } from '../../wallet';

/** Longer than another request's debit can stay pending. */
const WAIT_MS = (LEASE_SECONDS + 2) * 1000;

/**
 * One command's dealings with an operator's wallet. It takes at most one debit, which is either
 * applied by the command's commit or rolled back.
 */
export class OutsideStake {
  /** Taken from the wallet, and not yet applied. */
  taken: TakenDebit | undefined;
  private refusal: Refusal | undefined;
  private readonly waitUntil = performance.now() + WAIT_MS;

  constructor(
    private readonly debits: DebitsService,
    private readonly isShared: boolean,
  ) {}

  covers({ walletId, call }: Debit): boolean {
    const { taken } = this;
    return (
      taken?.walletId === walletId &&
      taken.call.roundId === call.roundId &&
      taken.call.amount === call.amount
    );
  }

  /** Takes a step towards covering the debit, or throws why that cannot be done. */
  async cover(debit: Debit): Promise<void> {
    // A refusal is thrown only after the command is decided again, because a repeat may have lost a race to its first request.
    if (this.refusal) throw this.refusal;
    // The table moved on to another round, or another wallet, while this one was answering.
    if (this.taken && !this.isShared) throw walletUnavailable();
    if (this.taken) {
      const { roundId } = this.taken.call;
      throw new Refusal('round_in_progress', 'Betting on that round has closed.', { roundId });
    }

    const answer = await this.debits.take(debit);
    if (answer instanceof Refusal) this.refusal = answer;
    else if (answer !== 'busy') this.taken = answer;
    else if (performance.now() < this.waitUntil) await sleep(50);
    else throw walletUnavailable();
  }

  async rollBackUnless(applied: TakenDebit | undefined): Promise<void> {
    if (this.taken && !applied) await this.debits.rollBack(this.taken, 'it did not become a stake');
  }
}
