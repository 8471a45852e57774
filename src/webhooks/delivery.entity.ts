import { Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import {
  forSearches,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';
import { signatureOf } from '../infra/http';

export const WEBHOOK_DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;

/** One event for one webhook, stored before it is sent. Its id is the event's id. */
@Entity('webhook_deliveries')
@Index('webhook_deliveries_due', ['webhookId', 'dueAt'], { where: "status = 'pending'" })
@Index('webhook_deliveries_by_time', ['webhookId', 'createdAt', 'id'], forSearches('created_at'))
export class WebhookDelivery {
  @NameColumn(primary) id!: string;
  @UuidColumn(primary) webhookId!: string;
  @NameColumn(primary) operatorId!: string;
  @TextColumn() type!: string;
  /** Every attempt sends these same bytes. */
  @TextColumn() body!: string;
  /** See `storedSignatureOf`. */
  @TextColumn() signature!: string;
  @TextColumn() status!: (typeof WEBHOOK_DELIVERY_STATUSES)[number];
  @IntColumn() attempts!: number;
  @IntColumn(nullable) lastStatus!: number | null;
  @TextColumn(nullable) lastError!: string | null;
  @TimeColumn() createdAt!: Time;
  @TimeColumn() dueAt!: Time;
  @TimeColumn(nullable) attemptedAt!: Time | null;
  /** The row is not pruned before this, because it keeps its event from being sent again. */
  @TimeColumn(nullable) keepUntil!: Time | null;
}

/**
 * Without this signature, anyone who can write a row could make a server sign an event. It uses the webhook's own
 * secret, so that a rotation need not rewrite the log. Its time is 1970, so no receiver would accept it.
 */
export const storedSignatureOf = (
  secret: string,
  { id, body }: Pick<WebhookDelivery, 'id' | 'body'>,
): string => signatureOf(secret, id, new Date(0), body);
