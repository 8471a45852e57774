import { Readable } from 'node:stream';
import { Injectable, type StreamableFile } from '@nestjs/common';
import { Refusal, Turns } from '../common';
import { Log } from '../config';
import { Database, type HeavyReader, type Reader, Standby, type Transaction } from '../db';
import { attachment, type Download } from './download';

/** Whom a heavy read is for. */
export interface Asker {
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
  private readonly lines = new Turns(WAITS);
  private readonly readers = new WeakMap<Asker, HeavyReader>();
  private readonly forReports: Turns;
  private readonly forPages: Turns;
  private readonly downloads = new Turns({ each: MAX_DOWNLOADS, maxWaiting: 0, maxWaitMs: 0 });

  constructor(
    private readonly database: Database,
    private readonly standby: Standby,
    private readonly log: Log,
  ) {
    const inAll = Math.ceil(database.pool.options.max * POOL_SHARE);
    this.forReports = new Turns({ ...WAITS, inAll });
    this.forPages = new Turns({ ...WAITS, inAll });
  }

  /** A page's worth of work, both the database's and this process's. */
  step<T>(asker: Asker, work: (reader: Reader) => Promise<T>, line: Line = 'searches'): Promise<T> {
    return this.inTurn(line, asker, () => work(this.readerFor(asker)));
  }

  /** One long look at one moment. */
  report<T>(asker: Asker, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn('reports', asker, () => this.readerFor(asker).snapshot(work));
  }

  /** A file made a step at a time. The first is taken at once, so that a refusal precedes the file. */
  async download(
    asker: Asker,
    file: Download,
    partsFrom: (reader: Reader) => AsyncIterator<string, void>,
  ): Promise<StreamableFile> {
    const { operatorId, requestId, signal } = asker;
    const leave = await this.downloads.take(operatorId, signal).catch(() => {
      throw new Refusal(
        'rate_limited',
        `An operator may have ${MAX_DOWNLOADS} downloads under way.`,
      );
    });
    if (signal.aborted) leave();
    else signal.addEventListener('abort', leave);

    const parts = partsFrom(this.readerFor(asker));
    const next = () => this.step(asker, () => parts.next(), 'downloads');
    const first = await next();
    const text = Readable.from(
      (async function* () {
        for (let part = first; !part.done; part = await next()) yield part.value;
      })(),
      { objectMode: false },
    );
    // The status has usually gone out by now, so the caller sees only a broken connection.
    text.once('error', (error) => {
      if (!signal.aborted) this.log.error({ requestId, error }, 'a download failed midway');
    });
    return attachment(text, file);
  }

  private readerFor(asker: Asker): HeavyReader {
    const reader = this.readers.get(asker) ?? this.standby.readerFor(asker.signal);
    this.readers.set(asker, reader);
    return reader;
  }

  /** The rest holds up the operator's own line, and leaves the connection to others. */
  private async inTurn<T>(line: Line, asker: Asker, work: () => Promise<T>): Promise<T> {
    const { operatorId, signal } = asker;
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
