import { Injectable } from '@nestjs/common';
import { Monitor } from '../game/analysis';
import { findTooLarge, withoutCurrencies } from '../infra/common';
import { sortedBy } from '../infra/db';
import { HeavyReads, type RequestContext } from '../infra/http';
import { CurrenciesService } from '../operators';
import { eventsIn, findTableIds } from '../rounds';
import { GamesService } from '../tables';
import { MAX_NAMED } from './reconciliation.dto';
import { ReportReader } from './report-reader.service';
import type { GameReturn, ReturnPoint, ReturnsQuery, ReturnsReport } from './returns.dto';
import {
  type ReturnsFilter,
  roundBeforeLatest,
  settledAfter,
  type SettledRound,
} from './returns.repository';

/** The report reads every card and decision, so the rounds of one request are bounded. */
const MAX_ROUNDS = 250_000;
const ROUNDS_A_READ = 200;
/** Points are spaced by a ratio, because the tolerance narrows with the square root of the number of rounds. */
const POINT_SPACING = 1.1;

/** Adds to a `Monitor` the points of a plot, and the ids of faulty rounds. */
class GameMonitor {
  private readonly points: ReturnPoint[] = [];
  private readonly faulty = { mispaid: [] as string[], impossible: [] as string[] };
  private rounds = 0;
  private nextPoint = 1;

  constructor(
    private readonly monitor: Monitor,
    private last: SettledRound,
  ) {}

  add(round: SettledRound): void {
    if (this.rounds >= this.nextPoint) {
      this.points.push(this.point());
      this.nextPoint = this.rounds * POINT_SPACING;
    }
    const fault = this.monitor.add(eventsIn(round.events));
    if (fault && this.faulty[fault].length < MAX_NAMED) this.faulty[fault].push(round.id);
    this.rounds += 1;
    this.last = round;
  }

  report(): GameReturn {
    return {
      gameId: this.last.gameId,
      currency: this.last.currency,
      ...this.monitor.report(),
      wrongPayoutRoundIds: this.faulty.mispaid,
      impossibleRoundIds: this.faulty.impossible,
      points: [...this.points, this.point()],
    };
  }

  private point(): ReturnPoint {
    const { rounds, actualRtpPercent, tolerancePercent } = this.monitor.report();
    return { at: this.last.endedAt, rounds, actualRtpPercent, tolerancePercent };
  }
}

/** Compares each game's actual return with its theoretical return. */
@Injectable()
export class ReturnsService {
  constructor(
    private readonly games: GamesService,
    private readonly heavy: HeavyReads,
    private readonly reader: ReportReader,
    private readonly currencies: CurrenciesService,
  ) {}

  async report(ctx: RequestContext, query: ReturnsQuery): Promise<ReturnsReport> {
    const { operatorId } = ctx;
    if (query.gameId) await this.games.get(operatorId, query.gameId);
    await this.currencies.check(operatorId, query.currency);
    const { layout, filter, cutOff } = await this.reader.read(ctx, query, async (tx) => {
      const filter = { ...query, operatorId, tableIds: await findTableIds(tx, operatorId, query) };
      const [round] = await tx.rows(roundBeforeLatest(filter, MAX_ROUNDS));
      return { filter, cutOff: round?.endedAt };
    });
    const from = cutOff ?? layout.period.from;
    const returns = await this.monitorGames(ctx, { ...filter, from });
    const currenciesTooLarge = findTooLarge(returns.flatMap(sumsOf));
    const lists = layout.splitByMoney(withoutCurrencies(returns, currenciesTooLarge));
    return { ...layout.period, from, shortened: !!cutOff, currenciesTooLarge, ...lists };
  }

  private async monitorGames(ctx: RequestContext, filter: ReturnsFilter): Promise<GameReturn[]> {
    const monitors = new Map<string, GameMonitor>();
    let rounds: SettledRound[] = [];
    do {
      const next = settledAfter(filter, ROUNDS_A_READ, rounds.at(-1));
      rounds = await this.heavy.step(ctx, (reader) => reader.rows(next));
      // An analysis may wait long in its own queue, so it is loaded between the steps.
      for (const round of rounds) {
        if (monitors.has(keyOf(round))) continue;
        const { rules } = await this.games.get(ctx.operatorId, round.gameId);
        const analysis = await this.games.getAnalysis(ctx, round.gameId);
        monitors.set(keyOf(round), new GameMonitor(new Monitor(rules, analysis), round));
      }
      await this.heavy.step(ctx, () => {
        for (const round of rounds) monitors.get(keyOf(round))?.add(round);
        return Promise.resolve();
      });
    } while (rounds.length === ROUNDS_A_READ);
    return sortedBy([...monitors], ([key]) => key).map(([, monitor]) => monitor.report());
  }
}

const keyOf = ({ gameId, currency }: SettledRound) => `${gameId} ${currency}`;

const sumsOf = (game: GameReturn) =>
  [game, ...game.sideBets].map(({ staked, paid }) => ({
    currency: game.currency,
    staked: BigInt(staked),
    paid: BigInt(paid),
  }));
