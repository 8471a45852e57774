import {
  type Action,
  type Card,
  HAND_RESULTS,
  handActions,
  isBust,
  isCharlie,
  outcomeOf,
  type Rules,
} from '../engine';
import { DEALER_ENDINGS } from './dealer';
import { type CardSet, cardSetOf, keyOf, keyWith, POINT_CARDS } from './unseen';

const DEALER_BLACKJACK: readonly Card[] = ['AS', 'KS'];

/** `Openings` values a blackjack, so every hand here is settled as one of a split's hands. */
const HAND_COUNT = 2;

/** The points that a player's hand holds, in any order, with all that the engine says of them. */
export interface Holding {
  /** Counts a game's holdings from 0. */
  index: number;
  cards: readonly Card[];
  set: CardSet;
  /** What may be done with these cards if they were not split, short of splitting them. */
  actions: readonly Action[];
  /** The outcome of standing against each of `DEALER_ENDINGS`, as a place in `HAND_RESULTS`. */
  outcomes: readonly number[];
  outcomeAgainstBlackjack: number;
  /** The holding after each of `POINT_CARDS`. The list ends before the first card that busts the hand, and is empty for a Charlie. */
  next: Holding[];
}

/** All of a game's holdings. They are the same under every up card, in every shoe and for every stake, so the engine is asked only once. */
export class Holdings {
  private readonly known = new Map<number, Holding>();

  constructor(readonly rules: Rules) {
    this.add(0, []);
    this.known.forEach((holding, key) => this.addNext(holding, key));
  }

  get size(): number {
    return this.known.size;
  }

  /** The cards must not be bust. */
  of(cards: readonly Card[]): Holding {
    return this.known.get(keyOf(cards)) as Holding;
  }

  private addNext(holding: Holding, key: number): void {
    if (isCharlie(this.rules, holding.cards)) return;
    for (const card of POINT_CARDS) {
      const nextKey = keyWith(key, card);
      let next = this.known.get(nextKey);
      if (!next) {
        const cards = [...holding.cards, card];
        if (isBust(cards)) return;
        next = this.add(nextKey, cards);
      }
      holding.next.push(next);
    }
  }

  private add(key: number, cards: readonly Card[]): Holding {
    const { rules } = this;
    const hand = { cards, endedBy: null };
    const outcomeAgainst = (dealer: readonly Card[]) =>
      HAND_RESULTS.indexOf(outcomeOf(rules, hand, HAND_COUNT, dealer));
    const holding = {
      index: this.size,
      cards,
      set: cardSetOf(cards),
      actions: actionsShortOfSplit(rules, cards, 1),
      outcomes: DEALER_ENDINGS.map(outcomeAgainst),
      outcomeAgainstBlackjack: outcomeAgainst(DEALER_BLACKJACK),
      next: [],
    };
    this.known.set(key, holding);
    return holding;
  }
}

export const actionsShortOfSplit = (
  rules: Rules,
  cards: readonly Card[],
  handCount: number,
): Action[] => handActions(rules, cards, handCount).filter((action) => action !== 'split');
