import { Injectable } from '@nestjs/common';
import { NIL } from 'uuid';
import { Monitor } from '../../analysis/monitor';
import { allOf, type Sql, sql } from '../../platform/database/sql';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { within } from '../../platform/http/paging';
import type { Time } from '../../platform/time';
import { EVENTS, type StoredRound } from '../../rounds/stored/stored-round';
import { GamesService } from '../../tables/games.service';
import { checkExact, exactOrRefused } from './exactness';
import { byMoney, periodOf } from './period';
import type { GameReturn, ReturnPoint, ReturnsQuery, ReturnsReport } from './returns.dto';

type Settled = Pick<StoredRound, 'id' | 'gameId' | 'currency' | 'events'> & { endedAt: Time };

/** Every card and decision is read, so one request is bounded. */
const MAX_ROUNDS = 250_000;
const ROUNDS_A_READ = 200;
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
    const report = this.monitor.report();
    checkExact({ staked: report.staked, paid: report.paid });
    return { gameId, currency, ...report, points: [...this.points, this.point()] };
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
    private readonly games: GamesService,
    private readonly heavy: HeavyReads,
  ) {}

  async report(asker: Asker, query: ReturnsQuery): Promise<ReturnsReport> {
    const { operatorId } = asker;
    const { gameId, currency } = query;
    if (gameId) await this.games.get(operatorId, gameId);
    const settled = sql`rounds r WHERE operator_id = ${operatorId} AND status = 'settled'
      AND ${allOf(gameId && sql`game_id = ${gameId}`, currency && sql`currency = ${currency}`)}`;
    const kept = await this.heavy.report(asker, async (tx) => {
      const period = await periodOf(tx, query);
      const [cut] = await tx.rows(sql<{ endedAt: Time }>`
        SELECT ended_at FROM ${settled} AND ${within('ended_at', period)}
        ORDER BY ended_at DESC OFFSET ${MAX_ROUNDS} LIMIT 1`);
      return { ...period, from: cut?.endedAt ?? period.from, shortened: cut !== undefined };
    });
    const returns = this.watch(asker, sql`${settled} AND ${within('ended_at', kept)}`);
    return { ...kept, ...byMoney(await exactOrRefused(returns)) };
  }

  private async watch(asker: Asker, settled: Sql): Promise<GameReturn[]> {
    const watches = new Map<string, Watch>();
    for (let after: Position | undefined = { endedAt: '-infinity', id: NIL }; after;) {
      const page: Sql<Settled> = pageAfter(settled, after);
      const rounds = await this.heavy.step(asker, (reader) => reader.rows(page));
      // Between the steps, since an analysis may have a long wait of its own.
      for (const round of rounds) {
        if (!watches.has(keyOf(round)))
          watches.set(keyOf(round), await this.newWatch(asker, round));
      }
      await this.heavy.step(asker, () => {
        for (const round of rounds) watches.get(keyOf(round))?.add(round);
        return Promise.resolve();
      });
      after = rounds[ROUNDS_A_READ - 1];
    }
    return [...watches].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, watch]) => watch.report());
  }

  private async newWatch(asker: Asker, round: Settled): Promise<Watch> {
    const { rules } = await this.games.get(asker.operatorId, round.gameId);
    return new Watch(new Monitor(rules, await this.games.analysisOf(asker, round.gameId)), round);
  }
}

type Position = Pick<Settled, 'endedAt' | 'id'>;

const keyOf = ({ gameId, currency }: Settled) => `${gameId} ${currency}`;

const pageAfter = (settled: Sql, after: Position) => sql<Settled>`
  SELECT id, game_id, currency, ended_at, ${EVENTS} AS events FROM ${settled}
  AND (ended_at, id) > (${after.endedAt}, ${after.id}) ORDER BY ended_at, id LIMIT ${ROUNDS_A_READ}`;
