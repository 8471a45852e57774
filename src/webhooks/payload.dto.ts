import type { Type } from '@nestjs/common';
import { CALENDAR_UNITS, type Time } from '../infra/common';
import { orNull, Out } from '../infra/http';
import {
  currency,
  flag,
  gameId,
  large,
  list,
  matching,
  money,
  object,
  oneOfGrowing,
  playerId,
  tableId,
  text,
  time,
  uuid,
} from '../infra/validation';
import { Alarm } from '../operators';
import { EXCLUSION_KINDS, LIMIT_KINDS } from '../players';
import type { WebhookEventType } from './webhook.entity';

export const eventId = matching(
  /^[\w-]{1,100}$/,
  'the id of an event',
  'round_settled_019b5473-6a10-7c3e-9d52-3f1a8be07c44',
);

export class RoundEndedPlayer {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(uuid, 'The session that placed the bet.') sessionId!: string;
  @Out(money, 'All of the player’s stakes.') staked!: number;
  @Out(
    money,
    'The player’s payout, which includes the returned stakes. In a void round, the refund.',
  )
  paid!: number;
}

export class RoundEnded {
  @Out(uuid, 'The round.') roundId!: string;
  @Out(large(17), 'The round’s index in the sealed log.') index!: number;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(gameId, 'Its game.') gameId!: string;
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(oneOfGrowing(['settled', 'void']), 'How the round ended.') status!: string;
  @Out(time, 'When its first bet was placed.') startedAt!: string;
  @Out(time, 'When it ended.') endedAt!: string;
  @Out(list(object(RoundEndedPlayer)), 'The round’s players.') players!: RoundEndedPlayer[];
}

export class PlayerExcluded {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(uuid, 'The exclusion.') exclusionId!: string;
  @Out(oneOfGrowing(EXCLUSION_KINDS), 'The kind of exclusion.') kind!: string;
  @Out(time, 'When the exclusion ends. Null if there is no end.', orNull) until!: string | null;
}

export class ReachedLimit {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(oneOfGrowing(LIMIT_KINDS), 'What the limit counts.') kind!: string;
  @Out(oneOfGrowing(CALENDAR_UNITS), 'The limit’s period.') period!: string;
  @Out(currency, 'The limit’s currency.') currency!: string;
  @Out(money, 'The most allowed in one period.') amount!: number;
  @Out(money, 'What was left of the limit.') remaining!: number;
  @Out(time, 'When the next period begins.') resetsAt!: string;
}

export class PayoutOwed {
  @Out(uuid, 'The id under which the wallet is called.') transactionId!: string;
  @Out(uuid, 'The round.') roundId!: string;
  @Out(playerId, 'The player who is owed the money.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(money, 'The amount, in minor units.') amount!: number;
  @Out(
    oneOfGrowing(['payout', 'refund', 'rollback']),
    'A `refund` is for a void round. A `rollback` returns a debit that did not become a stake.',
  )
  kind!: string;
  @Out(flag, 'The credit is held for review after a restore, and is not being sent.')
  held!: boolean;
}

export class WebhookTest {
  @Out(uuid, 'The webhook.') webhookId!: string;
}

export interface Payload<Data = object> {
  id: string;
  type: string;
  timestamp: Time;
  operatorId: string;
  data: Data;
}

function PayloadOf<Data extends object>(type: string, data: Type<Data>): Type<Payload<Data>> {
  class Fields {
    @Out(eventId, 'The event’s id, as in the header `webhook-id`. A repeat has the same id.')
    id!: string;
    @Out(text(type), `Always \`${type}\`.`) type!: string;
    @Out(time, 'When the event happened, or when a server noticed it.') timestamp!: string;
    @Out(text('acme'), 'The operator.') operatorId!: string;
    @Out(object(data), 'The event’s details.') data!: Data;
  }
  return Fields;
}

class RoundEndedPayload extends PayloadOf('round.ended', RoundEnded) {}
class PlayerExcludedPayload extends PayloadOf('player.excluded', PlayerExcluded) {}
class LimitReachedPayload extends PayloadOf('limit.reached', ReachedLimit) {}
class PayoutOwedPayload extends PayloadOf('payout.owed', PayoutOwed) {}
class AlarmRaisedPayload extends PayloadOf('alarm.raised', Alarm) {}
class WebhookTestPayload extends PayloadOf('webhook.test', WebhookTest) {}

export const PAYLOADS = {
  'round.ended': { summary: 'A round has ended, and is sealed', shape: RoundEndedPayload },
  'player.excluded': { summary: 'A player was given an exclusion', shape: PlayerExcludedPayload },
  'limit.reached': {
    summary: 'A limit has stopped a player for the first time in its period',
    shape: LimitReachedPayload,
  },
  'payout.owed': {
    summary: 'A credit or rollback to the operator’s wallet has failed, or is held',
    shape: PayoutOwedPayload,
  },
  'alarm.raised': { summary: 'The operator’s status has a new alarm', shape: AlarmRaisedPayload },
  'webhook.test': { summary: 'Someone asked for a test', shape: WebhookTestPayload },
} satisfies Record<WebhookEventType | 'webhook.test', { summary: string; shape: Type<Payload> }>;
