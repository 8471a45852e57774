import { type Card, dealerDraws, isBlackjack, type Rules, totalOf } from '../engine';
import { ProductSums } from './product-sums';
import { keyOf, POINT_CARDS, type Unseen } from './unseen';

/** Stands for every total over 21. */
export const BUST = 22;

/** More than the dealer can ever draw. */
const MAX_DRAWS = 16;
const ANY_CARD = POINT_CARDS.length;

/** A set of cards on which the dealer stops, and the number of orders that lead to it. */
interface Ending {
  drawn: Card[];
  orders: number;
}

/**
 * How the dealer's hand ends under one up card. Every order of the same cards is equally likely, so
 * an ending's chance is one product: the ways to draw each kind, over the ways to draw any cards.
 */
export class Dealer {
  private readonly blackjackCards: Card[];
  private readonly known = new Map<number, number[]>();
  /** A row for each kind of card and a last one for any card; a column for each number drawn. */
  private readonly factors = new Float64Array((ANY_CARD + 1) * MAX_DRAWS);
  private readonly totals: ProductSums;

  constructor(rules: Rules, upCard: Card) {
    this.blackjackCards = POINT_CARDS.filter((card) => isBlackjack([upCard, card]));
    const terms = endingsOf(rules, upCard).map(({ drawn, orders }) => ({
      sum: Math.min(totalOf([upCard, ...drawn]).total, BUST),
      weight: orders,
      factors: factorsOf(drawn),
    }));
    this.totals = new ProductSums(BUST + 1, terms);
  }

  blackjackChance(unseen: Unseen): number {
    return this.blackjackCards.reduce((sum, card) => sum + unseen.countOf(card), 0) / unseen.size;
  }

  /** The chance of ending on each total, by index. A blackjack is in none of them. */
  totalChances(unseen: Unseen): readonly number[] {
    let chances = this.known.get(unseen.key);
    if (!chances) this.known.set(unseen.key, (chances = this.enumerate(unseen)));
    return chances;
  }

  private enumerate({ counts, size }: Unseen): number[] {
    for (let kind = 0; kind <= ANY_CARD; kind++) {
      const count = counts[kind] ?? size;
      for (let draws = 0, ways = 1; draws < MAX_DRAWS; ways *= count - draws++) {
        this.factors[kind * MAX_DRAWS + draws] = kind === ANY_CARD ? 1 / ways : ways;
      }
    }
    return this.totals.at(this.factors);
  }
}

function factorsOf(drawn: readonly Card[]): number[] {
  const kinds = POINT_CARDS.flatMap((kind, row) => {
    const draws = drawn.filter((card) => card === kind).length;
    return draws > 0 ? row * MAX_DRAWS + draws : [];
  });
  return [ANY_CARD * MAX_DRAWS + drawn.length, ...kinds];
}

function endingsOf(rules: Rules, upCard: Card): Ending[] {
  const endings: Ending[] = [];
  let drawing: Ending[] = [{ drawn: [], orders: 1 }];
  while (drawing.length > 0) {
    const next = new Map<number, Ending>();
    for (const { drawn: before, orders } of drawing) {
      for (const card of POINT_CARDS) {
        const drawn = [...before, card];
        const key = keyOf(drawn);
        next.set(key, { drawn, orders: orders + (next.get(key)?.orders ?? 0) });
      }
    }
    drawing = [];
    for (const hand of next.values()) {
      const cards = [upCard, ...hand.drawn];
      if (dealerDraws(rules, cards)) drawing.push(hand);
      else if (!isBlackjack(cards)) endings.push(hand);
    }
  }
  return endings;
}
