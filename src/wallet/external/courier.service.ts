import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Background } from '../../platform/background';
import { Batcher } from '../../platform/database/batcher';
import { Database } from '../../platform/database/database';
import { LockWait } from '../../platform/database/locks';
import { RowSet } from '../../platform/database/row-set';
import { NOW, type Sql, sql } from '../../platform/database/sql';
import { Log } from '../../platform/log';
import { LEASE, type Parcel } from './outbox';
import { describeAnswer } from './protocol';
import { Slots } from './slots';
import { WalletClient } from './wallet-client';

type Claimed = Parcel & { attempts: number };

/** How an attempt ended: `cause` is null if the wallet took the call. */
interface Result {
  id: string;
  cause: string | null;
  backoffSeconds: number;
  walletTransactionId?: string;
}

const CLAIM_SIZE = 64;
const POLL_MS = 200;
const MAX_BACKOFF_SECONDS = 60;

const RESULTS = new RowSet<Result>({
  id: 'uuid',
  cause: 'text',
  backoffSeconds: 'int',
  walletTransactionId: 'text',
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
      last_error = coalesce(r.cause, last_error), due_at = now() + r.backoff_seconds * interval '1 second'
  FROM ${RESULTS.of(results)} r
  WHERE c.operator_id = ${operatorId} AND c.id = ANY(${results.map(({ id }) => id)}) AND c.id = r.id
    AND (r.cause IS NULL OR status = 'pending')`;

/**
 * Delivers credits and rollbacks, under the same id and body, for as long as it takes. A call keeps
 * its slot until its result is written, so no more are claimed than can end within their lease.
 */
@Injectable()
export class CourierService {
  private readonly slots = new Slots(128, 1024);
  private readonly results: Batcher<Result, Result>;

  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
    private readonly background: Background,
    private readonly log: Log,
  ) {
    this.results = new Batcher(database, async (results, operatorId) => {
      await database.commit([record(operatorId, results)]);
      return results;
    });
    background.every(POLL_MS, 'delivering wallet calls', () => this.deliverDue());
  }

  /** Sends a call without waiting for it to fall due. Gives the balance if the wallet took it. */
  deliver(operatorId: string, id: string): Promise<number | null> {
    if (this.slots.isFull(operatorId)) return Promise.resolve(null);
    return this.inSlot(operatorId, async () => {
      const [claimed] = await this.database.byKey(
        claim(sql`operator_id = ${operatorId}`, sql`id = ${id}`),
      );
      return claimed ? this.attempt(claimed) : null;
    });
  }

  /** After the clock has stepped back, calls would otherwise wait out the step. */
  async bringForward(): Promise<void> {
    await this.database.byKey(sql`
      UPDATE wallet_calls SET due_at = now()
      WHERE status = 'pending' AND due_at > now() + ${MAX_BACKOFF_SECONDS + 1} * interval '1 second'`);
  }

  private async deliverDue(): Promise<boolean> {
    const { full, room } = this.slots;
    const size = Math.min(CLAIM_SIZE, room);
    const due = await this.database.byKey(
      claim(sql`operator_id <> ALL(${full})`, sql`due_at <= now() ORDER BY due_at LIMIT ${size}`),
    );
    for (const claimed of due) void this.inSlot(claimed.operatorId, () => this.attempt(claimed));
    if (due.length === CLAIM_SIZE) return true;
    if (full.length === 0 && size === CLAIM_SIZE) return false;
    await Promise.race([this.slots.freed(), sleep(POLL_MS)]);
    return true;
  }

  private inSlot(operatorId: string, work: () => Promise<number | null>): Promise<number | null> {
    return this.background.detach('a wallet call', this.slots.during(operatorId, work));
  }

  private record(operatorId: string, result: Result): Promise<Result> {
    return new LockWait().outlast(() => this.results.add(operatorId, result));
  }

  private async attempt(parcel: Claimed): Promise<number | null> {
    const { operatorId, attempts, call } = parcel;
    const { transactionId: id, type } = call;
    const answer = await this.client.send(parcel);
    if (answer.result === 'done') {
      const { walletTransactionId } = answer;
      await this.record(operatorId, { id, cause: null, backoffSeconds: 0, walletTransactionId });
      return answer.balance;
    }

    const cause = describeAnswer(answer);
    const backoffSeconds = Math.min(2 ** (attempts - 1), MAX_BACKOFF_SECONDS);
    this.log.warn({ operatorId, transactionId: id, type, attempts, cause }, 'wallet call failed');
    await this.record(operatorId, { id, cause, backoffSeconds });
    return null;
  }
}
