import { Injectable } from '@nestjs/common';
import { Semaphore, withTimeout } from '../../infra/common';
import { Logger } from '../../infra/config';
import { backoffAfter } from '../../infra/http';
import { Scheduler } from '../../infra/jobs';
import { BalancesService } from './balances.service';
import { type Claimed, DeliveriesRepository } from './deliveries.repository';
import type { OutboxMessage } from './outbox';
import { type Balances, balancesIn, describeAnswer } from './protocol';
import { WalletClient } from './wallet-client';

const CLAIM_SIZE = 64;
const POLL_MS = 200;
const MAX_BACKOFF_SECONDS = 60;

/**
 * Delivers credits and rollbacks, under the same id and body, for as long as it takes. A call keeps
 * its slot until its result is written, so no more are claimed than can end within their lease.
 */
@Injectable()
export class OutboxDispatcher {
  private readonly slots = new Semaphore(128, 1024);

  constructor(
    private readonly deliveries: DeliveriesRepository,
    private readonly client: WalletClient,
    private readonly balances: BalancesService,
    private readonly scheduler: Scheduler,
    private readonly logger: Logger,
  ) {
    scheduler.everyUnlessHalted(POLL_MS, 'delivering wallet calls', () => this.deliverDue());
  }

  /** Sends a call before it is due. Returns null unless the wallet took it. */
  deliver(operatorId: string, id: string): Promise<Balances | null> {
    if (this.slots.isFull(operatorId)) return Promise.resolve(null);
    return this.inSlot(operatorId, async () => {
      const claimed = await this.deliveries.claim(operatorId, id);
      return claimed ? this.attempt(claimed) : null;
    });
  }

  /** Claims credits for this server before they are committed, if it has free slots. */
  claiming(credits: readonly OutboxMessage[]): OutboxMessage[] {
    return credits.map((credit) => ({
      ...credit,
      isClaimed: !credit.held && !this.slots.isFull(credit.operatorId),
    }));
  }

  /** Sends a claimed credit after its commit, even if the slots have filled since. Returns null unless the wallet took it. */
  send(credit: OutboxMessage): Promise<Balances | null> {
    const { operatorId, isClaimed } = credit;
    if (!isClaimed) return Promise.resolve(null);
    const committedAt = performance.now();
    return this.inSlot(operatorId, () => this.attempt({ ...credit, attempts: 1 }, committedAt));
  }

  /** For use after the clock has stepped back, which would delay every pending call by the step. */
  bringForward(): Promise<void> {
    return this.deliveries.bringForward(MAX_BACKOFF_SECONDS + 1);
  }

  private async deliverDue(): Promise<boolean> {
    const { full } = this.slots;
    const due = await this.deliveries.claimDue(full, CLAIM_SIZE);
    for (const claimed of due) void this.inSlot(claimed.operatorId, () => this.attempt(claimed));
    if (due.length === CLAIM_SIZE) return true;
    if (full.length === 0) return false;
    await withTimeout(this.slots.freed(), POLL_MS, null);
    return true;
  }

  private inSlot(
    operatorId: string,
    work: () => Promise<Balances | null>,
  ): Promise<Balances | null> {
    return this.scheduler.detach('a wallet call', this.slots.during(operatorId, work));
  }

  /** `committedAt` is given only for the attempt that the player waits for. The answer to a repeat may hold an old balance. */
  private async attempt(message: Claimed, committedAt?: number): Promise<Balances | null> {
    const { operatorId, attempts, call } = message;
    const { transactionId: id, type } = call;
    const answer = await this.client.send(message);
    if (answer.result === 'done') {
      if (committedAt === undefined) await this.balances.noteChange({ ...call, operatorId });
      else await this.balances.noteIfOvertaken(message, committedAt);
      await this.deliveries.record(operatorId, { ...answer, id, cause: null, backoffSeconds: 0 });
      return balancesIn(answer);
    }

    const cause = describeAnswer(answer);
    const askedSeconds = answer.result === 'unknown' ? answer.retryAfterSeconds : 0;
    const backoffSeconds = backoffAfter(attempts, MAX_BACKOFF_SECONDS, askedSeconds);
    this.logger.warn(
      { operatorId, transactionId: id, type, attempts, cause },
      'wallet call failed',
    );
    await this.deliveries.record(operatorId, { id, cause, backoffSeconds });
    return null;
  }
}
