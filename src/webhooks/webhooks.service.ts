import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, Refusal, secondsAfter } from '../infra/common';
import { Settings } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, only, queued, type Sql, sql } from '../infra/db';
import {
  bytesOfSecret,
  LEASE_SECONDS,
  mapPage,
  newSecret,
  type Page,
  type PageQuery,
  readPage,
  toDto,
} from '../infra/http';
import { booksOf, roundLogOf, SealedLogService } from '../log';
import {
  type Author,
  byHost,
  ChangesService,
  checkScope,
  type KeyCaller,
  KeysService,
  markWebhooksDeleted,
  OperatorsService,
  webhookDeleted,
} from '../operators';
import { listDeliveries, makePendingDue, queueEvents } from './deliveries.repository';
import { DispatcherService } from './dispatcher.service';
import { EndpointsService } from './endpoints.service';
import { webhookTest } from './events';
import {
  CreatedWebhook,
  type DeliverySearch,
  type DeliveryView,
  type NewWebhook,
  viewOfDelivery,
  WebhookView,
} from './webhook.dto';
import {
  secretBindingOf,
  WEBHOOK_EVENT_TYPES,
  type WebhookKey,
  WebhookRow,
} from './webhook.entity';
import { lockWebhook, selectWebhook, updateWebhook, webhooksOf } from './webhooks.repository';

const MAX_WEBHOOKS = 10;

const checkMayRead = ({ scopes }: KeyCaller) =>
  checkScope(scopes, 'read', 'A webhook reveals rounds and exclusions, so this also needs');

/** A URL's path or query may hold a token, so only a key that manages webhooks sees the whole URL. */
const viewFor = ({ scopes }: KeyCaller, webhook: WebhookRow): WebhookView => {
  const url = scopes.includes('webhooks') ? webhook.url : (URL.parse(webhook.url)?.origin ?? '');
  return toDto(WebhookView, { ...webhook, url });
};

