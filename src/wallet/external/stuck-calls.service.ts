import { Injectable } from '@nestjs/common';
import { found } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import {
  Database,
  only,
  queued,
  RestoreGuard,
  sql,
  type Transaction,
  verbatim,
} from '../../infra/db';
import type { Page, PageQuery } from '../../infra/http';
import { type Author, type ChangeDetails, ChangesService } from '../../operators';
import { pendingDebitsOf, rollBackDebit } from './outbox';
import { OutboxDispatcher } from './outbox-dispatcher';
import { type BulkRetryResult, viewOfCall, type WalletCallView } from './wallet-call.dto';
import { IS_OWED, type WalletCall } from './wallet-call.entity';
import { IS_STUCK, listWalletCalls } from './wallet-calls.repository';

const selectCreditsAndRollbacks = (operatorId: string, ids: string[]) => sql<WalletCall>`
  SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND id = ANY(${ids}) AND type <> 'debit'`;

/** Refuses the request unless every id names a credit or rollback. */
async function lockCalls(
  tx: Transaction,
  operatorId: string,
  ids: string[],
): Promise<WalletCall[]> {
  const calls = await tx.rows(
    sql<WalletCall>`${selectCreditsAndRollbacks(operatorId, ids)} ORDER BY id FOR UPDATE`,
  );
  const byId = new Map(calls.map((call) => [call.id, call]));
  for (const id of ids) found(byId.get(id.toLowerCase()), `wallet call ${id}`);
  return calls;
}

const isOwed = ({ status }: WalletCall) => status === 'pending' || status === 'held';

const changeOf = (
  call: WalletCall,
  action: ChangeDetails['action'],
  changed: Partial<WalletCall>,
  reason?: string,
): ChangeDetails => ({
  subject: 'wallet',
  subjectId: call.walletId,
  action,
  reason,
  before: viewOfCall(call),
  after: viewOfCall({ ...call, ...changed }),
});

/** The action that was recorded when this key resolved this call for this reason, if it did. */
async function findResolution(
  tx: Transaction,
  { operatorId, keyId }: Author,
  call: WalletCall,
  reason: string,
): Promise<ChangeDetails['action'] | undefined> {
  const [change] = await tx.rows(sql<Pick<ChangeDetails, 'action'>>`
    SELECT action FROM changes
    WHERE operator_id = ${operatorId} AND subject = 'wallet' AND subject_id = ${call.walletId} AND at >= ${call.createdAt}
      AND action IN ('call_resolved', 'call_resolved_late') AND after ->> 'transactionId' = ${call.id}
      AND key_id IS NOT DISTINCT FROM ${keyId} AND reason = ${reason}
    LIMIT 1`);
  return change?.action;
}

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
    await this.release(author, [id], reason);
    await this.dispatcher.deliver(author.operatorId, id);
    const [call] = await this.database.rows(selectCreditsAndRollbacks(author.operatorId, [id]));
    return viewOfCall(found(call, `wallet call ${id}`));
  }

  /** The calls become due, so that the dispatchers send them within their bounds. */
  retryAll(author: Author, ids: string[], reason?: string): Promise<BulkRetryResult> {
    return this.release(author, ids, reason, sql`least(due_at, now())`);
  }

  /** Staff may have paid by hand before they resolve. So a call that is no longer owed gets a record too. */
  resolve(author: Author, id: string, reason: string): Promise<WalletCallView> {
    const { operatorId } = author;
    return this.database.transaction(queued(operatorId), async (tx) => {
      const call = only(await lockCalls(tx, operatorId, [id]));
      const resolved = only(
        await tx.rows(sql<WalletCall>`
          UPDATE wallet_calls SET status = ${isOwed(call) ? 'resolved' : call.status}, resolved_at = least(resolved_at, now())
          WHERE operator_id = ${operatorId} AND id = ${id} RETURNING *`),
      );
      const earlier = isOwed(call) ? undefined : await findResolution(tx, author, call, reason);
      const action = earlier ?? (isOwed(call) ? 'call_resolved' : 'call_resolved_late');
      if (!earlier) await this.changes.record(tx, author, changeOf(call, action, resolved, reason));
      const view = viewOfCall(resolved);
      return { ...view, mayBePaidTwice: view.mayBePaidTwice || action === 'call_resolved_late' };
    });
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

  /** Makes each owed call pending, and records who asked. */
  private release(
    author: Author,
    ids: string[],
    reason: string | undefined,
    dueAt = sql`due_at`,
  ): Promise<BulkRetryResult> {
    const { operatorId } = author;
    this.guard.checkNotHalted();
    return this.database.transaction(queued(operatorId), async (tx) => {
      const calls = await lockCalls(tx, operatorId, ids);
      const owed = calls.filter(isOwed);
      if (owed.length > 0) {
        await tx.rows(sql`
          UPDATE wallet_calls SET status = 'pending', due_at = ${dueAt}
          WHERE operator_id = ${operatorId} AND id = ANY(${owed.map(({ id }) => id)})`);
        await this.changes.recordAll(
          tx,
          author,
          owed.map((call) => changeOf(call, 'call_retried', { status: 'pending' }, reason)),
        );
      }
      return { retried: owed.length, skipped: calls.length - owed.length };
    });
  }
}
