import { type Card, dealerDraws, isBlackjack, type Rules, totalOf } from '../engine';
import { ProductSums } from './product-sums';
import { countsOf, indexOf, keyWith, POINT_CARDS, type Unseen } from './unseen';

/** One hand for each way in which the dealer can end without a blackjack: 17 to 21, and bust. */
export const DEALER_ENDINGS: readonly (readonly Card[])[] = (
  ['2S', '3S', '4S', '5S', '6S', '7S'] as const
).map((last) => ['TS', '5H', last]);

const LOWEST_TOTAL = 17;

/** The first variable of each product stands for any card, and the others for `POINT_CARDS`. */
const ANY_CARD = 0;

/** A set of cards that the dealer can hold, and the number of orders that lead to it. */
interface DealerHand {
  cards: Card[];
  orders: number;
}

/**
 * How the dealer's hand ends under one up card. Every order of the same cards is equally likely, so
 * an ending's chance is one product: the ways to draw each kind, over the ways to draw any cards.
 */
export class Dealer {
  private readonly blackjackKinds: number[];
  private readonly endings: ProductSums;
  private readonly values = new Int32Array(1 + POINT_CARDS.length);

  constructor(rules: Rules, upCard: Card) {
    this.blackjackKinds = POINT_CARDS.filter((card) => isBlackjack([upCard, card])).map(indexOf);
    const terms = finalHandsOf(rules, upCard).map(({ cards, orders }) => ({
      sum: Math.min(totalOf(cards).total - LOWEST_TOTAL, DEALER_ENDINGS.length - 1),
      weight: orders,
      powers: [cards.length - 1, ...countsOf(cards.slice(1))],
    }));
    this.endings = new ProductSums(DEALER_ENDINGS.length, terms, (variable, count, drawn) =>
      variable === ANY_CARD ? 1 / (count - drawn) : count - drawn,
    );
  }

  blackjackChance(unseen: Unseen): number {
    let count = 0;
    for (const kind of this.blackjackKinds) count += unseen.counts[kind] as number;
    return count / unseen.size;
  }

  /** The chance of each of `DEALER_ENDINGS`. The next call overwrites them. */
  endingChances({ size, counts }: Unseen): Float64Array {
    const { values } = this;
    values[ANY_CARD] = size;
    for (let kind = 0; kind < counts.length; kind++) values[1 + kind] = counts[kind] as number;
    return this.endings.at(values);
  }
}

function finalHandsOf(rules: Rules, upCard: Card): DealerHand[] {
  const final: DealerHand[] = [];
  const hands = new Map<number, DealerHand>([[0, { cards: [upCard], orders: 1 }]]);
  // A map is walked in the order of entry, so all ways into a hand are added before its turn.
  hands.forEach((hand, key) => {
    const { cards, orders } = hand;
    if (!dealerDraws(rules, cards)) {
      if (!isBlackjack(cards)) final.push(hand);
      return;
    }
    for (const card of POINT_CARDS) {
      const next = hands.get(keyWith(key, card));
      if (next) next.orders += orders;
      else hands.set(keyWith(key, card), { cards: [...cards, card], orders });
    }
  });
  return final;
}
