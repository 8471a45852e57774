import { Injectable } from '@nestjs/common';
import { KeyedQueue, Refusal, Semaphore } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring } from '../../infra/crypto';
import { BatchedQuery, Database, PLAY, type Sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { BalancesService } from './balances.service';
import { DeliveriesRepository } from './deliveries.repository';
import {
  type Debit,
  insertDebits,
  markDebitStuck,
  type OutboxMessage,
  refuseDebit,
  rollBackDebit,
} from './outbox';
import { OutboxDispatcher } from './outbox-dispatcher';
import type { Acceptance, DebitCall } from './protocol';
import { WalletClient } from './wallet-client';

/** The wallet has taken the money. A commit must now apply it, or it must be rolled back. */
export type TakenDebit = Debit & { answer: Acceptance };

export const walletUnavailable = (retryAfterSeconds?: number): Refusal =>
  new Refusal(
    'wallet_unavailable',
    'The wallet did not confirm the stake. Any money that it took will be returned. Try again.',
    { retryAfterSeconds },
  );

@Injectable()
export class DebitsService {
  private readonly slots = new Semaphore(256);
  /** When a wallet stalls or recovers, hundreds of debits end together. Their writes would fill the pool. */
  private readonly writes = new KeyedQueue({ each: 4, maxWaiting: 1024, maxWaitMs: 10_000 });
  private readonly inserts: BatchedQuery<Debit, object>;

  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
    private readonly dispatcher: OutboxDispatcher,
    private readonly deliveries: DeliveriesRepository,
    private readonly balances: BalancesService,
    private readonly keyring: Keyring,
    private readonly logger: Logger,
    private readonly scheduler: Scheduler,
  ) {
    this.inserts = new BatchedQuery(database, 'writes', (operatorId, debits) => [
      insertDebits(operatorId, debits),
    ]);
    scheduler.everyUnlessHalted(500, 'rolling back abandoned debits', () =>
      this.rollBackAbandoned(),
    );
  }

  /** `busy` means that another debit of this player came first in the round, so the caller must decide again. */
  async take(debit: Debit): Promise<TakenDebit | Refusal | 'busy'> {
    const { operatorId } = debit;
    if (this.slots.isFull(operatorId)) return walletUnavailable();
    return this.slots.during(operatorId, async () => {
      if (!(await this.inserts.runPatiently(operatorId, debit))) return 'busy';

      const sentAt = performance.now();
      const answer = await this.client.send(debit);
      if (answer.result === 'done') {
        const noted = this.balances.noteIfOvertaken(debit, sentAt);
        await this.scheduler.detach('noting a slow debit', noted);
        return { ...debit, answer };
      }
      if (answer.result === 'unknown') {
        await this.rollBack(debit, answer.cause, answer.retryAfterSeconds);
        return walletUnavailable(answer.retryAfterSeconds);
      }
      const { code, balance, bonusBalance, message, walletTransactionId } = answer;
      await this.write(operatorId, refuseDebit(debit, code, walletTransactionId));
      const facts = { cost: debit.call.amount, balance, bonusBalance, message };
      return new Refusal(code, `The operator's wallet refused the stake: ${code}.`, facts);
    });
  }

  /** The rollback is sent at once, unless the wallet has asked for a wait. */
  async rollBack(
    debit: OutboxMessage<DebitCall> | TakenDebit,
    cause: string,
    waitSeconds?: number,
  ): Promise<void> {
    const { operatorId, call } = debit;
    const [rollback] = await this.write(
      operatorId,
      rollBackDebit(debit, cause, this.keyring, waitSeconds),
    );
    if (!rollback) return;
    this.logger.warn({ operatorId, transactionId: call.transactionId, cause }, 'debit rolled back');
    if (!waitSeconds) void this.dispatcher.deliver(operatorId, rollback.id);
  }

  private write<Row>(operatorId: string, statement: Sql<Row>): Promise<Row[]> {
    return this.writes.run(operatorId, () => this.database.rows(statement, PLAY));
  }

  private async rollBackAbandoned(): Promise<boolean> {
    const abandoned = await this.deliveries.claimAbandonedDebits(50);
    for (const debit of abandoned) {
      await this.rollBack(debit, 'its request never finished').catch(async (error: unknown) => {
        if (error instanceof Refusal) throw error;
        const { operatorId, call } = debit;
        this.logger.error(
          { operatorId, transactionId: call.transactionId, error },
          'a debit cannot be rolled back',
        );
        await this.write(operatorId, markDebitStuck(debit));
      });
    }
    return abandoned.length > 0;
  }
}
