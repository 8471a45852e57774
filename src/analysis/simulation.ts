import { smallestBetStep } from '../engine/paytable';
import type { Rules } from '../engine/rules';
import { takingsOf } from '../engine/takings';
import type { Hashes } from '../fairness/hashes';
import { shuffledShoe } from '../fairness/shuffle';
import type { Analysis } from './analyze';
import { rounded, Z_999 } from './statistics';
import { chartOf, playByChart, type StrategyCell } from './strategy';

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
}

export interface SimulationResult {
  rounds: number;
  rtpPercent: number;
  confidencePercent: number;
  rtpLowPercent: number;
  rtpHighPercent: number;
  rtpOfAllStakesPercent: number;
  standardDeviation: number;
  exactRtpPercent: number;
  /** Of play by the chart, which is how the simulation plays. */
  exactChartRtpPercent: number;
  /** The interval holds the exact return of the chart. */
  agrees: boolean;
}

/** Plays one seat by the chart, on the real engine with a real shuffle for every round. */
export function simulateBatch(hashes: Hashes, batch: Batch): Sample {
  const { rules, serverSeed, first, rounds } = batch;
  const chart = chartOf(rules, batch.strategy);
  const bet = smallestBetStep(rules);
  const sample = { rounds, staked: 0, net: 0, squared: 0 };
  for (let number = first; number < first + rounds; number++) {
    const shoe = shuffledShoe(hashes, { serverSeed, clientSeeds: [String(number)] }, rules.decks);
    const { staked, paid } = takingsOf(playByChart(rules, chart, shoe, bet).events);
    const net = (paid - staked) / bet;
    sample.staked += staked / bet;
    sample.net += net;
    sample.squared += net * net;
  }
  return sample;
}

export function resultOf(
  samples: readonly Sample[],
  exact: Analysis,
  exactChartRtpPercent: number,
): SimulationResult {
  const sum = (field: keyof Sample) => samples.reduce((total, sample) => total + sample[field], 0);
  const rounds = sum('rounds');
  const mean = sum('net') / rounds;
  const rtpPercent = 100 + 100 * mean;
  // The game's deviation, not the sample's: a short run may not have met the rare large wins.
  const margin = (100 * Z_999 * exact.standardDeviation) / Math.sqrt(rounds);
  return {
    rounds,
    rtpPercent: rounded(rtpPercent),
    confidencePercent: 99.9,
    rtpLowPercent: rounded(rtpPercent - margin),
    rtpHighPercent: rounded(rtpPercent + margin),
    rtpOfAllStakesPercent: rounded(100 + (100 * sum('net')) / sum('staked')),
    standardDeviation: rounded(Math.sqrt(Math.max(0, sum('squared') / rounds - mean ** 2))),
    exactRtpPercent: exact.rtpPercent,
    exactChartRtpPercent,
    agrees: Math.abs(rtpPercent - exactChartRtpPercent) <= margin,
  };
}
