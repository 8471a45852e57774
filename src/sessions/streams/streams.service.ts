import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { SessionCaller } from '../../access/caller';
import { Background } from '../../platform/background';
import { found, Refusal } from '../../platform/refusal';
import { placeOf } from '../../rounds/stored/place.entity';
import { SessionsRepository } from '../sessions.repository';
import { FeedRepository } from './feed.repository';
import { FeedService } from './feed.service';
import { SessionFeedService } from './session-feed.service';
import { EVENT_STREAM, Stream } from './stream';
import type { EventName, StreamQuery } from './stream.dto';

const MAX_PER_SESSION = 4;
const POLL_MS = 50;
const SESSION_POLL_MS = 250;
const HEARTBEAT_MS = 5000;

/** The streams that this server holds. They learn of play from the database, wherever it happened. */
@Injectable()
export class StreamsService implements OnModuleDestroy {
  private readonly bySession = new Map<string, Set<Stream>>();
  private closing = false;

  constructor(
    private readonly sessions: SessionsRepository,
    private readonly places: FeedRepository,
    feed: FeedService,
    sessionFeed: SessionFeedService,
    background: Background,
  ) {
    background.every(POLL_MS, 'feeding streams', () => feed.refresh(this.wanting('round')));
    background.every(SESSION_POLL_MS, 'feeding sessions', () =>
      sessionFeed.refresh(this.wanting('session')),
    );
    background.every(SESSION_POLL_MS, 'following what is owed', () => feed.refreshOwed(this.all));
    background.every(1000, 'ending streams', () => this.endWithSessions());
    background.every(HEARTBEAT_MS, 'heartbeats', () => {
      for (const stream of this.all) stream.heartbeat();
      return Promise.resolve(false);
    });
  }

  get all(): Stream[] {
    return [...this.bySession.values()].flatMap((streams) => [...streams]);
  }

  async open(
    caller: SessionCaller,
    { events = 'round' }: StreamQuery,
    reply: FastifyReply,
  ): Promise<void> {
    const { sessionId } = caller;
    const { presentId } = found(await this.places.presentAt(placeOf(caller)), 'such table');
    if (this.closing) throw new Refusal('unavailable', 'This server is stopping. Connect again.');

    const response = reply.hijack().raw;
    if (response.destroyed) return;
    response.writeHead(200, {
      ...(reply.getHeaders() as OutgoingHttpHeaders),
      'Content-Type': EVENT_STREAM,
      'X-Accel-Buffering': 'no',
    });
    if (reply.request.method === 'HEAD') return void response.end();
    const stream = new Stream(caller, presentId, response, events.split(','));
    const siblings = this.bySession.get(sessionId) ?? new Set();
    this.bySession.set(sessionId, siblings.add(stream));
    // A phone that changes network leaves dead streams behind, which look alive from here.
    const [oldest] = siblings;
    if (oldest && siblings.size > MAX_PER_SESSION) {
      siblings.delete(oldest);
      oldest.end();
    }
    response.on('close', () => {
      if (siblings.delete(stream) && siblings.size === 0) this.bySession.delete(sessionId);
    });
    stream.heartbeat();
  }

  onModuleDestroy(): void {
    this.closing = true;
    for (const stream of this.all) stream.end();
  }

  private wanting(event: EventName): Stream[] {
    return this.all.filter((stream) => stream.wants(event));
  }

  /** A stream that follows its session ends once it has been told so. */
  private async endWithSessions(): Promise<boolean> {
    if (this.bySession.size === 0) return false;
    for (const id of await this.sessions.endedAmong([...this.bySession.keys()])) {
      for (const stream of this.bySession.get(id) ?? []) if (!stream.wants('session')) stream.end();
    }
    return false;
  }
}
