export { CollectorService } from './collector.service';
export { WebhookDelivery } from './delivery.entity';
export { alarmRaised } from './events';
export { PAYLOADS } from './payload.dto';
export { secretBindingOf, WebhookRow } from './webhook.entity';
export { WebhooksModule } from './webhooks.module';
export { FAULTY_WEBHOOKS, webhookAlarms } from './webhooks.repository';
export { WebhooksService } from './webhooks.service';
