import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { found, Refusal } from '../../infra/common';
import { Database, RestoreGuard } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { SessionCaller } from '../../operators';
import { instanceKeyOf, InstancesRepository, RoundsService } from '../../rounds';
import { PollSchedule } from './poll-schedule';
import { RoundUpdatesService } from './round-updates.service';
import { SessionUpdatesService } from './session-updates.service';
import { EVENT_STREAM, Stream } from './stream';
import type { StreamQuery } from './stream.dto';
import { findVersions } from './versions.repository';

const MAX_PER_SESSION = 4;
const ROUND_POLL_MS = 50;
const SESSION_POLL_MS = 100;
const SLOW_POLL_MS = 500;

/** The streams that this server holds. They poll the database, so they learn of play on any server. */
@Injectable()
export class StreamsService implements OnModuleDestroy {
  private readonly bySession = new Map<string, Set<Stream>>();
  private readonly held = new Set<Stream>();
  private readonly schedule = new PollSchedule();
  private closing = false;

  constructor(
    private readonly database: Database,
    private readonly instances: InstancesRepository,
    play: RoundsService,
    private readonly rounds: RoundUpdatesService,
    private readonly sessions: SessionUpdatesService,
    scheduler: Scheduler,
    guard: RestoreGuard,
  ) {
    play.committed.subscribe((command) => {
      for (const stream of this.bySession.get(command.sessionId) ?? []) {
        rounds.push(stream, command);
        stream.isDue = true;
      }
    });
    guard.onRewind(() => this.endAll());
    scheduler.every(ROUND_POLL_MS, 'streaming rounds', () =>
      rounds.refresh(this.all.filter(({ caller }) => caller.mode === 'shared')),
    );
    scheduler.every(SESSION_POLL_MS, 'streaming sessions', () =>
      this.poll(this.schedule.take(this.all)),
    );
    scheduler.every(SLOW_POLL_MS, 'following streams', () => rounds.refreshOwed(this.all));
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
    response.on('close', () => {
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

  /** A solo player has each reply already, so their rounds can wait for this poll. A shared table's rounds cannot. */
  private async poll(streams: Stream[]): Promise<void> {
    const versions = await findVersions(
      this.database,
      streams.map(({ caller }) => caller),
    );
    const behind: Stream[] = [];
    for (const stream of streams) {
      const session = versions.get(stream.caller.sessionId);
      // A stream that follows its session ends after the session's last event.
      if (session && stream.wants('session')) this.sessions.refresh(stream, session);
      else if (!session?.isLive) stream.end();
      if (session && stream.caller.mode === 'solo' && stream.version < session.instanceVersion)
        behind.push(stream);
    }
    await this.rounds.refresh(behind);
  }
}
