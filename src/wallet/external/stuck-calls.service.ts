import { Injectable } from '@nestjs/common';
import { found } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, queued, RestoreGuard, type Transaction } from '../../infra/db';
import type { Page, PageQuery } from '../../infra/http';
import { type Author, ChangesService } from '../../operators';
import { pendingDebitsOf, rollBackDebit } from './outbox';
import { OutboxDispatcher } from './outbox-dispatcher';
import { viewOfCall, type WalletCallView } from './wallet-call.dto';
import { WalletCallsRepository } from './wallet-calls.repository';

@Injectable()
export class StuckCallsService {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: OutboxDispatcher,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
    private readonly calls: WalletCallsRepository,
    private readonly guard: RestoreGuard,
  ) {}

  list(operatorId: string, query: PageQuery): Promise<Page<WalletCallView>> {
    return this.calls.findStuck(this.database, operatorId, query);
  }

  async retry(author: Author, id: string, reason?: string): Promise<WalletCallView> {
    this.guard.checkNotHalted();
    await this.move(author, id, 'pending', 'call_retried', reason);
    await this.dispatcher.deliver(author.operatorId, id);
    const call = await this.calls.findCreditOrRollback(this.database, author.operatorId, id);
    return viewOfCall(found(call, `wallet call ${id}`));
  }

  resolve(author: Author, id: string, reason: string): Promise<WalletCallView> {
    return this.move(author, id, 'resolved', 'call_resolved', reason);
  }

  /** After a restore nobody knows which of these the wallet has had, so none is sent unasked. */
  async holdAll(tx: Transaction, operatorId: string): Promise<number> {
    for (const debit of await tx.rows(pendingDebitsOf(operatorId))) {
      await tx.rows(rollBackDebit(debit, 'the database was restored', this.keyring));
    }
    return this.calls.holdOwed(tx, operatorId);
  }

  private move(
    author: Author,
    id: string,
    status: 'pending' | 'resolved',
    action: string,
    reason?: string,
  ) {
    return this.database.transaction(queued(author.operatorId), async (tx) => {
      const call = found(
        await this.calls.findCreditOrRollback(tx, author.operatorId, id, 'locked'),
        `wallet call ${id}`,
      );
      if (call.status !== 'pending' && call.status !== 'held') return viewOfCall(call);
      await this.calls.setStatus(tx, call, status);
      const [before, after] = [viewOfCall(call), viewOfCall({ ...call, status })];
      await this.changes.record(tx, author, {
        subject: 'wallet',
        subjectId: call.walletId,
        action,
        reason,
        before,
        after,
      });
      return after;
    });
  }
}
