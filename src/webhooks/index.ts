export { CollectorService } from './collector.service';
export { WebhookDelivery } from './delivery.entity';
export { alarmRaised } from './events';
export { PAYLOADS } from './payload.dto';
export { WebhookRow, secretBindingOf } from './webhook.entity';
export { WebhooksModule } from './webhooks.module';
export { FAULTY_WEBHOOKS, webhookAlarms } from './webhooks.repository';
export { WebhooksService } from './webhooks.service';
