import { type Rules, seatAt, type SideBetKind, smallestBetStep } from '../engine';
import { type Hashes, shuffledShoe } from '../fairness';
import type { Analysis } from './analyze';
import { rounded, Z_999 } from './statistics';
import { chartOf, handTotalsIn, playByChart, type StrategyCell } from './strategy';

export interface Batch {
  rules: Rules;
  strategy: readonly StrategyCell[];
  serverSeed: Uint8Array;
  /** The number of the first round. A round's number is its client seed. */
  first: number;
  rounds: number;
}

/** Sums over rounds, in first bets. */
export interface Sample {
  rounds: number;
  staked: number;
  net: number;
  squared: number;
  /** In the order of the game's side bets. */
  sideBetNets: number[];
}

/** A simulated return, and its confidence interval. */
interface Estimate {
  rtpPercent: number;
  rtpLowPercent: number;
  rtpHighPercent: number;
  /** The interval holds the exact return. */
  agrees: boolean;
}

/** `agrees` is true if the main game agrees with the chart's exact return, and each side bet with its own. */
export interface SimulationResult extends Estimate {
  rounds: number;
  confidencePercent: number;
  rtpOfAllStakesPercent: number;
  standardDeviation: number;
  exactRtpPercent: number;
  /** The exact return of play by the chart, which is how the simulation plays. */
  exactChartRtpPercent: number;
  sideBets: (Estimate & { kind: SideBetKind; exactRtpPercent: number })[];
}

/** Plays one seat by the chart, on the real engine with a real shuffle for every round. */
export function simulateBatch(hashes: Hashes, batch: Batch): Sample {
  const { rules, serverSeed, first, rounds } = batch;
  const chart = chartOf(rules, batch.strategy);
  const bet = smallestBetStep(rules);
  const sideBetNets = (rules.sideBets ?? []).map(() => 0);
  const sample = { rounds, staked: 0, net: 0, squared: 0, sideBetNets };
  for (let number = first; number < first + rounds; number++) {
    const shoe = shuffledShoe(hashes, { serverSeed, clientSeeds: [String(number)] }, rules.decks);
    const round = playByChart(rules, chart, shoe, bet);
    const { staked, paid } = handTotalsIn(round);
    const net = (paid - staked) / bet;
    sample.staked += staked / bet;
    sample.net += net;
    sample.squared += net * net;
    seatAt(round.felt, 1).sideBets.forEach(({ payout }, index) => {
      (sample.sideBetNets[index] as number) += (payout ?? 0) / bet - 1;
    });
  }
  return sample;
}

export function summarizeSamples(
  samples: readonly Sample[],
  exact: Analysis,
  exactChartRtpPercent: number,
): SimulationResult {
  const sumOf = (read: (sample: Sample) => number) =>
    samples.reduce((total, sample) => total + read(sample), 0);
  const [rounds, net] = [sumOf(({ rounds }) => rounds), sumOf(({ net }) => net)];
  const main = estimateOf(net, rounds, { ...exact, rtpPercent: exactChartRtpPercent });
  const sideBets = exact.sideBets.map((sideBet, index) => ({
    kind: sideBet.kind,
    exactRtpPercent: sideBet.rtpPercent,
    ...estimateOf(
      sumOf(({ sideBetNets }) => sideBetNets[index] as number),
      rounds,
      sideBet,
    ),
  }));
  const variance = sumOf(({ squared }) => squared) / rounds - (net / rounds) ** 2;
  return {
    rounds,
    confidencePercent: 99.9,
    ...main,
    rtpOfAllStakesPercent: rounded(100 + (100 * net) / sumOf(({ staked }) => staked)),
    standardDeviation: rounded(Math.sqrt(Math.max(0, variance))),
    exactRtpPercent: exact.rtpPercent,
    exactChartRtpPercent,
    sideBets,
    agrees: [main, ...sideBets].every(({ agrees }) => agrees),
  };
}

function estimateOf(
  net: number,
  rounds: number,
  exact: Pick<Analysis, 'rtpPercent' | 'standardDeviation'>,
): Estimate {
  const rtpPercent = 100 + 100 * (net / rounds);
  // The exact deviation, not the sample's: a short run may not have met the rare large wins.
  const margin = (100 * Z_999 * exact.standardDeviation) / Math.sqrt(rounds);
  return {
    rtpPercent: rounded(rtpPercent),
    rtpLowPercent: rounded(rtpPercent - margin),
    rtpHighPercent: rounded(rtpPercent + margin),
    agrees: Math.abs(rtpPercent - exact.rtpPercent) <= margin,
  };
}
