import { Injectable } from '@nestjs/common';
import { Logger } from '../infra/config';
import { Database, PLAY_READ, sql } from '../infra/db';
import { Scheduler } from '../infra/jobs';
import { countPending, queueEvents, selectDeliveries } from './deliveries.repository';
import { EndpointsService } from './endpoints.service';
import type { WebhookEvent } from './events';
import { BooksSource } from './sources/books.source';
import { CreditsSource } from './sources/credits.source';
import { RoundsSource } from './sources/rounds.source';
import type { EventFinder, Findings } from './sources/source';
import type { WebhookEventType, WebhookKey, WebhookRow } from './webhook.entity';
import {
  enabledWebhooksWhere,
  selectWebhook,
  SUBSCRIBED_TYPES,
  takesAny,
  updateWebhook,
  webhooksOf,
} from './webhooks.repository';

/** While this many of a webhook's events are pending, its sources are not read. Their events wait in the sources. */
const READ_AHEAD = 1000;
/** An event that has no source to wait in is dropped if this many are pending. */
const MAX_PENDING = 10_000;
const ROWS_AT_ONCE = 200;
const REST = 1;

/** Turns what has happened into pending deliveries. */
@Injectable()
export class CollectorService {
  /** The types of event that any operator's webhook took at the last look. Nothing is searched for the other types. */
  subscribed = new Set<WebhookEventType>();
  private readonly sources: EventFinder[];
  private readonly heldUp = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly endpoints: EndpointsService,
    private readonly scheduler: Scheduler,
    private readonly logger: Logger,
    rounds: RoundsSource,
    books: BooksSource,
    credits: CreditsSource,
  ) {
    this.sources = [credits, books, rounds];
    scheduler.everyUnlessHalted(1000, 'collecting webhook events', () => this.collectAll());
  }

  /** For events that cannot be found again later. A disabled webhook gets them too, so that it can catch up. */
  async publish(operatorId: string, events: WebhookEvent[]): Promise<void> {
    for (const webhook of await this.database.rows(webhooksOf(operatorId), PLAY_READ)) {
      const wanted = events.filter(({ type }) => takes(webhook, [type]));
      if (wanted.length === 0) continue;
      const known = await this.database.rows(
        selectDeliveries(
          webhook,
          wanted.map(({ id }) => id),
        ),
        PLAY_READ,
      );
      if (known.length === wanted.length) continue;
      await this.endpoints.withWebhook(webhook, async ({ tx, now, secret }) => {
        if ((await countPending(tx, webhook)) < MAX_PENDING)
          await tx.rows(queueEvents(webhook, secret, wanted, now));
      });
    }
  }

  /** One statement serves all operators, and only a webhook that has news costs more. Returns true if more is waiting. */
  private async collectAll(): Promise<boolean> {
    const types = await this.database.rows(SUBSCRIBED_TYPES, PLAY_READ);
    this.subscribed = new Set(types.map(({ type }) => type));
    const searches = this.sources
      .filter((source) => source.types.some((type) => this.subscribed.has(type)))
      .map(({ types, hasNews }) => enabledWebhooksWhere(sql`${takesAny(types)} AND ${hasNews}`));
    const waiting = new Map(
      (await this.database.rows(searches, PLAY_READ)).map((key) => [key.id, key]),
    );

    let more = false;
    for (const key of waiting.values())
      more = (await this.scheduler.paced(REST, () => this.collectOrLog(key))) || more;
    return more;
  }

  /** One webhook's failure must not hold up the others. It is logged once, and not at each attempt. */
  private async collectOrLog({ operatorId, id }: WebhookKey): Promise<boolean> {
    try {
      const more = await this.collect({ operatorId, id });
      this.heldUp.delete(id);
      return more;
    } catch (error) {
      if (!this.heldUp.has(id))
        this.logger.warn({ operatorId, webhookId: id, error }, 'a webhook is held up');
      this.heldUp.add(id);
      return false;
    }
  }

  /** The sources are read with no lock held. The events and the cursors then commit together. */
  private async collect(key: WebhookKey): Promise<boolean> {
    const [before] = await this.database.rows(selectWebhook(key), PLAY_READ);
    let room = READ_AHEAD - (await countPending(this.database, key));
    if (!before || room <= 0) return false;

    const found: Findings[] = [];
    for (const source of this.sources.filter(({ types }) => takes(before, types))) {
      if (room <= 0) break;
      const findings = await source.read(before, Math.min(room, ROWS_AT_ONCE));
      room -= findings.events.length;
      found.push(findings);
    }
    const events = found.flatMap((findings) => findings.events);
    const { nextRound, nextEntry } = found.reduce<WebhookRow>(
      (all, { cursors }) => ({ ...all, ...cursors }),
      before,
    );
    const stalledReason = found.find((findings) => findings.stalledReason)?.stalledReason ?? null;

    const isSaved = await this.endpoints.withWebhook(key, async ({ tx, now, webhook, secret }) => {
      // Another server has read the same rows, or the row that was read was not authentic.
      if (readingOf(webhook) !== readingOf(before)) return false;
      await tx.rows([
        queueEvents(webhook, secret, events, now),
        updateWebhook(
          key,
          sql`next_round = ${nextRound}, next_entry = ${nextEntry}, stalled_reason = ${stalledReason}`,
        ),
      ]);
      return true;
    });
    return isSaved === true && found.some(({ hasMore }) => hasMore);
  }
}

/** An edited row's `events` may be no list. */
const takes = ({ events }: WebhookRow, types: string[]) =>
  Array.isArray(events) && events.some((type) => types.includes(type));

/** All that decides which events the sources find. */
const readingOf = ({ events, minPayout, nextRound, nextEntry }: WebhookRow) =>
  JSON.stringify([events, minPayout, nextRound, nextEntry]);
