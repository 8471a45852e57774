import { Injectable } from '@nestjs/common';
import {
  type Chart,
  chartOf,
  judgeVoids,
  NO_VOIDS,
  type Price,
  priceOf,
  withVoid,
} from '../game/analysis';
import { chunksOf, groupBy, Refusal, UnreadableValue } from '../infra/common';
import { nodeHashes } from '../infra/crypto';
import { HeavyReads, type RequestContext } from '../infra/http';
import { endedRecordOf, unpack } from '../rounds';
import { GamesService } from '../tables';
import type { FinishedRound, VoidedRound, VoidsOfKey } from './revenue.dto';
import { type InterventionRow, roundsWithConfig } from './revenue.repository';

const ROUNDS_A_READ = 200;
const UNPRICED = { wouldHaveStaked: null, wouldHavePaid: null, houseGain: null };

/** Works out what each void or finished round would have paid, had play continued by the strategy chart. */
@Injectable()
export class VoidPricesService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly games: GamesService,
  ) {}

  async price(ctx: RequestContext, ended: InterventionRow[]) {
    const prices = await this.findPrices(ctx, ended);
    const voids: VoidedRound[] = [];
    const finishes: FinishedRound[] = [];
    for (const { fromSeq, paid, ...round } of ended) {
      const price = prices.get(round.roundId) ?? UNPRICED;
      if (fromSeq === null) voids.push({ ...round, refund: paid, ...price });
      else finishes.push({ ...round, paid, ...price });
    }
    return { voids, finishes };
  }

  private async findPrices(ctx: RequestContext, ended: InterventionRow[]) {
    const charts = new Map<string, Chart | null>();
    // An analysis may wait long in its own queue, so it is loaded before the steps.
    for (const { gameId } of ended)
      if (!charts.has(gameId)) charts.set(gameId, await this.loadChart(ctx, gameId));
    const prices = new Map<string, Price | null>();
    for (const some of chunksOf(ended, ROUNDS_A_READ)) {
      const fromSeqs = new Map(some.map(({ roundId, fromSeq }) => [roundId, fromSeq ?? undefined]));
      await this.heavy.step(ctx, async (reader) => {
        for (const row of await reader.rows(
          roundsWithConfig(ctx.operatorId, [...fromSeqs.keys()]),
        )) {
          const chart = charts.get(row.gameId);
          if (!chart) continue;
          const record = endedRecordOf(unpack(row), row);
          prices.set(row.id, priceOf(nodeHashes, record, chart, fromSeqs.get(row.id)));
        }
      });
    }
    return prices;
  }

  /** Null if the game cannot be found or read, as happens when a round was edited. */
  private async loadChart(ctx: RequestContext, gameId: string): Promise<Chart | null> {
    try {
      const { rules } = await this.games.get(ctx.operatorId, gameId);
      return chartOf(rules, (await this.games.getAnalysis(ctx, gameId)).strategy);
    } catch (error) {
      const isMissing = error instanceof Refusal && error.code === 'not_found';
      if (isMissing || error instanceof UnreadableValue) return null;
      throw error;
    }
  }
}

/** Judges whether each key's voids favour the house. `largestSums` shows whether JSON can hold the gains exactly. */
export function judgeKeys(voids: VoidedRound[]) {
  const priced = voids.filter((round): round is VoidedRound & Price => round.houseGain !== null);
  const voidsByKey: VoidsOfKey[] = [];
  const largestSums = [];
  for (const own of groupBy(priced, ({ currency, keyId }) => [currency, keyId].join()).values()) {
    const [{ keyId, keyName, currency }] = own;
    const sums = own.reduce(withVoid, NO_VOIDS);
    const { voids, houseGain } = sums;
    voidsByKey.push({ keyId, keyName, currency, voids, houseGain, ...judgeVoids(sums) });
    largestSums.push({ currency, absolute: BigInt(sums.absolute) });
  }
  return { voidsByKey, largestSums };
}
