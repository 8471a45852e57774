import { Injectable } from '@nestjs/common';
import { Background } from '../../platform/background';
import { Database } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { Log } from '../../platform/log';
import { Refusal } from '../../platform/refusal';
import { Clerk } from './clerk';
import { Courier } from './courier';
import { type Debit, type Parcel, pendingDebits, rollBackDebit, writeDownDebit } from './outbox';
import type { DebitCall } from './protocol';
import { Slots } from './slots';
import { WalletClient } from './wallet-client';

export type { Debit };

/** The wallet has taken the money. A commit must now apply it, or it must be rolled back. */
export type TakenDebit = Debit & { balance: number };

export const walletUnavailable = (): Refusal =>
  new Refusal(
    'wallet_unavailable',
    'The wallet did not confirm the stake. Anything that it took will be returned; try again.',
  );

@Injectable()
export class Debits {
  private readonly slots = new Slots(256);
  private readonly clerk: Clerk;

  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
    private readonly courier: Courier,
    private readonly log: Log,
    background: Background,
  ) {
    this.clerk = new Clerk(database);
    background.every(500, 'rolling back abandoned debits', () => this.rollBackAbandoned());
  }

  /** `busy` means that another request's debit for this player and round came first: decide again. */
  async take(debit: Debit): Promise<TakenDebit | Refusal | 'busy'> {
    const { operatorId } = debit;
    if (this.slots.isFull(operatorId)) return walletUnavailable();
    return this.slots.during(operatorId, async () => {
      const [written] = await this.clerk.write(operatorId, writeDownDebit(debit));
      if (!written) return 'busy';

      const answer = await this.client.send(debit);
      if (answer.result === 'done') return { ...debit, balance: answer.balance };
      if (answer.result === 'unknown') {
        await this.rollBack(debit, answer.cause);
        return walletUnavailable();
      }
      await this.clerk.write(
        operatorId,
        sql`
        UPDATE wallet_calls SET status = 'refused', last_error = ${answer.code}
        WHERE id = ${debit.call.transactionId} AND status = 'pending'`,
      );
      return new Refusal(answer.code, `The operator's wallet refused the stake: ${answer.code}.`);
    });
  }

  async rollBack(debit: Parcel<DebitCall>, cause: string): Promise<void> {
    const { operatorId, call } = debit;
    const [rollback] = await this.clerk.write(operatorId, rollBackDebit(debit, cause));
    if (!rollback) return;
    this.log.warn({ operatorId, transactionId: call.transactionId, cause }, 'debit rolled back');
    void this.courier.deliver(operatorId, rollback.id);
  }

  /** Debits whose server died, or lost the database, between the steps. */
  private async rollBackAbandoned(): Promise<boolean> {
    const abandoned = await this.database.byKey(
      pendingDebits(sql`due_at <= now() ORDER BY due_at LIMIT 50`),
    );
    for (const debit of abandoned) await this.rollBack(debit, 'its request never finished');
    return abandoned.length > 0;
  }
}
