import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { found, Refusal } from '../../infra/common';
import { Database, RestoreGuard } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { SessionCaller } from '../../operators';
import { instanceKeyOf, InstancesRepository } from '../../rounds';
import { findEndedSessions } from '../sessions.repository';
import { PollSchedule } from './poll-schedule';
import { RoundUpdatesService } from './round-updates.service';
import { SessionUpdatesService } from './session-updates.service';
import { EVENT_STREAM, Stream } from './stream';
import type { EventName, StreamQuery } from './stream.dto';

const MAX_PER_SESSION = 4;
const POLL_MS = 50;
const SLOW_POLL_MS = 500;
const HEARTBEAT_MS = 5000;

/** The streams that this server holds. They learn of play from the database, wherever it happened. */
@Injectable()
export class StreamsService implements OnModuleDestroy {
  private readonly bySession = new Map<string, Set<Stream>>();
  private readonly held = new Set<Stream>();
  /** A solo player has each reply already, so their rounds can wait where a shared table's cannot. */
  private readonly soloSchedule = new PollSchedule({ least: 1, most: 10, size: 100 });
  private readonly sessionSchedule = new PollSchedule({ least: 5, most: 15, size: 50 });
  private closing = false;

  constructor(
    private readonly database: Database,
    private readonly instances: InstancesRepository,
    rounds: RoundUpdatesService,
    updates: SessionUpdatesService,
    scheduler: Scheduler,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.endAll());
    scheduler.every(POLL_MS, 'streaming rounds', () => rounds.refresh(this.dueForRounds()));
    scheduler.every(POLL_MS, 'streaming sessions', () =>
      updates.refresh(this.sessionSchedule.due(this.wanting('session'))),
    );
    scheduler.every(SLOW_POLL_MS, 'following streams', () =>
      Promise.all([rounds.refreshOwed(this.all), this.endWithSessions()]),
    );
  }

  get all(): Stream[] {
    return [...this.held];
  }

  async open(
    caller: SessionCaller,
    { events = 'round' }: StreamQuery,
    reply: FastifyReply,
  ): Promise<void> {
    const { sessionId } = caller;
    const instance = found(await this.instances.find(instanceKeyOf(caller)), 'such table');
    if (this.closing) throw new Refusal('unavailable', 'This server is stopping. Connect again.');

    const response = reply.hijack().raw;
    if (response.destroyed) return;
    void reply.headers({
      'Content-Type': `${EVENT_STREAM}; charset=utf-8`,
      // A proxy that compresses or buffers the stream would hold its events back.
      'Cache-Control': 'no-store, no-transform',
      'X-Accel-Buffering': 'no',
    });
    response.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    if (reply.request.method === 'HEAD') return void response.end();
    const stream = new Stream(
      caller,
      instance.roundId ?? instance.nextRoundId,
      response,
      events.split(','),
    );
    const siblings = this.bySession.get(sessionId) ?? new Set();
    this.bySession.set(sessionId, siblings.add(stream));
    this.held.add(stream);
    // A phone that changes network leaves dead streams behind, which look alive from here.
    const [oldest] = siblings;
    if (oldest && siblings.size > MAX_PER_SESSION) {
      siblings.delete(oldest);
      this.held.delete(oldest);
      oldest.end();
    }
    const heartbeats = setInterval(() => stream.heartbeat(), HEARTBEAT_MS);
    response.on('close', () => {
      clearInterval(heartbeats);
      this.held.delete(stream);
      if (siblings.delete(stream) && siblings.size === 0) this.bySession.delete(sessionId);
    });
    stream.heartbeat();
  }

  onModuleDestroy(): void {
    this.closing = true;
    this.endAll();
  }

  private endAll(): void {
    for (const stream of this.all) stream.end();
  }

  private wanting(event: EventName): Stream[] {
    return this.all.filter((stream) => stream.wants(event));
  }

  private dueForRounds(): Stream[] {
    const streams = this.wanting('round');
    const at = (mode: string) => streams.filter(({ caller }) => caller.mode === mode);
    return [...at('shared'), ...this.soloSchedule.due(at('solo'))];
  }

  /** A stream that follows its session ends once it has been told so. */
  private async endWithSessions(): Promise<void> {
    const callers = this.all.flatMap((stream) => (stream.wants('session') ? [] : stream.caller));
    for (const id of await findEndedSessions(this.database, callers)) {
      for (const stream of this.bySession.get(id) ?? []) if (!stream.wants('session')) stream.end();
    }
  }
}
