import { Injectable } from '@nestjs/common';
import { KeyedQueue, type Time } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, ORDINARY, RestoreGuard, sql, type Transaction } from '../infra/db';
import { asSecret } from '../infra/http';
import { byHost, ChangesService } from '../operators';
import { secretBindingOf, type WebhookKey, type WebhookRow } from './webhook.entity';
import { lockWebhook, updateWebhook } from './webhooks.repository';

/** Gives the background work its webhooks, and disables those that cannot be used. */
@Injectable()
export class EndpointsService {
  /** However many endpoints answer at once, their writes take only two connections from play. */
  private readonly turns = new KeyedQueue({ inAll: 2, maxWaiting: 256, maxWaitMs: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
    private readonly guard: RestoreGuard,
    private readonly logger: Logger,
  ) {}

  /**
   * Runs `work` under the webhook's lock. Gives null if the webhook was deleted, was edited or has expired.
   * Every event passes through here, so this is where a halt after a restore stops them all.
   */
  withWebhook<T>(key: WebhookKey, work: (opened: OpenedWebhook) => Promise<T>): Promise<T | null> {
    return this.turns.run(key.operatorId, () =>
      this.database.transaction(ORDINARY, async (tx) => {
        this.guard.checkNotHalted();
        const [webhook] = await tx.rows(lockWebhook(key));
        if (!webhook) return null;
        const now = await tx.now();
        const opened = this.open(webhook, now);
        if ('secret' in opened) return work({ tx, now, webhook, ...opened });
        await this.disable({ tx, now, webhook }, opened.fault);
        return null;
      }),
    );
  }

  open(webhook: WebhookRow, now: Time): { secret: string } | { fault: string } {
    const secret = this.keyring.decrypt(...secretBindingOf(webhook), webhook.encryptedSecret);
    if (!secret) return { fault: 'its row was edited' };
    if (webhook.expiresAt && webhook.expiresAt <= now)
      return { fault: 'the key that made it has expired' };
    return { secret: asSecret(secret) };
  }

  /** The reason holds the time, so that each disabling is another alarm. */
  async disable({ tx, now, webhook }: Omit<OpenedWebhook, 'secret'>, cause: string): Promise<void> {
    if (webhook.status !== 'enabled') return;
    const { operatorId, id } = webhook;
    const reason = `The webhook was disabled at ${now}, because ${cause}.`;
    await tx.rows(updateWebhook(webhook, sql`status = 'disabled', disabled_reason = ${reason}`));
    await this.changes.record(tx, byHost(operatorId), {
      subject: 'webhook',
      subjectId: id,
      action: 'disabled',
      reason,
    });
    this.logger.warn({ operatorId, webhookId: id, cause }, 'webhook disabled');
  }
}

export interface OpenedWebhook {
  tx: Transaction;
  now: Time;
  webhook: WebhookRow;
  secret: string;
}
