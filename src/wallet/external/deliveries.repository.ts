import { Injectable } from '@nestjs/common';
import {
  BatchedQuery,
  BEGAN,
  Database,
  perOperator,
  PLAY,
  POLL,
  RowSet,
  type Sql,
  sql,
  verbatim,
} from '../../infra/db';
import { LEASE } from '../../infra/http';
import { ANSWER_COLUMNS, type OutboxMessage, type StoredAnswer } from './outbox';
import type { DebitCall } from './protocol';
import { IS_DELIVERABLE, IS_OPEN_CALL } from './wallet-call.entity';

export type Claimed = OutboxMessage & { attempts: number };

/** How an attempt ended: `cause` is null if the wallet took the call. */
interface Result extends StoredAnswer {
  id: string;
  cause: string | null;
  backoffSeconds: number;
}

const RESULTS = new RowSet<Result>({
  id: 'uuid',
  cause: 'text',
  backoffSeconds: 'int',
  ...ANSWER_COLUMNS,
});

const IS_DUE = sql`${verbatim(IS_DELIVERABLE)} AND due_at <= now()`;
const IS_ABANDONED = sql`status = 'pending' AND type = 'debit' AND due_at <= now()`;

/** Gives the oldest calls of all operators except those in `skipped`. */
type Search = (skipped: string[], count: number) => Sql<{ operatorId: string; id: string }>;

/** Each operator has a look-up of its own, so that the backlog of a skipped operator is not read. */
const searchDue: Search = (skipped, count) => sql`
  SELECT o.id AS operator_id, due.id FROM operators o, LATERAL (
    SELECT id, due_at FROM wallet_calls WHERE operator_id = o.id AND ${IS_DUE} ORDER BY due_at LIMIT ${count}) due
  WHERE o.id <> ALL(${skipped}) ORDER BY due.due_at LIMIT ${count}`;

const searchAbandoned: Search = (skipped, count) => sql`
  SELECT operator_id, id FROM wallet_calls
  WHERE ${IS_ABANDONED} AND operator_id <> ALL(${skipped}) ORDER BY due_at LIMIT ${count}`;

/** The LIMIT keeps Postgres to a look-up by key, where it might otherwise read all pending calls. */
const claim = (operatorId: string, calls: { id: string }[], which: Sql) => sql<Claimed>`
  UPDATE wallet_calls SET attempts = attempts + 1, due_at = ${LEASE}
  WHERE operator_id = ${operatorId} AND id = ANY(ARRAY(
    SELECT found.id FROM unnest(${calls.map(({ id }) => id)}::uuid[]) asked (id), LATERAL (
      SELECT * FROM wallet_calls WHERE operator_id = ${operatorId} AND id = asked.id
      LIMIT 1 FOR UPDATE SKIP LOCKED) found WHERE ${which}))
  RETURNING operator_id, wallet_id, call, mac, attempts`;

/** A delivery is stored even if staff resolved the call meanwhile, so that they can see a double payment. */
const record = (operatorId: string, results: Result[]) => sql`
  UPDATE wallet_calls c
  SET status = CASE WHEN r.cause IS NULL THEN 'delivered' ELSE status END,
      delivered_at = coalesce(delivered_at, r.taken_at),
      wallet_transaction_id = coalesce(c.wallet_transaction_id, r.wallet_transaction_id),
      balance_after = coalesce(balance_after, r.balance),
      bonus_balance_after = coalesce(bonus_balance_after, r.bonus_balance), bonus_amount = coalesce(c.bonus_amount, r.bonus_amount),
      last_error = coalesce(r.cause, last_error), due_at = r.next_at
  FROM (SELECT *, CASE WHEN cause IS NULL THEN ${BEGAN} END AS taken_at, now() + backoff_seconds * interval '1 second' AS next_at
        FROM ${RESULTS.select(results)} given OFFSET 0) r
  WHERE c.operator_id = ${operatorId} AND c.id = ANY(${results.map(({ id }) => id)}) AND c.id = r.id
    AND (r.cause IS NULL OR status = 'pending')`;

/** The attempts to deliver credits and rollbacks. A claimed call belongs to one server until its lease ends. */
@Injectable()
export class DeliveriesRepository {
  private readonly results: BatchedQuery<Result>;

  constructor(private readonly database: Database) {
    this.results = new BatchedQuery(database, 'writes', (operatorId, results) => [
      record(operatorId, results),
    ]);
  }

  async claim(operatorId: string, id: string): Promise<Claimed | undefined> {
    return (
      await this.database.rows(claim(operatorId, [{ id }], verbatim(IS_DELIVERABLE)), PLAY)
    )[0];
  }

  claimDue(leftOut: readonly string[], count: number): Promise<Claimed[]> {
    return this.claimOldest(searchDue, IS_DUE, leftOut, count);
  }

  /** Claims debits that are still pending because their server died or lost the database. */
  claimAbandonedDebits(count: number): Promise<OutboxMessage<DebitCall>[]> {
    const claimed = this.claimOldest(searchAbandoned, IS_ABANDONED, [], count);
    return claimed as Promise<OutboxMessage<DebitCall>[]>;
  }

  async record(operatorId: string, result: Result): Promise<void> {
    await this.results.runPatiently(operatorId, result);
  }

  /** Calls that are due more than `seconds` from now become due at once. */
  async bringForward(seconds: number): Promise<void> {
    const update = sql`
      UPDATE wallet_calls SET due_at = now()
      WHERE ${verbatim(IS_OPEN_CALL)} AND status = 'pending' AND due_at > now() + ${seconds} * interval '1 second'`;
    await this.database.rows(update, PLAY);
  }

  /** Polls across all operators except those in `leftOut`. */
  private async claimOldest(search: Search, isDue: Sql, leftOut: readonly string[], count: number) {
    const claimed: Claimed[] = [];
    for (const skipped = [...leftOut]; ;) {
      const room = count - claimed.length;
      const due = await this.database.rows(search(skipped, room), POLL);
      const claims = perOperator(due, (operatorId, calls) => claim(operatorId, calls, isDue));
      const got = await this.database.rows(claims, PLAY);
      claimed.push(...got);
      if (due.length < room || got.length === room) return claimed;
      // Locked rows stay the oldest, so the search goes on among the other operators.
      skipped.push(...new Set(due.map(({ operatorId }) => operatorId)));
    }
  }
}
