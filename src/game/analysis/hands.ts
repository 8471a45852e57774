import {
  type Action,
  type Card,
  costOf,
  handActions,
  isBust,
  type Rules,
  totalOf,
} from '../engine';
import { BUST, type Dealer } from './dealer';
import { keyOf, type Unseen } from './unseen';
import { addWorth, bestOf, noWorth, type Worth, worthOfOutcomes } from './worth';

export type Chooser = (cards: readonly Card[], offered: readonly Action[]) => Action;

/**
 * What hands are worth against one up card, short of splitting them.
 *
 * A hole card is as likely to be any card whether it is drawn first or last, so it is drawn last
 * here. Rounds that a peek would have ended then add nothing to any worth: the caller counts them.
 */
export class Hands {
  private readonly known = new Map<number, Partial<Record<Action | 'played', Worth>>>();

  /** Without a `chooser`, each hand takes the action that is worth most. */
  constructor(
    readonly rules: Rules,
    readonly dealer: Dealer,
    /** Before the hand's own cards are taken out. */
    readonly unseen: Unseen,
    private readonly chooser?: Chooser,
  ) {}

  readonly choose: Chooser = (cards, offered) =>
    this.chooser?.(cards, offered) ?? bestOf(offered, (action) => this.worth(cards, action).net);

  /** The same decisions, with these cards gone from the shoe. */
  without(cards: readonly Card[]): Hands {
    return new Hands(this.rules, this.dealer, this.unseen.without(cards), this.choose);
  }

  /** Played to its end, as one of a seat's `handCount` hands. */
  played(cards: readonly Card[], handCount = 1): Worth {
    if (cards.length === 2) return this.decide(cards, handCount);
    // Past two cards, neither their order nor a split changes the options.
    return (this.memoOf(cards).played ??= this.decide(cards, handCount));
  }

  worth(cards: readonly Card[], action: Action): Worth {
    return (this.memoOf(cards)[action] ??= this.enumerate(cards, action));
  }

  /** The chance that a peek ends the round. */
  peekChance(unseen: Unseen): number {
    return this.rules.holeCard === 'peek' ? this.dealer.blackjackChance(unseen) : 0;
  }

  private memoOf(cards: readonly Card[]) {
    const key = keyOf(cards);
    let memo = this.known.get(key);
    if (!memo) this.known.set(key, (memo = {}));
    return memo;
  }

  private decide(cards: readonly Card[], handCount: number): Worth {
    const offered = handActions(this.rules, cards, handCount).filter((each) => each !== 'split');
    return this.worth(cards, offered.length > 1 ? this.choose(cards, offered) : 'stand');
  }

  private enumerate(cards: readonly Card[], action: Action): Worth {
    const unseen = this.unseen.without(cards);
    if (action === 'stand') return this.stood(cards, unseen);
    if (action === 'surrender') {
      return worthOfOutcomes(this.rules, [['surrender', 1 - this.peekChance(unseen)]]);
    }
    const sum = noWorth();
    let bust = 0;
    unseen.forEachDraw((card, chance) => {
      const next = [...cards, card];
      if (isBust(next)) bust += chance * (1 - this.peekChance(unseen.without([card])));
      else addWorth(sum, chance, action === 'hit' ? this.played(next) : this.worth(next, 'stand'));
    });
    addWorth(sum, 1, worthOfOutcomes(this.rules, [['bust', bust]]));
    const stake = 1 + costOf(action, 1);
    return { net: sum.net * stake, staked: sum.staked * stake, squared: sum.squared * stake ** 2 };
  }

  private stood(cards: readonly Card[], unseen: Unseen): Worth {
    const { total } = totalOf(cards);
    const chances = this.dealer.totalChances(unseen);
    let win = chances[BUST] as number;
    let lose = this.dealer.blackjackChance(unseen) - this.peekChance(unseen);
    for (let lower = 0; lower < total; lower++) win += chances[lower] as number;
    for (let higher = total + 1; higher < BUST; higher++) lose += chances[higher] as number;
    return worthOfOutcomes(this.rules, [
      ['win', win],
      ['push', chances[total] as number],
      ['lose', lose],
    ]);
  }
}
