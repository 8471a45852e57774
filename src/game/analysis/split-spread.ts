import { type Card, DECK, rankOf, type Rules, type Shoe, smallestBetStep } from '../engine';
import type { Deal } from './deals';
import { type Chart, handTotalsIn, playByChart } from './strategy';

/** Enough for a standard error near 0.0004 in the standard deviation of the whole game. */
const SPLIT_ROUNDS = 20_000;

/**
 * What these deals add to the mean square of a round's result. The hands of a split face one
 * dealer and draw from one shoe, which is too much to enumerate, so they are played instead.
 */
export function simulatedSquares(rules: Rules, chart: Chart, deals: readonly Deal[]): number {
  const allChances = deals.reduce((sum, { chance }) => sum + chance, 0);
  const bet = smallestBetStep(rules);
  const fullShoe = Array.from({ length: rules.decks }, () => DECK).flat();
  const random = seededFractions();
  let sum = 0;
  for (const { cards, upCard, chance } of deals) {
    const top = [cards[0], upCard, cards[1]];
    const rest = [...fullShoe];
    for (const card of top)
      rest.splice(
        rest.findIndex((each) => rankOf(each) === rankOf(card)),
        1,
      );
    const rounds = Math.ceil((SPLIT_ROUNDS * chance) / allChances);
    for (let played = 0; played < rounds; played++) {
      const { staked, paid } = handTotalsIn(
        playByChart(rules, chart, toppedShoe(top, rest, random), bet),
      );
      sum += (chance / rounds) * ((paid - staked) / bet) ** 2;
    }
  }
  return sum;
}

/** Deals `top`, then from `rest`, which it shuffles in place as it goes. */
function toppedShoe(top: readonly Card[], rest: Card[], random: () => number): Shoe {
  let dealt = 0;
  return () => {
    const next = dealt++ - top.length;
    if (next < 0) return top[dealt - 1] as Card;
    const place = next + Math.floor(random() * (rest.length - next));
    const card = rest[place] as Card;
    rest[place] = rest[next] as Card;
    return (rest[next] = card);
  };
}

/** A counter through MurmurHash3's mixer: good for an estimate, never for dealing to a player. */
function seededFractions(): () => number {
  let counter = 0;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
