import { type Sql, sql } from '../infra/db';
import type { Alarm } from '../operators';
import type { WebhookEventType, WebhookKey, WebhookRow } from './webhook.entity';

/** A WHERE clause that may go on with AND. */
export const webhooksOf = (operatorId: string) => sql<WebhookRow>`
  SELECT * FROM webhooks WHERE operator_id = ${operatorId} AND status <> 'deleted'`;

export const selectWebhook = ({ operatorId, id }: WebhookKey) =>
  sql<WebhookRow>`${webhooksOf(operatorId)} AND id = ${id}`;

/** Every transaction takes this lock before it changes any of the webhook's deliveries. */
export const lockWebhook = (key: WebhookKey) =>
  sql<WebhookRow>`${selectWebhook(key)} FOR NO KEY UPDATE`;

export const updateWebhook = ({ operatorId, id }: WebhookKey, changes: Sql): Sql => sql`
  UPDATE webhooks SET ${changes} WHERE operator_id = ${operatorId} AND id = ${id}`;

/** Across all operators: the types of event that any webhook takes. An edited row's `events` may be no list. */
export const SUBSCRIBED_TYPES = sql<{ type: WebhookEventType }>`
  SELECT DISTINCT jsonb_array_elements_text(events) AS type FROM webhooks
  WHERE status <> 'deleted' AND jsonb_typeof(events) = 'array'`;

/** Across all operators: the enabled webhooks `w` for which `condition` holds. */
export const enabledWebhooksWhere = (condition: Sql) => sql<
  WebhookKey & Pick<WebhookRow, 'failingSince'>
>`
  SELECT operator_id, id, failing_since FROM webhooks w WHERE status <> 'deleted' AND status = 'enabled' AND (${condition})`;

/** Whether the webhook `w` takes any of these events. */
export const takesAny = (types: WebhookEventType[]): Sql => sql`w.events ?| ${types}::text[]`;

export const FAULTY_WEBHOOKS = sql`webhooks WHERE status <> 'deleted' AND (status = 'disabled' OR stalled_reason IS NOT NULL)`;

export const webhookAlarms = (operatorId: string) => sql<Alarm>`
  SELECT CASE status WHEN 'disabled' THEN 'webhook_disabled' ELSE 'webhook_stalled' END AS kind, id,
    coalesce(disabled_reason, stalled_reason, '') AS detail
  FROM ${FAULTY_WEBHOOKS} AND operator_id = ${operatorId} ORDER BY id`;
