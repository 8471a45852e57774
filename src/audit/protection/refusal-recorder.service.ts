import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { chunksOf, groupBy, latestOf, type Refusal, type Time } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Database, RowSet, sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { SessionCaller } from '../../operators';
import { CommandsService } from '../../rounds';
import type { RefusedStake } from './refused-stake.entity';

/** Every time zone's day begins on a quarter of an hour, so no row spans two days. */
const WINDOW_MS = 15 * 60_000;
const MAX_UNSAVED = 20_000;
const ROWS_AT_ONCE = 1000;

type Cause = Omit<RefusedStake, 'id' | 'firstAt' | 'lastAt' | 'count'>;

const ROWS = new RowSet<Omit<RefusedStake, 'operatorId'>>({
  id: 'uuid',
  playerId: 'text',
  type: 'text',
  kind: 'text',
  period: 'text',
  currency: 'text',
  amount: 'bigint',
  firstAt: 'timestamptz',
  lastAt: 'timestamptz',
  count: 'int',
});

/** A row has its whole count and only one writer, so saving it again after a lost reply counts nothing twice. */
const saveRows = (operatorId: string, rows: RefusedStake[]) => sql`
  ${ROWS.insertFor(operatorId, 'refused_stakes', rows)}
  ON CONFLICT (id, operator_id) DO UPDATE SET (last_at, count) = (excluded.last_at, excluded.count)
  WHERE excluded.count > refused_stakes.count`;

const NO_DETAILS = { playerId: null, kind: null, period: null, currency: null, amount: null };

function causeOf(
  { operatorId, playerId, currency }: SessionCaller,
  refusal: Refusal,
): Cause | null {
  const who = { ...NO_DETAILS, operatorId, playerId, currency };
  if (refusal.code === 'player_blocked') return { ...who, type: 'refused_by_exclusion' };
  if (!refusal.extra.limit) return null;
  const { kind, period, amount } = refusal.extra.limit;
  return { ...who, type: 'refused_by_limit', kind, period, amount };
}

/** Counts in memory the stakes that an exclusion or a limit refuses, and saves the counts off the path of play. */
@Injectable()
export class RefusalRecorderService implements OnApplicationShutdown {
  /** The rows that a further refusal may add to. If one is dropped, that refusal begins a new row. */
  private readonly recent = new LRUCache<string, RefusedStake>({ max: 2 * MAX_UNSAVED });
  private readonly unsaved = new Set<RefusedStake>();

  constructor(
    private readonly database: Database,
    private readonly logger: Logger,
    commands: CommandsService,
    scheduler: Scheduler,
  ) {
    commands.refusals.subscribe(({ sender, refusal, at }) => {
      const cause = causeOf(sender, refusal);
      if (cause) this.add(cause, at);
    });
    scheduler.every(250, 'recording refused stakes', () => this.save());
  }

  /** The requests have ended by now, and the database is still open. */
  async onApplicationShutdown(): Promise<void> {
    await this.save().catch((error: unknown) => {
      for (const row of this.unsaved)
        this.logger.error({ ...row, error }, 'refused stakes may not have been recorded');
    });
  }

  private add(cause: Cause, at: Time): void {
    const key = JSON.stringify([Math.floor(Date.parse(at) / WINDOW_MS), cause]);
    const row = this.recent.get(key) ?? {
      ...cause,
      id: uuidv7(),
      firstAt: at,
      lastAt: at,
      count: 0,
    };
    if (cause.playerId !== null && this.unsaved.size >= MAX_UNSAVED && !this.unsaved.has(row)) {
      this.add({ ...cause, ...NO_DETAILS }, at);
      return;
    }
    if (cause.playerId === null && row.count === 0)
      this.logger.error(
        { operatorId: cause.operatorId },
        'refused stakes are being counted without their players',
      );

    row.count++;
    row.lastAt = latestOf(row.lastAt, at);
    this.recent.set(key, row);
    this.unsaved.add(row);
  }

  /** A row that fails stays for the next run. One operator's failure does not hold up the other operators. */
  private async save(): Promise<void> {
    const failures: unknown[] = [];
    for (const [operatorId, rows] of groupBy([...this.unsaved], (row) => row.operatorId))
      await this.saveFor(operatorId, rows).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  private async saveFor(operatorId: string, all: RefusedStake[]): Promise<void> {
    for (const rows of chunksOf(all, ROWS_AT_ONCE)) {
      const counts = rows.map(({ count }) => count);
      await this.database.rows(saveRows(operatorId, rows));
      // A row that has grown meanwhile must be saved again.
      for (const [index, row] of rows.entries())
        if (row.count === counts[index]) this.unsaved.delete(row);
    }
  }
}
