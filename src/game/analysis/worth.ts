import { type HandResult, payoutOf, type Rules } from '../engine';

/** Expected values, in first bets. */
export interface Worth {
  /** Paid less staked. */
  net: number;
  staked: number;
  /** The square of the net result, for the standard deviation. */
  squared: number;
}

export const noWorth = (): Worth => ({ net: 0, staked: 0, squared: 0 });

/** Changes and returns `sum`. */
export function addWorth(sum: Worth, weight: number, worth: Worth): Worth {
  sum.net += weight * worth.net;
  sum.staked += weight * worth.staked;
  sum.squared += weight * worth.squared;
  return sum;
}

/** Gives the worth of one bet, from the chance of each outcome. */
export function worthOfOutcomes(
  rules: Rules,
  chances: readonly (readonly [HandResult, number])[],
): Worth {
  const sum = noWorth();
  for (const [outcome, chance] of chances) {
    const net = payoutOf(rules, outcome, 1) - 1;
    addWorth(sum, chance, { net, staked: 1, squared: net * net });
  }
  return sum;
}

/** The first of those that score highest. */
export function bestOf<Choice>(
  choices: readonly Choice[],
  score: (choice: Choice) => number,
): Choice {
  const scores = choices.map(score);
  return choices[scores.indexOf(Math.max(...scores))] as Choice;
}
