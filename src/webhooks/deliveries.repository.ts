import type { Time } from '../infra/common';
import {
  ago,
  allOf,
  BEGAN,
  only,
  plusSeconds,
  type Reader,
  RowSet,
  type Sql,
  sql,
} from '../infra/db';
import { LEASE, readPage } from '../infra/http';
import { storedSignatureOf, type WebhookDelivery } from './delivery.entity';
import type { WebhookEvent } from './events';
import { eventId, type Payload } from './payload.dto';
import type { DeliverySearch } from './webhook.dto';
import type { WebhookKey, WebhookRow } from './webhook.entity';

type NewDelivery = Pick<
  WebhookDelivery,
  'id' | 'webhookId' | 'type' | 'body' | 'signature' | 'keepUntil'
>;

/** How an attempt ended. `lastError` is null if the endpoint took the event. */
export type AttemptResult = Pick<WebhookDelivery, 'id' | 'status' | 'lastStatus' | 'lastError'> & {
  backoffSeconds: number;
};

const NEW_DELIVERIES = new RowSet<NewDelivery>({
  id: 'text',
  webhookId: 'uuid',
  type: 'text',
  body: 'text',
  signature: 'text',
  keepUntil: 'timestamptz',
});

const RESULTS = new RowSet<AttemptResult>({
  id: 'text',
  status: 'text',
  lastStatus: 'int',
  lastError: 'text',
  backoffSeconds: 'int',
});

const KEEP_SECONDS = 7 * 86_400;

const ownedBy = ({ operatorId, id }: WebhookKey) =>
  sql`operator_id = ${operatorId} AND webhook_id = ${id}`;

/** The start of a subquery on the deliveries of the webhook `w`. */
export const DELIVERIES_OF_W = sql`webhook_deliveries d WHERE d.operator_id = w.operator_id AND d.webhook_id = w.id`;

export const HAS_DUE_DELIVERY = sql`(SELECT true FROM ${DELIVERIES_OF_W} AND d.status = 'pending' AND d.due_at <= now() LIMIT 1)`;

/** An event that the webhook already has is left as it is. */
export function queueEvents(
  webhook: WebhookKey,
  secret: string,
  events: WebhookEvent[],
  now: Time,
  dueAt = now,
): Sql {
  const { operatorId, id: webhookId } = webhook;
  const rows = events.map(({ id, type, timestamp = now, data, recursUntil = null }) => {
    const body = JSON.stringify({ id, type, timestamp, operatorId, data } satisfies Payload);
    return {
      id,
      webhookId,
      type,
      body,
      signature: storedSignatureOf(secret, { id, body }),
      keepUntil: recursUntil,
    };
  });
  return sql`
    INSERT INTO webhook_deliveries (operator_id, status, attempts, created_at, due_at, ${NEW_DELIVERIES.columns})
    SELECT ${operatorId}, 'pending', 0, ${now}::timestamptz, ${dueAt}::timestamptz, given.* FROM ${NEW_DELIVERIES.select(rows)} given
    ON CONFLICT DO NOTHING`;
}

export async function countPending(from: Reader, webhook: WebhookKey): Promise<number> {
  const count = sql<{
    count: number;
  }>`SELECT count(*) FROM webhook_deliveries WHERE ${ownedBy(webhook)} AND status = 'pending'`;
  return only(await from.rows(count)).count;
}

export const selectDeliveries = (webhook: WebhookKey, ids: string[]) => sql<WebhookDelivery>`
  SELECT * FROM webhook_deliveries WHERE ${ownedBy(webhook)} AND id = ANY(${ids})`;

/** The claimed deliveries belong to this server until their lease ends. */
export const claimDueDeliveries = (webhook: WebhookKey, count: number) => sql<WebhookDelivery>`
  UPDATE webhook_deliveries SET due_at = ${LEASE}
  WHERE ${ownedBy(webhook)} AND id = ANY(ARRAY(
    SELECT id FROM webhook_deliveries WHERE ${ownedBy(webhook)} AND status = 'pending' AND due_at <= now()
    ORDER BY due_at LIMIT ${count}))
  RETURNING *`;

/** A failure never undoes a success of another attempt. */
export const recordAttempts = (
  webhook: WebhookKey,
  results: AttemptResult[],
  now: Time,
): Sql => sql`
  UPDATE webhook_deliveries d SET attempts = attempts + 1, attempted_at = ${now},
    status = CASE d.status WHEN 'delivered' THEN d.status ELSE r.status END,
    last_status = r.last_status, last_error = r.last_error,
    due_at = ${plusSeconds(sql`${now}::timestamptz`, sql`r.backoff_seconds`)}
  FROM ${RESULTS.select(results)} r
  WHERE ${ownedBy(webhook)} AND d.id = ANY(${results.map(({ id }) => id)}) AND d.id = r.id`;

export const makePendingDue = (webhook: WebhookKey): Sql => sql`
  UPDATE webhook_deliveries SET due_at = ${BEGAN} WHERE ${ownedBy(webhook)} AND status = 'pending'`;

export function listDeliveries(from: Reader, webhook: WebhookKey, query: DeliverySearch) {
  const matches = allOf(ownedBy(webhook), query.status && sql`status = ${query.status}`);
  const select = sql<WebhookDelivery>`SELECT * FROM webhook_deliveries WHERE ${matches} AND created_at >= '-infinity'`;
  return readPage(from, select, query, eventId);
}

const IS_ANY = sql`d.created_at >= '-infinity'`;

const IS_OLD = sql`${IS_ANY} AND d.created_at < ${ago(KEEP_SECONDS)} AND d.status <> 'pending'
  AND d.attempted_at < ${ago(KEEP_SECONDS)} AND coalesce(d.keep_until < now(), true)`;

/** Across all operators. A deleted webhook keeps no delivery at all. */
export const WEBHOOKS_TO_PRUNE = sql<Pick<WebhookRow, 'operatorId' | 'id' | 'status'>>`
  SELECT operator_id, id, status FROM webhooks w
  WHERE (status = 'deleted' AND (SELECT true FROM ${DELIVERIES_OF_W} AND ${IS_ANY} LIMIT 1))
    OR (SELECT true FROM ${DELIVERIES_OF_W} AND ${IS_OLD} LIMIT 1)`;

export const pruneDeliveries = (
  webhook: Pick<WebhookRow, 'operatorId' | 'id' | 'status'>,
  count: number,
) => sql`
  DELETE FROM webhook_deliveries WHERE ${ownedBy(webhook)} AND id = ANY(ARRAY(
    SELECT id FROM webhook_deliveries d WHERE ${ownedBy(webhook)} AND ${webhook.status === 'deleted' ? IS_ANY : IS_OLD}
    LIMIT ${count}))
  RETURNING id`;
