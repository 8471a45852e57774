import { Injectable } from '@nestjs/common';
import { NIL } from 'uuid';
import { Monitor } from '../../analysis/monitor';
import { Database } from '../../platform/database/database';
import { allOf, type Sql, sql } from '../../platform/database/sql';
import { within } from '../../platform/http/paging';
import type { Time } from '../../platform/time';
import { EVENTS, type StoredRound } from '../../rounds/stored/stored-round';
import { Games } from '../../tables/games';
import { byMoney, periodOf } from './period';
import { ReportQueue } from './report-queue';
import type { GameReturn, ReturnPoint, ReturnsQuery, ReturnsReport } from './returns.dto';

type Settled = Pick<StoredRound, 'id' | 'gameId' | 'currency' | 'events'> & { endedAt: Time };

/** Every card and decision is read, so one request is bounded. */
const MAX_ROUNDS = 250_000;
const ROUNDS_A_READ = 500;
/** Points are spaced by ratio, since the band narrows with the root of the volume. */
const POINT_SPACING = 1.1;

class Watch {
  private readonly points: ReturnPoint[] = [];
  private rounds = 0;
  private nextPoint = 1;

  constructor(
    private readonly monitor: Monitor,
    private last: Settled,
  ) {}

  add(round: Settled): void {
    if (this.rounds >= this.nextPoint) {
      this.points.push(this.point());
      this.nextPoint = this.rounds * POINT_SPACING;
    }
    this.monitor.add(round.events);
    this.rounds += 1;
    this.last = round;
  }

  report(): GameReturn {
    const { gameId, currency } = this.last;
    return { gameId, currency, ...this.monitor.report(), points: [...this.points, this.point()] };
  }

  private point(): ReturnPoint {
    const { rounds, actualRtpPercent, tolerancePercent } = this.monitor.report();
    return { at: this.last.endedAt, rounds, actualRtpPercent, tolerancePercent };
  }
}

/** Sets what each game has actually returned against its exact figure. */
@Injectable()
export class Returns {
  constructor(
    private readonly database: Database,
    private readonly games: Games,
    private readonly queue: ReportQueue,
  ) {}

  report(operatorId: string, query: ReturnsQuery): Promise<ReturnsReport> {
    return this.queue.run(operatorId, async () => {
      const { gameId, currency } = query;
      if (gameId) await this.games.get(operatorId, gameId);
      const period = await periodOf(this.database, query);
      const settled = sql`rounds r WHERE operator_id = ${operatorId} AND status = 'settled'
        AND ${allOf(gameId && sql`game_id = ${gameId}`, currency && sql`currency = ${currency}`)}`;
      const [cut] = await this.database.rows(sql<{ endedAt: Time }>`
        SELECT ended_at FROM ${settled} AND ${within('ended_at', period)}
        ORDER BY ended_at DESC OFFSET ${MAX_ROUNDS} LIMIT 1`);
      const kept = { ...period, from: cut?.endedAt ?? period.from };
      const returns = await this.watch(operatorId, sql`${settled} AND ${within('ended_at', kept)}`);
      return { ...kept, shortened: cut !== undefined, ...byMoney(returns) };
    });
  }

  private async watch(operatorId: string, settled: Sql): Promise<GameReturn[]> {
    const watches = new Map<string, Watch>();
    for await (const round of this.read(settled)) {
      const key = `${round.gameId} ${round.currency}`;
      const watch = watches.get(key) ?? (await this.newWatch(operatorId, round));
      watches.set(key, watch);
      watch.add(round);
    }
    return [...watches].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, watch]) => watch.report());
  }

  private async newWatch(operatorId: string, round: Settled): Promise<Watch> {
    const { rules } = await this.games.get(operatorId, round.gameId);
    return new Watch(
      new Monitor(rules, await this.games.analysisOf(operatorId, round.gameId)),
      round,
    );
  }

  private async *read(settled: Sql): AsyncGenerator<Settled> {
    for (
      let after: Pick<Settled, 'endedAt' | 'id'> | undefined = { endedAt: '-infinity', id: NIL };
      after;
    ) {
      const rounds: Settled[] = await this.database.rows(sql<Settled>`
        SELECT id, game_id, currency, ended_at, ${EVENTS} AS events FROM ${settled}
        AND (ended_at, id) > (${after.endedAt}, ${after.id}) ORDER BY ended_at, id LIMIT ${ROUNDS_A_READ}`);
      yield* rounds;
      after = rounds[ROUNDS_A_READ - 1];
    }
  }
}
