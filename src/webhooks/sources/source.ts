import type { Sql } from '../../infra/db';
import type { WebhookEvent } from '../events';
import type { WebhookEventType, WebhookRow } from '../webhook.entity';

/** What a source has found for a webhook. */
export interface Findings {
  events: WebhookEvent[];
  /** The cursors after these events. */
  cursors?: Partial<Pick<WebhookRow, 'nextRound' | 'nextEntry'>>;
  /** More could be read at once. */
  hasMore?: boolean;
  /** Why the source cannot go on. */
  stalledReason?: string;
}

/** Rows that are written anyway, and in which events can be found later. */
export interface EventFinder {
  types: WebhookEventType[];
  /** Whether there is anything to read for the webhook `w`. */
  hasNews: Sql;
  /** Reads at most `count` rows. */
  read(webhook: WebhookRow, count: number): Promise<Findings>;
}

export const stalledAt = (log: string, index: number): Findings => ({
  events: [],
  stalledReason: `The webhook waits at index ${index} of ${log}, because a row from there on was edited after it was sealed.`,
});
