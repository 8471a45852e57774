import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { found, Refusal, secondsBetween, Semaphore } from '../infra/common';
import { Settings } from '../infra/config';
import { Database, PLAY_READ, sql } from '../infra/db';
import {
  backoffAfter,
  type Endpoint,
  postOnce,
  type Reply,
  signPost,
  TIMEOUT_SECONDS,
} from '../infra/http';
import { Scheduler } from '../infra/jobs';
import { CollectorService } from './collector.service';
import {
  type AttemptResult,
  claimDueDeliveries,
  HAS_DUE_DELIVERY,
  recordAttempts,
  selectDeliveries,
} from './deliveries.repository';
import { storedSignatureOf, type WebhookDelivery } from './delivery.entity';
import { EndpointsService, type OpenedWebhook } from './endpoints.service';
import type { WebhookKey } from './webhook.entity';
import { enabledWebhooksWhere, updateWebhook } from './webhooks.repository';

const BATCH_SIZE = 16;
/** Sockets are shared with play. Failing webhooks have their own limit, so that they never use up the others'. */
const MAX_BATCHES = { working: 128, failing: 32 };
const MAX_BACKOFF_SECONDS = 3600;
/** These take over three days, so an endpoint that is down is disabled long before any event fails for good. */
const MAX_ATTEMPTS = 100;
const DISABLE_AFTER_HOURS = 24;
const GONE = 410;

interface Claim extends Endpoint {
  deliveries: WebhookDelivery[];
}

/** Sends the deliveries, with no transaction open. The slots are not the wallets', so no endpoint can delay a payout. */
@Injectable()
export class DispatcherService {
  /** Batches in flight, by webhook. With two, one slow event does not stop the rest. */
  private readonly slots = new Semaphore(2);
  private readonly batches = { working: 0, failing: 0 };
  /** When each webhook last began a batch, so that webhooks take turns at a limit. */
  private readonly startedAt = new LRUCache<string, number>({ max: 100_000 });
  /** Tests and resends in flight, by operator. */
  private readonly requestSlots = new Semaphore(8);

  constructor(
    private readonly database: Database,
    private readonly endpoints: EndpointsService,
    private readonly settings: Settings,
    private readonly scheduler: Scheduler,
    collector: CollectorService,
  ) {
    scheduler.everyUnlessHalted(500, 'delivering webhook events', async () => {
      if (collector.subscribed.size > 0) await this.startDue();
    });
  }

  /** Makes one attempt at once, even for a disabled webhook. `prepare` gives the event's id, after storing the event if it is new. */
  async sendNow(
    key: WebhookKey,
    prepare: (opened: OpenedWebhook) => Promise<string>,
  ): Promise<WebhookDelivery> {
    if (this.requestSlots.isFull(key.operatorId))
      throw new Refusal('rate_limited', 'Too many tests and resends are under way.', {
        retryAfterSeconds: 1,
      });
    return this.requestSlots.during(key.operatorId, async () => {
      const claim = await this.claim(key, async (opened) =>
        opened.tx.rows(selectDeliveries(key, [await prepare(opened)])),
      );
      if (!claim)
        throw new Refusal(
          'not_found',
          'The webhook was deleted or edited, or its key has expired.',
        );
      const { id } = found(claim.deliveries[0], 'such event in the log of this webhook');
      await this.send(key, claim);
      return found((await this.database.rows(selectDeliveries(key, [id])))[0], 'such webhook');
    });
  }

  private async startDue(): Promise<void> {
    const due = await this.database.rows(enabledWebhooksWhere(HAS_DUE_DELIVERY), PLAY_READ);
    const startOf = ({ id }: WebhookKey) => this.startedAt.get(id) ?? 0;
    for (const { failingSince, ...key } of due.sort((a, b) => startOf(a) - startOf(b))) {
      const kind = failingSince ? 'failing' : 'working';
      if (this.slots.isFull(key.id) || this.batches[kind] >= MAX_BATCHES[kind]) continue;
      this.batches[kind] += 1;
      this.startedAt.set(key.id, performance.now());
      const sending = this.slots.during(key.id, () => this.sendDue(key));
      void this.scheduler.detach(
        'sending webhook events',
        sending.finally(() => (this.batches[kind] -= 1)),
      );
    }
  }

