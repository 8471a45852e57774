import {
  type Action,
  type Card,
  handActions,
  isBust,
  isCharlie,
  outcomeOf,
  type Rules,
} from '../engine';
import { DEALER_ENDINGS } from './dealer';
import { countsOf, keyOf, keyWith, POINT_CARDS } from './unseen';
import { cashNetOf, type NetOf } from './worth';

const DEALER_BLACKJACK: readonly Card[] = ['AS', 'KS'];

/** `Openings` values a blackjack, so every hand here is settled as one of a split's hands. */
const HAND_COUNT = 2;

/** The points that a player's hand holds, in any order, with all that the engine says of them. */
export interface Holding {
  cards: readonly Card[];
  counts: readonly number[];
  /** What may be done with these cards if they were not split, short of splitting them. */
  actions: readonly Action[];
  /** The net result of standing on one bet, against each of `DEALER_ENDINGS`. */
  nets: readonly number[];
  netAgainstBlackjack: number;
  /** The holding after each of `POINT_CARDS`. The list ends before the first card that busts the hand, and is empty for a Charlie. */
  next: Holding[];
}

/** All of a game's holdings. They are the same under every up card and in every shoe, so the engine is asked only once. */
export class Holdings {
  readonly bustNet: number;
  private readonly known = new Map<number, Holding>();

  constructor(
    readonly rules: Rules,
    readonly netOf: NetOf = cashNetOf(rules),
  ) {
    this.bustNet = netOf('bust');
    this.known.set(0, holdingOf(this, []));
    this.known.forEach((holding, key) => this.addNext(holding, key));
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
        this.known.set(nextKey, (next = holdingOf(this, cards)));
      }
      holding.next.push(next);
    }
  }
}

function holdingOf({ rules, netOf }: Holdings, cards: readonly Card[]): Holding {
  const hand = { cards, endedBy: null };
  const netAgainst = (dealer: readonly Card[]) => netOf(outcomeOf(rules, hand, HAND_COUNT, dealer));
  return {
    cards,
    counts: countsOf(cards),
    actions: actionsShortOfSplit(rules, cards, 1),
    nets: DEALER_ENDINGS.map(netAgainst),
    netAgainstBlackjack: netAgainst(DEALER_BLACKJACK),
    next: [],
  };
}

export const actionsShortOfSplit = (
  rules: Rules,
  cards: readonly Card[],
  handCount: number,
): Action[] => handActions(rules, cards, handCount).filter((action) => action !== 'split');