@Injectable()
export class WebhooksService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
    private readonly operators: OperatorsService,
    private readonly keys: KeysService,
    private readonly changes: ChangesService,
    private readonly log: SealedLogService,
    private readonly endpoints: EndpointsService,
    private readonly dispatcher: DispatcherService,
  ) {}

  create(caller: KeyCaller, asked: NewWebhook): Promise<CreatedWebhook> {
    checkMayRead(caller);
    this.settings.allowedHosts.check(asked);
    const { operatorId, keyId, expiresAt } = caller;
    const { url, minPayout = null, reason } = asked;
    const events = WEBHOOK_EVENT_TYPES.filter((type) => asked.events.includes(type));
    if (minPayout !== null && !events.includes('round.ended'))
      throw invalidField('minPayout', 'needs the event round.ended');

    return this.database.transaction(queued(operatorId), async (tx) => {
      await this.keys.hold(tx, caller);
      await this.operators.lock(tx, operatorId);
      if ((await tx.rows(webhooksOf(operatorId))).length >= MAX_WEBHOOKS)
        throw new Refusal('limit_exceeded', `An operator may have ${MAX_WEBHOOKS} webhooks.`);

      const webhook = {
        ...{ operatorId, id: uuidv7(), url, events, minPayout, keyId, expiresAt },
        createdAt: await tx.now(),
        status: 'enabled' as const,
        nextRound: (await this.log.checkpoint(roundLogOf(operatorId), undefined, tx)).size,
        nextEntry: (await this.log.checkpoint(booksOf(operatorId), undefined, tx)).size,
        failingSince: null,
        disabledReason: null,
        stalledReason: null,
      };
      const secret = newSecret();
      const encryptedSecret = this.keyring.encrypt(
        ...secretBindingOf(webhook),
        bytesOfSecret(secret),
      );
      await tx.repository(WebhookRow).insert({ ...webhook, encryptedSecret });
      await this.changes.record(tx, caller, {
        subject: 'webhook',
        subjectId: webhook.id,
        action: 'created',
        reason,
        // The path or query may hold a token, which must not enter the books.
        after: { origin: new URL(url).origin, events, minPayout },
      });
      return toDto(CreatedWebhook, { ...webhook, secret });
    });
  }

  async list(caller: KeyCaller, query: PageQuery): Promise<Page<WebhookView>> {
    const page = await readPage(this.database, webhooksOf(caller.operatorId), query);
    return mapPage(page, (webhook) => viewFor(caller, webhook));
  }

  async get(caller: KeyCaller, id: string): Promise<WebhookView> {
    return viewFor(caller, await this.getRow({ operatorId: caller.operatorId, id }));
  }

  async delete(caller: KeyCaller, id: string, reason?: string): Promise<void> {
    const { operatorId } = caller;
    const { keyId } = await this.getRow({ operatorId, id });
    if (!caller.partnerId && (await this.keys.get({ operatorId, keyId })).partnerId)
      throw new Refusal(
        'forbidden',
        'The operator’s partner made this webhook, so only that partner can delete it.',
      );
    found((await this.deleteWhere(caller, sql`id = ${id}`, reason))[0], `webhook ${id}`);
  }

  /** For a copy of the database. */
  async deleteAll(operatorId: string, reason: string): Promise<void> {
    await this.deleteWhere(byHost(operatorId), sql`true`, reason);
  }

  /** Also makes every pending event due, so that an endpoint that is back need not wait for the back-off. */
  enable(author: Author, id: string): Promise<WebhookView> {
    const key = { operatorId: author.operatorId, id };
    return this.database.transaction(queued(key.operatorId), async (tx) => {
      const webhook = found((await tx.rows(lockWebhook(key)))[0], `webhook ${id}`);
      const opened = this.endpoints.open(webhook, await tx.now());
      if ('fault' in opened)
        throw new Refusal(
          'forbidden',
          `The webhook cannot be enabled, because ${opened.fault}. Make a new webhook.`,
        );
      await tx.rows([
        updateWebhook(key, sql`status = 'enabled', disabled_reason = NULL, failing_since = NULL`),
        makePendingDue(key),
      ]);
      if (webhook.status !== 'enabled')
        await this.changes.record(tx, author, {
          subject: 'webhook',
          subjectId: id,
          action: 'enabled',
        });
      return toDto(WebhookView, only(await tx.rows(selectWebhook(key))));
    });
  }

  async listDeliveries(key: WebhookKey, query: DeliverySearch): Promise<Page<DeliveryView>> {
    await this.getRow(key);
    return mapPage(await listDeliveries(this.database, key, query), viewOfDelivery);
  }

  async test(key: WebhookKey): Promise<DeliveryView> {
    const event = webhookTest(key.id);
    const delivery = await this.dispatcher.sendNow(key, async ({ tx, now, secret }) => {
      await tx.rows(queueEvents(key, secret, [event], now, secondsAfter(now, LEASE_SECONDS)));
      return event.id;
    });
    return viewOfDelivery(delivery);
  }

  async resend(caller: KeyCaller, id: string, eventId: string): Promise<DeliveryView> {
    const key = { operatorId: caller.operatorId, id };
    await this.getRow(key);
    checkMayRead(caller);
    return viewOfDelivery(await this.dispatcher.sendNow(key, () => Promise.resolve(eventId)));
  }

  private async getRow(key: WebhookKey): Promise<WebhookRow> {
    return found((await this.database.rows(selectWebhook(key)))[0], `webhook ${key.id}`);
  }

  private deleteWhere(author: Author, which: Sql, reason?: string) {
    return this.database.transaction(queued(author.operatorId), async (tx) => {
      const deleted = await tx.rows(markWebhooksDeleted(author.operatorId, which));
      await this.changes.recordAll(
        tx,
        author,
        deleted.map((webhook) => webhookDeleted(webhook, reason)),
      );
      return deleted;
    });
  }
}
