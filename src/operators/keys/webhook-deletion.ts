import { type Sql, sql } from '../../infra/db';
import type { ChangeDetails } from '../changes.service';

/**
 * It is here, and not with the webhooks, because a revocation deletes webhooks too.
 * The row stays without its secret, so that nobody can put an older copy of the row back.
 */
export const markWebhooksDeleted = (operatorId: string, which: Sql) => sql<{
  id: string;
  url: string;
}>`
  UPDATE webhooks SET status = 'deleted', encrypted_secret = ''
  WHERE operator_id = ${operatorId} AND status <> 'deleted' AND ${which} RETURNING id, url`;

/** A URL's path or query may hold a token, which must not enter the books. */
export const webhookDeleted = (
  { id, url }: { id: string; url: string },
  reason?: string,
): ChangeDetails => ({
  subject: 'webhook',
  subjectId: id,
  action: 'deleted',
  reason,
  before: { origin: URL.parse(url)?.origin ?? null },
});
