import { lessFreeChip, payoutOf, returnsFreeChip, type Rules } from '../engine';
import { type Analysis, analyze } from './analyze';
import { Openings, openingsByUpCard } from './openings';
import { rounded } from './statistics';
import type { NetOf } from './worth';

/** A chip's cost takes time and memory, so `analyze` leaves it out for callers that do not show it. */
export interface FullAnalysis extends Analysis {
  /** The casino's expected loss on a free chip, as a percentage of the chip's value, with the best play for a chip. */
  freeChipCostPercent: number;
}

/** About what a chip costs in a usual game. */
const FIRST_GUESS = 0.52;

/** About the share of rounds that return the chip. */
const FIRST_SLOPE = 0.08;

/** The last step leaves an error far below this size, and below the decimals that are shown. */
const CLOSE_ENOUGH = 1e-5;

export function analyzeFully(rules: Rules): FullAnalysis {
  const inCash = [...openingsByUpCard(rules)];
  return { ...analyze(rules, inCash), freeChipCostPercent: freeChipCostPercent(rules, inCash) };
}

/** A chip that is returned is worth `cost`, because it is played again. */
export const freeChipNetOf =
  (rules: Rules, cost: number): NetOf =>
  (outcome) =>
    lessFreeChip(payoutOf(rules, outcome, 1), 1) + (returnsFreeChip(outcome) ? cost : 0);

/**
 * The best play depends on what a returned chip is worth, which is the very figure that is sought.
 * So this finds the cost that gives a round the same cost, by the secant method.
 */
export function freeChipCostPercent(rules: Rules, inCash = [...openingsByUpCard(rules)]): number {
  function costOfRound(costIfReturned: number): number {
    const netOf = freeChipNetOf(rules, costIfReturned);
    return inCash.reduce(
      (sum, cash) =>
        sum + new Openings(cash.hands.holdings, cash.upCard, undefined, { netOf, cash }).net(),
      0,
    );
  }

  let [guess, cost] = [FIRST_GUESS, costOfRound(FIRST_GUESS)];
  let step = (cost - guess) / (1 - FIRST_SLOPE);
  while (Math.abs(step) > CLOSE_ENOUGH) {
    const before = cost;
    guess += step;
    cost = costOfRound(guess);
    const slope = (cost - before) / step;
    step = (cost - guess) / (1 - slope);
  }
  return rounded(100 * (guess + step));
}
