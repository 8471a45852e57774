import { Injectable } from '@nestjs/common';
import { NIL } from 'uuid';
import { Monitor } from '../game/analysis';
import { findTooLarge, withoutCurrencies } from '../infra/common';
import { HeavyReads, type RequestContext } from '../infra/http';
import { CurrenciesService } from '../operators';
import { eventsIn } from '../rounds';
import { GamesService } from '../tables';
import { exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { MAX_NAMED } from './reconciliation.dto';
import { ReportsRepository, type Settled, type Watched } from './reports.repository';
import type { GameReturn, ReturnPoint, ReturnsQuery, ReturnsReport } from './returns.dto';

/** Every card and decision is read, so one request is bounded. */
const MAX_ROUNDS = 250_000;
const ROUNDS_A_READ = 200;
/** Points are spaced by ratio, since the band narrows with the root of the volume. */
const POINT_SPACING = 1.1;

class GameMonitor {
  private readonly points: ReturnPoint[] = [];
  private readonly named = { mispaid: [] as string[], impossible: [] as string[] };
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
    const fault = this.monitor.add(eventsIn(round.events));
    if (fault && this.named[fault].length < MAX_NAMED) this.named[fault].push(round.id);
    this.rounds += 1;
    this.last = round;
  }

  report(): GameReturn {
    const { gameId, currency } = this.last;
    const report = this.monitor.report();
    const { mispaid: wrongPayoutRoundIds, impossible: impossibleRoundIds } = this.named;
    return {
      gameId,
      currency,
      ...report,
      wrongPayoutRoundIds,
      impossibleRoundIds,
      points: [...this.points, this.point()],
    };
  }

  private point(): ReturnPoint {
    const { rounds, actualRtpPercent, tolerancePercent } = this.monitor.report();
    return { at: this.last.endedAt, rounds, actualRtpPercent, tolerancePercent };
  }
}

/** Sets what each game has actually returned against its exact figure. */
@Injectable()
export class ReturnsService {
  constructor(
    private readonly games: GamesService,
    private readonly reports: ReportsRepository,
    private readonly heavy: HeavyReads,
    private readonly headings: HeadingsService,
    private readonly currencies: CurrenciesService,
  ) {}

  async report(ctx: RequestContext, query: ReturnsQuery): Promise<ReturnsReport> {
    const { operatorId } = ctx;
    const { gameId, currency } = query;
    if (gameId) await this.games.get(operatorId, gameId);
    await this.currencies.check(operatorId, currency);
    const { period, byMoney, cut } = await this.heavy.report(ctx, async (tx) => {
      const { period, byMoney } = await this.headings.build(tx, operatorId, query);
      const watched = { ...period, operatorId, gameId, currency };
      return { period, byMoney, cut: await this.reports.findCutOff(tx, watched, MAX_ROUNDS) };
    });
    const kept = { ...period, from: cut ?? period.from };
    const returns = await exactOrRefused(
      this.monitorGames(ctx, { ...kept, operatorId, gameId, currency }),
    );
    const currenciesTooLarge = findTooLarge(returns.flatMap(sumsOf));
    return {
      ...kept,
      shortened: cut !== undefined,
      currenciesTooLarge,
      ...byMoney(withoutCurrencies(returns, currenciesTooLarge)),
    };
  }

  private async monitorGames(ctx: RequestContext, watched: Watched): Promise<GameReturn[]> {
    const watches = new Map<string, GameMonitor>();
    for (let next: Position | undefined = { endedAt: '-infinity', id: NIL }; next;) {
      const after: Position = next;
      const rounds = await this.heavy.step(ctx, (reader) =>
        this.reports.findSettledAfter(reader, watched, after, ROUNDS_A_READ),
      );
      // Between the steps, since an analysis may have a long wait of its own.
      for (const round of rounds) {
        if (!watches.has(keyOf(round)))
          watches.set(keyOf(round), await this.createMonitor(ctx, round));
      }
      await this.heavy.step(ctx, () => {
        for (const round of rounds) watches.get(keyOf(round))?.add(round);
        return Promise.resolve();
      });
      next = rounds[ROUNDS_A_READ - 1];
    }
    return [...watches].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, watch]) => watch.report());
  }

  private async createMonitor(ctx: RequestContext, round: Settled): Promise<GameMonitor> {
    const { rules } = await this.games.get(ctx.operatorId, round.gameId);
    return new GameMonitor(
      new Monitor(rules, await this.games.getAnalysis(ctx, round.gameId)),
      round,
    );
  }
}

type Position = Pick<Settled, 'endedAt' | 'id'>;

const keyOf = ({ gameId, currency }: Settled) => `${gameId} ${currency}`;

const sumsOf = (game: GameReturn) =>
  [game, ...game.sideBets].map(({ staked, paid }) => ({
    currency: game.currency,
    staked: BigInt(staked),
    paid: BigInt(paid),
  }));
