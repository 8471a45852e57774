import { Injectable } from '@nestjs/common';
import { Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { LockWait } from '../../platform/database/locks';
import { RowSet } from '../../platform/database/row-set';
import { NOW, type Sql, sql } from '../../platform/database/sql';
import { LEASE, type Parcel } from './outbox';

export type Claimed = Parcel & { attempts: number };

/** How an attempt ended: `cause` is null if the wallet took the call. */
interface Result {
  id: string;
  cause: string | null;
  backoffSeconds: number;
  walletTransactionId?: string;
  balance?: number;
}

const RESULTS = new RowSet<Result>({
  id: 'uuid',
  cause: 'text',
  backoffSeconds: 'int',
  walletTransactionId: 'text',
  balance: 'bigint',
});

const claim = (whose: Sql, which: Sql) => sql<Claimed>`
  UPDATE wallet_calls SET attempts = attempts + 1, due_at = ${LEASE}
  WHERE ${whose} AND id = ANY(ARRAY(
    SELECT id FROM wallet_calls WHERE status = 'pending' AND type <> 'debit' AND ${whose} AND ${which}
    FOR UPDATE SKIP LOCKED))
  RETURNING operator_id, wallet_id, call, mac, attempts`;

/** A delivery counts even if the call was resolved meanwhile: the operator must see that the wallet has it too. */
const record = (operatorId: string, results: Result[]) => sql`
  UPDATE wallet_calls c
  SET status = CASE WHEN r.cause IS NULL THEN 'delivered' ELSE status END,
      delivered_at = coalesce(delivered_at, CASE WHEN r.cause IS NULL THEN ${NOW} END),
      wallet_transaction_id = coalesce(c.wallet_transaction_id, r.wallet_transaction_id),
      balance_after = coalesce(balance_after, r.balance),
      last_error = coalesce(r.cause, last_error), due_at = now() + r.backoff_seconds * interval '1 second'
  FROM ${RESULTS.of(results)} r
  WHERE c.operator_id = ${operatorId} AND c.id = ANY(${results.map(({ id }) => id)}) AND c.id = r.id
    AND (r.cause IS NULL OR status = 'pending')`;

/** The attempts to deliver credits and rollbacks. A claimed call is one server's until its lease ends. */
@Injectable()
export class DeliveriesRepository {
  private readonly results: Batcher<Result, Result>;

  constructor(private readonly database: Database) {
    this.results = new Batcher(database, async (results, operatorId) => {
      await database.commit([record(operatorId, results)]);
      return results;
    });
  }

  async claim(operatorId: string, id: string): Promise<Claimed | undefined> {
    return (await this.database.byKey(claim(sql`operator_id = ${operatorId}`, sql`id = ${id}`)))[0];
  }

  /** Polls across all operators, but for those left out. */
  claimDue(leftOut: readonly string[], count: number): Promise<Claimed[]> {
    return this.database.byKey(
      claim(
        sql`operator_id <> ALL(${leftOut})`,
        sql`due_at <= now() ORDER BY due_at LIMIT ${count}`,
      ),
    );
  }

  async record(operatorId: string, result: Result): Promise<void> {
    await new LockWait().outlast(() => this.results.add(operatorId, result));
  }

  /** Makes those due now that are further off than this. */
  async bringForward(seconds: number): Promise<void> {
    await this.database.byKey(sql`
      UPDATE wallet_calls SET due_at = now()
      WHERE status = 'pending' AND due_at > now() + ${seconds} * interval '1 second'`);
  }
}
