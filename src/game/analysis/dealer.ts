import { type Card, dealerDraws, isBlackjack, type Rules, totalOf } from '../engine';
import { ProductSums } from './product-sums';
import { countsOf, keyWith, POINT_CARDS, type Unseen } from './unseen';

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
  /** The kind of hole card that makes a blackjack, or -1. */
  private readonly blackjackKind: number;
  private readonly endings: ProductSums;
  private readonly values = new Int32Array(1 + POINT_CARDS.length);
  /** Many hands leave the same cards unseen, so their chances are cached. This maps `Unseen.key` to an offset in `known`. */
  private readonly starts = new Map<number, number>();
  private readonly known: number[] = [];
  private readonly chances = new Float64Array(DEALER_ENDINGS.length);

  constructor(rules: Rules, upCard: Card) {
    this.blackjackKind = POINT_CARDS.findIndex((card) => isBlackjack([upCard, card]));
    const terms = finalHandsOf(rules, upCard).map(({ cards, orders }) => ({
      sum: Math.min(totalOf(cards).total - LOWEST_TOTAL, DEALER_ENDINGS.length - 1),
      weight: orders,
      powers: [cards.length - 1, ...countsOf(cards.slice(1))],
    }));
    this.endings = new ProductSums(DEALER_ENDINGS.length, terms, (variable, count, drawn) =>
      variable === ANY_CARD ? 1 / (count - drawn) : count - drawn,
    );
  }

  /** With `drawnKind`, it is the chance after one more card of that kind has gone. */
  blackjackChance(unseen: Unseen, drawnKind?: number): number {
    const kind = this.blackjackKind;
    if (kind < 0) return 0;
    if (drawnKind === undefined) return unseen.chanceOf(kind);
    return (unseen.countAt(kind) - Number(kind === drawnKind)) / (unseen.size - 1);
  }

  /** The chance of each of `DEALER_ENDINGS`. The next call overwrites them. */
  endingChances(unseen: Unseen): Float64Array {
    const { chances, known } = this;
    const start = this.starts.get(unseen.key) ?? this.addKnown(unseen);
    for (let ending = 0; ending < chances.length; ending++)
      chances[ending] = known[start + ending] as number;
    return chances;
  }

  private addKnown(unseen: Unseen): number {
    const { values, known } = this;
    values[ANY_CARD] = unseen.size;
    for (let kind = 0; kind < POINT_CARDS.length; kind++) values[1 + kind] = unseen.countAt(kind);
    const start = known.length;
    this.starts.set(unseen.key, start);
    for (const chance of this.endings.at(values)) known.push(chance);
    return start;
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
