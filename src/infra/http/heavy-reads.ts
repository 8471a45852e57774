import { Readable } from 'node:stream';
import { Injectable, type StreamableFile } from '@nestjs/common';
import { KeyedQueue, Refusal } from '../common';
import { Logger } from '../config';
import { Database, type HeavyReader, type Reader, Standby, type Transaction } from '../db';
import { attachment, type Download } from './download';

/** Whom a heavy read is for. */
export interface RequestContext {
  operatorId: string;
  requestId: string;
  /** Aborts when the response is over, or its caller has left. */
  signal: AbortSignal;
}

/** An operator has one of each, so that its players cannot crowd out its auditors. */
type Line = 'reports' | 'searches' | 'downloads' | 'players';

/** For reports, and as much again for the rest, so that long reports never stop the searches. */
const POOL_SHARE = 0.2;
const WAITS = { maxWaiting: 64, maxWaitMs: 60_000 };
/** While there is play, all heavy reads together get one part in this many of the time. */
const TIME_SHARE = 5;
const MAX_REST_MS = 20_000;
/** A step that keeps this process busy holds play up before any of it reaches the database. */
const RECENT_MS = 20;
const MAX_DOWNLOADS = 32;

/**
 * Reports, searches and downloads. They go a step at a time, operators take turns, and a step that
 * ran beside play is followed by a rest.
 */
@Injectable()
export class HeavyReads {
  private readonly lines = new KeyedQueue(WAITS);
  private readonly readers = new WeakMap<RequestContext, HeavyReader>();
  private readonly forReports: KeyedQueue;
  private readonly forPages: KeyedQueue;
  private readonly downloads = new KeyedQueue({ each: MAX_DOWNLOADS, maxWaiting: 0, maxWaitMs: 0 });

  constructor(
    private readonly database: Database,
    private readonly standby: Standby,
    private readonly logger: Logger,
  ) {
    const inAll = Math.ceil(database.pool.options.max * POOL_SHARE);
    this.forReports = new KeyedQueue({ ...WAITS, inAll });
    this.forPages = new KeyedQueue({ ...WAITS, inAll });
  }

  /** A page's worth of work, both the database's and this process's. */
  step<T>(
    ctx: RequestContext,
    work: (reader: Reader) => Promise<T>,
    line: Line = 'searches',
  ): Promise<T> {
    return this.inTurn(line, ctx, () => work(this.readerFor(ctx)));
  }

  /** One long look at one moment. */
  report<T>(ctx: RequestContext, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn('reports', ctx, () => this.readerFor(ctx).snapshot(work));
  }

  /** A file made a step at a time. The first is taken at once, so that a refusal precedes the file. */
  async download(
    ctx: RequestContext,
    file: Download,
    partsFrom: (reader: Reader) => AsyncIterator<string, void>,
  ): Promise<StreamableFile> {
    const { operatorId, requestId, signal } = ctx;
    const leave = await this.downloads.take(operatorId, signal).catch(() => {
      throw new Refusal(
        'rate_limited',
        `An operator may have ${MAX_DOWNLOADS} downloads under way.`,
      );
    });
    if (signal.aborted) leave();
    else signal.addEventListener('abort', leave);

    const parts = partsFrom(this.readerFor(ctx));
    const next = () => this.step(ctx, () => parts.next(), 'downloads');
    const first = await next();
    const text = Readable.from(
      (async function* () {
        for (let part = first; !part.done; part = await next()) yield part.value;
      })(),
      { objectMode: false },
    );
    // The status has usually gone out by now, so the caller sees only a broken connection.
    text.once('error', (error) => {
      if (!signal.aborted) this.logger.error({ requestId, error }, 'a download failed midway');
    });
    return attachment(text, file);
  }

  private readerFor(ctx: RequestContext): HeavyReader {
    const reader = this.readers.get(ctx) ?? this.standby.readerFor(ctx.signal);
    this.readers.set(ctx, reader);
    return reader;
  }

  /** The rest holds up the operator's own line, and leaves the connection to others. */
  private async inTurn<T>(line: Line, ctx: RequestContext, work: () => Promise<T>): Promise<T> {
    const { operatorId, signal } = ctx;
    const leave = await this.lines.take(`${operatorId}/${line}`, signal);
    let startedAt = Infinity;
    try {
      const timed = () => {
        startedAt = performance.now();
        return work();
      };
      return await (line === 'reports' ? this.forReports : this.forPages).run(
        operatorId,
        timed,
        signal,
      );
    } finally {
      const restMs = (performance.now() - startedAt) * (TIME_SHARE * this.lines.underWay - 1);
      const wasBesidePlay = this.database.playedAt > startedAt - RECENT_MS;
      if (wasBesidePlay) setTimeout(leave, Math.min(restMs, MAX_REST_MS)).unref();
      else leave();
    }
  }
}
