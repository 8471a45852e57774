import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { DataSource } from 'typeorm';
import { Refusal, type Time, UnreadableValue } from '../common';
import { Logger, Settings } from '../config';
import { Batcher } from './batcher';
import { Database, only, type Reader, type Transaction } from './database';
import { isConflict, isTooSlow } from './errors';
import { type Sql, sql } from './sql';
import { connect } from './storage';
import { HEAVY, PLAY, type TransactionOptions } from './transaction-options';

const CATCH_UP_MS = 250;
/** A standby that has failed is not used for this long. */
const SHUNNED_MS = 5000;

export interface HeavyReader extends Reader {
  snapshot<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
}

type Read<T> = (from: Database, options: TransactionOptions) => Promise<T>;

interface Barrier {
  markedAt: Time;
  identity: string;
}

/** A standby has its primary's, and another installation's has not. */
const IDENTITY = sql`(SELECT tableoid || ' ' || encode(fingerprint, 'hex') FROM installation WHERE id = 1)`;

/** A time and not a count, which a standby that was left on a lost primary's history could be ahead of. */
const SET_BARRIER = sql<Barrier>`
  UPDATE heartbeat SET marked_at = greatest(now(), marked_at + interval '1 millisecond') WHERE id = 1
  RETURNING marked_at, ${IDENTITY} AS identity`;

const requireBarrier = ({ markedAt, identity }: Barrier): Sql => sql`
  SELECT require_unchanged(pg_is_in_recovery() AND EXISTS (
    SELECT FROM heartbeat WHERE id = 1 AND marked_at >= ${markedAt} AND ${IDENTITY} = ${identity}))`;

/**
 * Sends heavy reads to a standby, if there is one. A request first leaves a barrier on the primary, and the
 * standby answers only in a transaction that sees it. So it shows all that the primary had by then.
 */
@Injectable()
export class Standby implements OnApplicationShutdown {
  readonly reads = { standby: 0, primary: 0 };

  private readonly barriers: Batcher<null, Barrier>;
  private connecting: Promise<{ source: DataSource; database: Database }> | undefined;
  private shunnedUntil = 0;
  private isFailing = false;

  constructor(
    private readonly primary: Database,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.barriers = new Batcher(primary, async (asked) => {
      const barrier = only(await primary.rows(SET_BARRIER, PLAY));
      return asked.map(() => barrier);
    });
  }

  /** For all the reads of one request, none of which sees an earlier state than the one before. */
  readerFor(signal: AbortSignal): HeavyReader {
    let barrier: Promise<Barrier> | undefined;
    let isOnPrimary = false;
    const read = async <T>(work: Read<T>): Promise<T> => {
      // Once the primary has answered, the standby could be behind what it showed.
      isOnPrimary ||= !this.isUsable;
      try {
        if (!isOnPrimary)
          return await this.readStandby(
            await (barrier ??= this.barriers.add('', null)),
            signal,
            work,
          );
      } catch (error) {
        if (signal.aborted || wouldFailAnywhere(error)) throw error;
        this.shun(error);
        isOnPrimary = true;
      }
      this.reads.primary += 1;
      return work(this.primary, { ...HEAVY, signal });
    };
    return {
      rows: (statement) => read((from, options) => from.rows(statement, options)),
      snapshot: (work) =>
        read((from, options) => from.transaction({ ...options, isSnapshot: true }, work)),
    };
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connecting?.then(({ source }) => source.destroy()).catch(() => undefined);
  }

  /** On Citus the barrier would speak for the coordinator alone. */
  private get isUsable(): boolean {
    const { settings, primary, shunnedUntil } = this;
    return !!settings.readUrl && !primary.isDistributed && performance.now() >= shunnedUntil;
  }

  private async readStandby<T>(barrier: Barrier, signal: AbortSignal, work: Read<T>): Promise<T> {
    const { database } = await this.connection();
    const until = performance.now() + CATCH_UP_MS;
    for (;;) {
      try {
        const result = await work(database, {
          ...HEAVY,
          signal,
          precondition: requireBarrier(barrier),
        });
        if (this.isFailing) this.logger.info({}, 'the standby is in use again');
        this.isFailing = false;
        this.reads.standby += 1;
        return result;
      } catch (error) {
        if (!isConflict(error)) throw error;
        if (performance.now() > until)
          throw new Error('it is behind, or is no standby of this database', { cause: error });
        await sleep(10);
      }
    }
  }

  /** Not at the start, since a server must start without it. */
  private connection() {
    const { readUrl = '', poolSize } = this.settings;
    return (this.connecting ??= connect(
      readUrl,
      { entities: this.primary.entities },
      poolSize,
      'VENTUNO_READ_URL',
    ).then(
      (source) => ({ source, database: new Database(source) }),
      (error: unknown) => {
        this.connecting = undefined;
        throw error;
      },
    ));
  }

  private shun(error: unknown): void {
    const cause = error instanceof Refusal ? (error.cause ?? error) : error;
    if (!this.isFailing)
      this.logger.warn(
        { error: cause },
        'the standby is not used, so heavy reads go to the primary',
      );
    this.isFailing = true;
    this.shunnedUntil = performance.now() + SHUNNED_MS;
  }
}

/** The request's own fault, or one that the primary should be spared. */
const wouldFailAnywhere = (error: unknown): boolean =>
  error instanceof UnreadableValue ||
  (error instanceof Refusal && (error.code !== 'unavailable' || isTooSlow(error)));
