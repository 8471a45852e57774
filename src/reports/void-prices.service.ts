import { Injectable } from '@nestjs/common';
import {
  type Chart,
  chartOf,
  judgeVoids,
  NO_VOIDS,
  type Price,
  priceOf,
  type VoidSums,
  withVoid,
} from '../game/analysis';
import { findTooLarge, Refusal, UnreadableValue } from '../infra/common';
import { nodeHashes } from '../infra/crypto';
import { HeavyReads, type RequestContext } from '../infra/http';
import { endedRecordOf, unpack } from '../rounds';
import { GamesService } from '../tables';
import { exactOrRefused } from './exactness';
import { type Ended, ReportsRepository } from './reports.repository';
import type { FinishedRound, Revenue, VoidedRound, VoidsOfKey } from './revenue.dto';

const ROUNDS_A_READ = 200;

const UNPRICED = { wouldHaveStaked: null, wouldHavePaid: null, houseGain: null };

/** Plays each void or finished round on by its game's chart. */
@Injectable()
export class VoidPricesService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly reports: ReportsRepository,
    private readonly games: GamesService,
  ) {}

  async price(
    ctx: RequestContext,
    ended: Ended[],
  ): Promise<Pick<Revenue, 'voids' | 'finishes' | 'voidsByKey'> & { tooLarge: string[] }> {
    const prices = await exactOrRefused(this.findPrices(ctx, ended));
    const [voids, finishes]: [VoidedRound[], FinishedRound[]] = [[], []];
    const byKey = new Map<
      string,
      Pick<VoidsOfKey, 'keyId' | 'keyName' | 'currency'> & { sums: VoidSums }
    >();
    for (const { fromSeq, paid, ...round } of ended) {
      const price = prices.get(round.roundId);
      if (fromSeq === null) voids.push({ ...round, refund: paid, ...(price ?? UNPRICED) });
      else finishes.push({ ...round, paid, ...(price ?? UNPRICED) });
      if (fromSeq !== null || !price) continue;
      const { keyId, keyName, currency } = round;
      const name = [currency, keyId].join();
      byKey.set(name, {
        keyId,
        keyName,
        currency,
        sums: withVoid(byKey.get(name)?.sums ?? NO_VOIDS, price),
      });
    }
    const keys = [...byKey.values()];
    const voidsByKey = keys.map(({ sums, ...whose }) => ({
      ...whose,
      voids: sums.voids,
      houseGain: sums.houseGain,
      ...judgeVoids(sums),
    }));
    const tooLarge = findTooLarge(
      keys.map(({ currency, sums }) => ({ currency, absolute: BigInt(sums.absolute) })),
    );
    return { voids, finishes, voidsByKey, tooLarge };
  }

  private async findPrices(
    ctx: RequestContext,
    ended: Ended[],
  ): Promise<Map<string, Price | null>> {
    const charts = new Map<string, Chart | null>();
    // Between the steps, since an analysis may have a long wait of its own.
    for (const { gameId } of ended)
      if (!charts.has(gameId)) charts.set(gameId, await this.loadChart(ctx, gameId));

    const prices = new Map<string, Price | null>();
    for (let start = 0; start < ended.length; start += ROUNDS_A_READ) {
      const fromSeqs = new Map(
        ended
          .slice(start, start + ROUNDS_A_READ)
          .map(({ roundId, fromSeq }) => [roundId, fromSeq ?? undefined]),
      );
      await this.heavy.step(ctx, async (reader) => {
        for (const row of await this.reports.findWithConfig(reader, ctx.operatorId, [
          ...fromSeqs.keys(),
        ])) {
          const chart = charts.get(row.gameId);
          if (chart)
            prices.set(
              row.id,
              priceOf(nodeHashes, endedRecordOf(unpack(row), row), chart, fromSeqs.get(row.id)),
            );
        }
      });
    }
    return prices;
  }

  /** Null for the game of an edited round, which may not exist. */
  private async loadChart(ctx: RequestContext, gameId: string): Promise<Chart | null> {
    try {
      const { rules } = await this.games.get(ctx.operatorId, gameId);
      return chartOf(rules, (await this.games.getAnalysis(ctx, gameId)).strategy);
    } catch (error) {
      if (
        error instanceof UnreadableValue ||
        (error instanceof Refusal && error.code === 'not_found')
      )
        return null;
      throw error;
    }
  }
}
