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

/** Adds one bet that ends with this net result. Changes and returns `sum`. */
export function addNet(sum: Worth, chance: number, net: number): Worth {
  sum.net += chance * net;
  sum.staked += chance;
  sum.squared += chance * net * net;
  return sum;
}

/** The net result of one bet. */
export type NetOf = (outcome: HandResult) => number;

export const cashNetOf =
  (rules: Rules): NetOf =>
  (outcome) =>
    payoutOf(rules, outcome, 1) - 1;

/** Gives the worth of one bet, from the chance of each outcome. */
export function worthOfOutcomes(
  netOf: NetOf,
  chances: readonly (readonly [HandResult, number])[],
): Worth {
  const sum = noWorth();
  for (const [outcome, chance] of chances) addNet(sum, chance, netOf(outcome));
  return sum;
}

/** The first of those that score highest. */
export function bestOf<Choice>(
  choices: readonly Choice[],
  score: (choice: Choice) => number,
): Choice {
  let best = choices[0] as Choice;
  let highest = -Infinity;
  for (const choice of choices) {
    const scored = score(choice);
    if (scored <= highest) continue;
    best = choice;
    highest = scored;
  }
  return best;
}
