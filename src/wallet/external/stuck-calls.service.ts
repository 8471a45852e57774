import { Injectable } from '@nestjs/common';
import type { Author } from '../../access/caller';
import { ChangesService } from '../../access/changes.service';
import { Database, type Transaction } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { uuid } from '../../platform/http/kinds';
import { Keyset, mapPage, type Page, type PageQuery } from '../../platform/http/paging';
import { Keyring } from '../../platform/keyring';
import { found } from '../../platform/refusal';
import { CourierService } from './courier.service';
import { pendingDebits, rollBackDebit } from './outbox';
import type { WalletCallView } from './stuck-call.dto';
import { WalletCall } from './wallet-call.entity';

/** Owed to a player, and either failed once or held for review. */
export const IS_STUCK = sql`status IN ('pending', 'held') AND type <> 'debit'
                            AND (status = 'held' OR last_error IS NOT NULL)`;

const owed = (operatorId: string, id: string) => sql<WalletCall>`
  SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND id = ${id} AND type <> 'debit'`;

@Injectable()
export class StuckCallsService {
  constructor(
    private readonly database: Database,
    private readonly courier: CourierService,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
  ) {}

  async list(operatorId: string, query: PageQuery): Promise<Page<WalletCallView>> {
    const keyset = new Keyset(query, uuid);
    const rows = await this.database.rows(sql<WalletCall>`
      SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND ${IS_STUCK}
      ${keyset.window('created_at', 'id')}`);
    return mapPage(
      keyset.page(rows, (call) => [call.createdAt, call.id]),
      viewOf,
    );
  }

  async retry(author: Author, id: string): Promise<WalletCallView> {
    await this.move(author, id, 'pending', 'call_retried');
    await this.courier.deliver(author.operatorId, id);
    const [call] = await this.database.rows(owed(author.operatorId, id));
    return viewOf(found(call, `wallet call ${id}`));
  }

  resolve(author: Author, id: string, reason: string): Promise<WalletCallView> {
    return this.move(author, id, 'resolved', 'call_resolved', reason);
  }

  /** After a restore nobody knows which of these the wallet has had, so none is sent unasked. */
  async holdAll(tx: Transaction, operatorId: string): Promise<number> {
    for (const debit of await tx.rows(pendingDebits(sql`operator_id = ${operatorId}`))) {
      await tx.rows(rollBackDebit(debit, 'the database was restored', this.keyring));
    }
    const held = await tx.rows(sql`
      UPDATE wallet_calls SET status = 'held'
      WHERE operator_id = ${operatorId} AND status IN ('pending', 'held') AND type <> 'debit' RETURNING id`);
    return held.length;
  }

  private move(
    author: Author,
    id: string,
    status: 'pending' | 'resolved',
    action: string,
    reason?: string,
  ) {
    return this.database.transactionAbout(author.operatorId, async (tx) => {
      const [row] = await tx.rows(sql<WalletCall>`${owed(author.operatorId, id)} FOR UPDATE`);
      const call = found(row, `wallet call ${id}`);
      if (call.status !== 'pending' && call.status !== 'held') return viewOf(call);
      await tx.repository(WalletCall).update({ operatorId: author.operatorId, id }, { status });
      const [before, after] = [viewOf(call), viewOf({ ...call, status })];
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

const viewOf = ({
  call,
  status,
  attempts,
  lastError,
  createdAt,
  dueAt,
}: WalletCall): WalletCallView => ({
  transactionId: call.transactionId,
  type: call.type,
  status,
  playerId: call.playerId,
  currency: call.currency,
  amount: call.amount,
  roundId: call.roundId,
  debitId: call.type === 'rollback' ? call.debitId : null,
  attempts,
  lastError,
  createdAt,
  nextAttemptAt: status === 'pending' ? dueAt : null,
});
