import { ApiSchema } from '@nestjs/swagger';
import { In, Insecure, optional, orNull, Out, Paged, PageOf, toDto } from '../infra/http';
import {
  amount,
  endpointAddress,
  list,
  money,
  oneOfGrowing,
  small,
  text,
  time,
  uuid,
} from '../infra/validation';
import { OptionalReason } from '../operators';
import { WEBHOOK_DELIVERY_STATUSES, type WebhookDelivery } from './delivery.entity';
import { eventId, PAYLOADS } from './payload.dto';
import { WEBHOOK_EVENT_TYPES, type WebhookEventType } from './webhook.entity';

const url = endpointAddress('https://casino.example/ventuno/events');
const eventType = oneOfGrowing(WEBHOOK_EVENT_TYPES);
const deliveryStatus = oneOfGrowing(WEBHOOK_DELIVERY_STATUSES);

export class NewWebhook extends OptionalReason {
  @In(url, 'Where to send the events. Its host must be in the server’s `VENTUNO_ALLOWED_HOSTS`.')
  url!: string;
  @In(list(eventType, { minItems: 1, maxItems: 16 }), 'The events to send.')
  events!: WebhookEventType[];

  @In(
    amount,
    'Send `round.ended` only for a settled round that pays one player at least this, in minor units of any currency.',
    optional,
  )
  minPayout?: number;

  @Insecure() insecure?: boolean;
}

@ApiSchema({ name: 'Webhook' })
export class WebhookView {
  @Out(uuid, 'The webhook.') id!: string;
  @Out(url, 'Where the events are sent. A key without the scope `webhooks` sees only the origin.')
  url!: string;
  @Out(list(eventType), 'The events that are sent.') events!: string[];
  @Out(money, 'The least payout for which `round.ended` is sent.', orNull) minPayout!:
    number | null;
  @Out(
    oneOfGrowing(['enabled', 'disabled']),
    'A disabled webhook’s events wait until it is enabled.',
  )
  status!: string;
  @Out(text('it has answered 410'), 'When and why the webhook was disabled.', orNull)
  disabledReason!: string | null;
  @Out(time, 'Since when every attempt has failed.', orNull) failingSince!: string | null;
  @Out(uuid, 'The key that made the webhook. Revoking that key deletes the webhook.')
  keyId!: string;
  @Out(time, 'When the webhook was made.') createdAt!: string;
  @Out(time, 'When that key expires. Nothing is sent after that.', orNull) expiresAt!:
    string | null;
}

export class CreatedWebhook extends WebhookView {
  @Out(
    text('whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'),
    'The secret that signs each event. It is shown only once.',
  )
  secret!: string;
}

export class WebhookPage extends PageOf(WebhookView) {}

@ApiSchema({ name: 'WebhookDelivery' })
export class DeliveryView {
  @Out(eventId, 'The event.') eventId!: string;
  @Out(oneOfGrowing(Object.keys(PAYLOADS)), 'The event’s type.') type!: string;
  @Out(deliveryStatus, 'A `failed` event is sent again only on request.') status!: string;
  @Out(small(3), 'How many times the event was sent.') attempts!: number;
  @Out(small(200), 'The HTTP status of the last attempt, if a reply came.', orNull) lastStatus!:
    number | null;
  @Out(text('status 500'), 'Why the last attempt failed. Null if it succeeded.', orNull)
  lastError!: string | null;
  @Out(time, 'When the event was queued.') createdAt!: string;
  @Out(time, 'When the last attempt ended.', orNull) lastAttemptAt!: string | null;
  @Out(time, 'When a pending event is sent next, if the webhook is enabled.', orNull)
  nextAttemptAt!: string | null;
  @Out(text('{"id":"…","type":"round.ended"}'), 'The JSON that each attempt sends.') body!: string;
}

export class WebhookDeliveryPage extends PageOf(DeliveryView) {}

class DeliveryFilter {
  @In(deliveryStatus, 'Deliveries in this state.', optional) status?: string;
}

export class DeliverySearch extends Paged(DeliveryFilter) {}

export const viewOfDelivery = (row: WebhookDelivery): DeliveryView =>
  toDto(DeliveryView, {
    ...row,
    eventId: row.id,
    lastAttemptAt: row.attemptedAt,
    nextAttemptAt: row.status === 'pending' ? row.dueAt : null,
  });