  private async sendDue(key: WebhookKey): Promise<void> {
    while (!this.scheduler.stopped.aborted) {
      const claim = await this.claim(key, async ({ tx, webhook }) =>
        webhook.status === 'enabled' ? tx.rows(claimDueDeliveries(key, BATCH_SIZE)) : [],
      );
      if (!claim?.deliveries.length) return;
      // An endpoint that takes nothing gets its next batch at the next poll, and not at once.
      const tookAny = await this.send(key, claim);
      if (!tookAny || claim.deliveries.length < BATCH_SIZE) return;
      if (this.batches.working >= MAX_BATCHES.working) return;
    }
  }

  private claim(
    key: WebhookKey,
    choose: (opened: OpenedWebhook) => Promise<WebhookDelivery[]>,
  ): Promise<Claim | null> {
    return this.endpoints.withWebhook(key, async (opened) => ({
      url: opened.webhook.url,
      secret: opened.secret,
      deliveries: await choose(opened),
    }));
  }

  /** Says whether the endpoint took any of the events. */
  private async send(key: WebhookKey, { deliveries, ...endpoint }: Claim): Promise<boolean> {
    const results = await Promise.all(
      deliveries.map(async (delivery) => resultOf(delivery, await this.post(endpoint, delivery))),
    );
    const tookAny = results.some(({ lastError }) => lastError === null);
    // A failed test or resend is not tried again, so it must not start the count towards disabling.
    const retried = results.find(({ status }) => status === 'pending');

    await this.endpoints.withWebhook(key, async (opened) => {
      const { tx, now, webhook } = opened;
      const failingSince = tookAny ? null : (webhook.failingSince ?? (retried ? now : null));
      await tx.rows(recordAttempts(key, results, now));
      if (failingSince !== webhook.failingSince)
        await tx.rows(updateWebhook(key, sql`failing_since = ${failingSince}`));

      if (results.some(({ lastStatus }) => lastStatus === GONE))
        await this.endpoints.disable(opened, `it answered ${GONE}`);
      else if (
        retried &&
        failingSince &&
        secondsBetween(failingSince, now) >= DISABLE_AFTER_HOURS * 3600
      )
        await this.endpoints.disable(
          opened,
          `every attempt has failed for ${DISABLE_AFTER_HOURS} hours. The last cause was: ${retried.lastError ?? ''}`,
        );
    });
    return tookAny;
  }

  private async post(endpoint: Endpoint, delivery: WebhookDelivery): Promise<Reply> {
    if (!this.settings.allowedHosts.allows(endpoint.url))
      return { cause: 'its host is not in VENTUNO_ALLOWED_HOSTS' };
    if (delivery.signature !== storedSignatureOf(endpoint.secret, delivery))
      return { cause: 'no server wrote this event, so it is not sent' };
    return postOnce(signPost(endpoint, delivery.id, delivery.body), TIMEOUT_SECONDS, {
      needsBody: false,
    });
  }
}

/** Only the reply's status is kept. Its body could show the caller a page of the host's own network. */
function resultOf({ id, type, status, attempts }: WebhookDelivery, reply: Reply): AttemptResult {
  const lastStatus = 'cause' in reply ? null : reply.status;
  if (lastStatus !== null && lastStatus >= 200 && lastStatus < 300)
    return { id, status: 'delivered', lastStatus, lastError: null, backoffSeconds: 0 };

  const isRetried = status === 'pending' && type !== 'webhook.test' && attempts + 1 < MAX_ATTEMPTS;
  const [lastError, askedSeconds] =
    'cause' in reply ? [reply.cause, 0] : [`status ${reply.status}`, reply.retryAfterSeconds];
  const backoffSeconds = backoffAfter(attempts + 1, MAX_BACKOFF_SECONDS, askedSeconds);
  return { id, status: isRetried ? 'pending' : 'failed', lastStatus, lastError, backoffSeconds };
}
