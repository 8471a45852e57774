import { lessFreeChip, payoutOf, pointsOf, returnsFreeChip, type Rules } from '../engine';
import { type Analysis, analyze } from './analyze';
import { dealsAgainst } from './deals';
import { Holdings } from './holdings';
import { Openings } from './openings';
import { rounded } from './statistics';
import { POINT_CARDS } from './unseen';
import type { NetOf } from './worth';

/** A chip's cost takes longer than all the rest, so `analyze` leaves it out for callers that do not show it. */
export interface FullAnalysis extends Analysis {
  /** The casino's expected loss on a free chip, as a percentage of the chip's value, with the best play for a chip. */
  freeChipCostPercent: number;
}

/** A chip wins about half of the rounds that do not return it. */
const FIRST_GUESS = 0.5;

/** About the share of rounds that return the chip. */
const FIRST_SLOPE = 0.08;

/** The last step leaves an error far below this size, and below the decimals that are shown. */
const CLOSE_ENOUGH = 1e-5;

export const analyzeFully = (rules: Rules): FullAnalysis => ({
  ...analyze(rules),
  freeChipCostPercent: freeChipCostPercent(rules),
});

/** A chip that is returned is worth `cost`, because it is played again. */
export const freeChipNetOf =
  (rules: Rules, cost: number): NetOf =>
  (outcome) =>
    lessFreeChip(payoutOf(rules, outcome, 1), 1) + (returnsFreeChip(outcome) ? cost : 0);

/**
 * The best play depends on what a returned chip is worth, which is the very figure that is sought.
 * So this finds the cost that gives a round the same cost, by the secant method.
 */
export function freeChipCostPercent(rules: Rules): number {
  const inCash = new Holdings(rules);
  const columns = POINT_CARDS.map((upCard) => new Openings(inCash, upCard));

  function costOfRound(costIfReturned: number): number {
    const holdings = new Holdings(rules, freeChipNetOf(rules, costIfReturned));
    let cost = 0;
    for (const cash of columns) {
      const openings = new Openings(holdings, cash.upCard, undefined, cash);
      for (const { cards, upCard, chance } of dealsAgainst(pointsOf(cash.upCard), rules.decks))
        cost += chance * openings.worth(cards, openings.choose(cards, upCard), upCard).net;
    }
    return cost;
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
