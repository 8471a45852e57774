import { Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import type { KeyName } from '../infra/crypto';
import {
  BigIntColumn,
  HexColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';

export const WEBHOOK_EVENT_TYPES = [
  'round.ended',
  'player.excluded',
  'limit.reached',
  'payout.owed',
  'alarm.raised',
] as const;

export type WebhookEventType = (typeof WEBHOOK_EVENT_TYPES)[number];

/** An endpoint that is told of an operator's events. */
@Entity('webhooks')
@Index('webhooks_in_use', ['operatorId'], { where: "status <> 'deleted'" })
export class WebhookRow {
  @NameColumn(primary) operatorId!: string;
  @UuidColumn(primary) id!: string;
  @TextColumn() url!: string;
  @JsonColumn() events!: WebhookEventType[];
  @BigIntColumn(nullable) minPayout!: number | null;
  /** The key that made the webhook. */
  @UuidColumn() keyId!: string;
  @TimeColumn() createdAt!: Time;
  /** When that key expires. */
  @TimeColumn(nullable) expiresAt!: Time | null;
  @HexColumn() encryptedSecret!: string;
  @TextColumn() status!: 'enabled' | 'disabled' | 'deleted';
  /** These two are the indexes at which the webhook goes on reading the round log and the books. */
  @BigIntColumn() nextRound!: number;
  @BigIntColumn() nextEntry!: number;
  /** When the attempts began to fail. Any success clears this. */
  @TimeColumn(nullable) failingSince!: Time | null;
  @TextColumn(nullable) disabledReason!: string | null;
  /** Why a log cannot be read any further. */
  @TextColumn(nullable) stalledReason!: string | null;
}

export type WebhookKey = Pick<WebhookRow, 'operatorId' | 'id'>;

/** The secret decrypts only with these fields, so an edited row can neither redirect events nor add any. */
export function secretBindingOf(
  webhook: Omit<WebhookRow, 'encryptedSecret'>,
): [name: KeyName, boundTo: string] {
  const { operatorId, id, url, events, minPayout, keyId, expiresAt } = webhook;
  return [
    `webhook-secret/${operatorId}`,
    JSON.stringify([id, url, events, minPayout, keyId, expiresAt]),
  ];
}
