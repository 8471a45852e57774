import { createHash } from 'node:crypto';
import { v7 as uuidv7 } from 'uuid';
import type { RoundRecord } from '../evidence';
import type { Time } from '../infra/common';
import { toDto } from '../infra/http';
import { Alarm } from '../operators';
import {
  type PAYLOADS,
  PayoutOwed,
  type PlayerExcluded,
  ReachedLimit,
  RoundEnded,
  RoundEndedPlayer,
  type WebhookTest,
} from './payload.dto';

/** An event's id follows from what happened, so every server gives it the same id, however often it is found. */
export interface WebhookEvent {
  id: string;
  type: keyof typeof PAYLOADS;
  /** The default is the time at which the event is stored. */
  timestamp?: Time;
  data: object;
  /** The event may be found again until then. */
  recursUntil?: Time;
}

const digest = (parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

export function roundEnded(index: number, record: RoundRecord): WebhookEvent {
  const { id: roundId, status, endedAt } = record;
  const players = record.players.map((player) => toDto(RoundEndedPlayer, player));
  const data = toDto(RoundEnded, { ...record, roundId, index, players });
  // After a restore, a round that was announced as settled may be voided. That void is another event.
  return { id: `round_${status}_${roundId}`, type: 'round.ended', timestamp: endedAt, data };
}

export const playerExcluded = (timestamp: Time, data: PlayerExcluded): WebhookEvent => ({
  id: `exclusion_${data.exclusionId}`,
  type: 'player.excluded',
  timestamp,
  data,
});

export function limitReached(operatorId: string, limit: ReachedLimit): WebhookEvent {
  const { playerId, kind, period, currency, amount, resetsAt } = limit;
  const id = `limit_${digest([operatorId, playerId, kind, period, currency, amount, resetsAt])}`;
  return { id, type: 'limit.reached', data: toDto(ReachedLimit, limit), recursUntil: resetsAt };
}

/** It is followed by the credit's `transactionId`. */
export const PAYOUT_EVENT_PREFIX = 'payout_';

export const payoutOwed = (credit: PayoutOwed): WebhookEvent => ({
  id: PAYOUT_EVENT_PREFIX + credit.transactionId,
  type: 'payout.owed',
  data: toDto(PayoutOwed, credit),
});

/** `occasion` tells this alarm from any other with the same words. */
export const alarmRaised = (alarm: Alarm, occasion: unknown[]): WebhookEvent => ({
  id: `alarm_${digest([alarm.kind, alarm.id, alarm.detail, ...occasion])}`,
  type: 'alarm.raised',
  data: toDto(Alarm, alarm),
});

export const webhookTest = (webhookId: string): WebhookEvent => ({
  id: `test_${uuidv7()}`,
  type: 'webhook.test',
  data: { webhookId } satisfies WebhookTest,
});
