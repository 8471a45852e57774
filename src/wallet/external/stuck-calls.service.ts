import { Injectable } from '@nestjs/common';
import { found } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, queued, RestoreGuard, sql, type Transaction, verbatim } from '../../infra/db';
import type { Page, PageQuery } from '../../infra/http';
import { type Author, ChangesService } from '../../operators';
import { pendingDebitsOf, rollBackDebit } from './outbox';
import { OutboxDispatcher } from './outbox-dispatcher';
import { viewOfCall, type WalletCallView } from './wallet-call.dto';
import { IS_OWED, WalletCall } from './wallet-call.entity';
import { IS_STUCK, listWalletCalls } from './wallet-calls.repository';

const selectCreditOrRollback = (operatorId: string, id: string) => sql<WalletCall>`
  SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND id = ${id} AND type <> 'debit'`;

const ACTION_BY_STATUS = { pending: 'call_retried', resolved: 'call_resolved' };

@Injectable()
export class StuckCallsService {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: OutboxDispatcher,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
    private readonly guard: RestoreGuard,
  ) {}

  list(operatorId: string, query: PageQuery): Promise<Page<WalletCallView>> {
    return listWalletCalls(this.database, operatorId, IS_STUCK, query);
  }

  async retry(author: Author, id: string, reason?: string): Promise<WalletCallView> {
    this.guard.checkNotHalted();
    await this.setStatus(author, id, 'pending', reason);
    await this.dispatcher.deliver(author.operatorId, id);
    const [call] = await this.database.rows(selectCreditOrRollback(author.operatorId, id));
    return viewOfCall(found(call, `wallet call ${id}`));
  }

  resolve(author: Author, id: string, reason: string): Promise<WalletCallView> {
    return this.setStatus(author, id, 'resolved', reason);
  }

  /** After a restore, the wallet may already have any of these calls, so they wait for review. Returns their number. */
  async holdAll(tx: Transaction, operatorId: string): Promise<number> {
    for (const debit of await tx.rows(pendingDebitsOf(operatorId))) {
      await tx.rows(rollBackDebit(debit, 'the database was restored', this.keyring));
    }
    const held = await tx.rows(sql`
      UPDATE wallet_calls SET status = 'held' WHERE operator_id = ${operatorId} AND ${verbatim(IS_OWED)} RETURNING id`);
    return held.length;
  }

  private setStatus(author: Author, id: string, status: 'pending' | 'resolved', reason?: string) {
    const { operatorId } = author;
    return this.database.transaction(queued(operatorId), async (tx) => {
      const locking = sql<WalletCall>`${selectCreditOrRollback(operatorId, id)} FOR UPDATE`;
      const call = found((await tx.rows(locking))[0], `wallet call ${id}`);
      if (call.status !== 'pending' && call.status !== 'held') return viewOfCall(call);
      await tx.repository(WalletCall).update({ operatorId, id }, { status });
      const [before, after] = [viewOfCall(call), viewOfCall({ ...call, status })];
      await this.changes.record(tx, author, {
        subject: 'wallet',
        subjectId: call.walletId,
        action: ACTION_BY_STATUS[status],
        reason,
        before,
        after,
      });
      return after;
    });
  }
}
