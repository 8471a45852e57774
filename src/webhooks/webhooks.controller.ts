import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import { PageQuery, Path } from '../infra/http';
import { uuid } from '../infra/validation';
import { type Access, Caller, type KeyCaller, Operation, OptionalReason, READ } from '../operators';
import { eventId, PAYLOADS } from './payload.dto';
import {
  CreatedWebhook,
  DeliverySearch,
  DeliveryView,
  NewWebhook,
  WebhookDeliveryPage,
  WebhookPage,
  WebhookView,
} from './webhook.dto';
import { WebhooksService } from './webhooks.service';

const MANAGE: Access = { scope: 'webhooks' };

const WebhookId = () => Path('webhookId', uuid, 'The webhook.');

@ApiTags('Webhooks')
@ApiExtraModels(...Object.values(PAYLOADS).map(({ shape }) => shape))
@Controller('webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Operation({
    id: 'createWebhook',
    summary: 'Send the operator’s events to a URL from now on',
    description: 'The key needs the scope `read` too.',
    access: MANAGE,
    status: 201,
    returns: CreatedWebhook,
    refusals: ['limit_exceeded'],
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() asked: NewWebhook) {
    return this.webhooks.create(caller, asked);
  }

  @Operation({
    id: 'listWebhooks',
    summary: 'List the operator’s webhooks',
    access: READ,
    returns: WebhookPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.webhooks.list(caller, query);
  }

  @Operation({ id: 'getWebhook', summary: 'Read a webhook', access: READ, returns: WebhookView })
  @Get(':webhookId')
  get(@Caller() caller: KeyCaller, @WebhookId() id: string) {
    return this.webhooks.get(caller, id);
  }

  @Operation({
    id: 'deleteWebhook',
    summary: 'Delete a webhook, with its pending events and its log',
    access: MANAGE,
    status: 204,
  })
  @Delete(':webhookId')
  delete(
    @Caller() caller: KeyCaller,
    @WebhookId() id: string,
    @Query() { reason }: OptionalReason,
  ) {
    return this.webhooks.delete(caller, id, reason);
  }

  @Operation({
    id: 'testWebhook',
    summary: 'Send the event `webhook.test`, once',
    description:
      'The reply comes after the attempt, and says how the attempt ended. A disabled webhook can be tested too.',
    access: MANAGE,
    returns: DeliveryView,
  })
  @Post(':webhookId/test')
  test(@Caller() { operatorId }: KeyCaller, @WebhookId() id: string) {
    return this.webhooks.test({ operatorId, id });
  }

  @Operation({
    id: 'enableWebhook',
    summary: 'Enable a webhook, and let it catch up',
    description: 'Every pending event becomes due at once, even if the webhook was not disabled.',
    access: MANAGE,
    returns: WebhookView,
  })
  @Post(':webhookId/enable')
  enable(@Caller() caller: KeyCaller, @WebhookId() id: string) {
    return this.webhooks.enable(caller, id);
  }

  @Operation({
    id: 'listWebhookDeliveries',
    summary: 'Read a webhook’s log of deliveries',
    access: READ,
    returns: WebhookDeliveryPage,
  })
  @Get(':webhookId/deliveries')
  listDeliveries(
    @Caller() { operatorId }: KeyCaller,
    @WebhookId() id: string,
    @Query() query: DeliverySearch,
  ) {
    return this.webhooks.listDeliveries({ operatorId, id }, query);
  }

  @Operation({
    id: 'resendWebhookEvent',
    summary: 'Send an event of the log again, with the same id and body',
    description: 'The reply comes after the attempt. The key needs the scope `read` too.',
    access: MANAGE,
    returns: DeliveryView,
  })
  @Post(':webhookId/deliveries/:eventId/resend')
  resend(
    @Caller() caller: KeyCaller,
    @WebhookId() id: string,
    @Path('eventId', eventId, 'The event.') event: string,
  ) {
    return this.webhooks.resend(caller, id, event);
  }
}
