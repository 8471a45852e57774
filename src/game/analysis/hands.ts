import { type Action, type Card, costOf, type Rules } from '../engine';
import type { Dealer } from './dealer';
import { actionsShortOfSplit, type Holding, type Holdings } from './holdings';
import { POINT_CARDS, type Unseen } from './unseen';
import { addNet, addWorth, bestOf, noWorth, type Worth, worthOfOutcomes } from './worth';

export type Chooser = (holding: Holding, offered: readonly Action[]) => Action;

/** What has been worked out for one holding. */
interface Memo {
  unseen: Unseen;
  stand: Worth | undefined;
  hit: Worth | undefined;
  double: Worth | undefined;
  played: Worth | undefined;
}

/**
 * What hands are worth against one up card, short of splitting them.
 *
 * A hole card is as likely to be any card whether it is drawn first or last, so it is drawn last
 * here. Rounds that a peek would have ended then add nothing to any worth: the caller counts them.
 */
export class Hands {
  readonly rules: Rules;
  private readonly known = new Map<Holding, Memo>();

  /** Without a `chooser`, each hand takes the action that is worth most. */
  constructor(
    readonly holdings: Holdings,
    readonly dealer: Dealer,
    /** Before the hand's own cards are taken out. */
    readonly unseen: Unseen,
    private readonly chooser?: Chooser,
    /** Given when these hands are staked with a free chip: the same hands, staked with cash. */
    readonly cash?: Hands,
  ) {
    this.rules = holdings.rules;
  }

  readonly choose: Chooser = (holding, offered) =>
    this.chooser?.(holding, offered) ??
    bestOf(offered, (action) => this.worth(holding, action).net);

  /** The same decisions, with these cards gone from the shoe. */
  without(cards: readonly Card[]): Hands {
    const { holdings, dealer, unseen, choose, cash } = this;
    return new Hands(holdings, dealer, unseen.without(cards), choose, cash?.without(cards));
  }

  /** The first two cards of a split hand, played to the end. */
  playedAfterSplit(cards: readonly Card[]): Worth {
    return this.decide(this.holdings.of(cards), actionsShortOfSplit(this.rules, cards, 2));
  }

  worth(holding: Holding, action: Action): Worth {
    const memo = this.memoOf(holding);
    if (action === 'stand') return (memo.stand ??= this.stood(holding, memo.unseen));
    if (action === 'hit') return (memo.hit ??= this.drawn(holding, memo.unseen, action));
    if (action === 'double') return (memo.double ??= this.drawn(holding, memo.unseen, action));
    return worthOfOutcomes(this.holdings.netOf, [['surrender', 1 - this.peekChance(memo.unseen)]]);
  }

  /** The chance that a peek ends the round. */
  peekChance(unseen: Unseen): number {
    return this.rules.holeCard === 'peek' ? this.dealer.blackjackChance(unseen) : 0;
  }

  private memoOf(holding: Holding): Memo {
    let memo = this.known.get(holding);
    if (!memo) {
      const unseen = this.unseen.withoutCounts(holding.counts, holding.cards.length);
      memo = { unseen, stand: undefined, hit: undefined, double: undefined, played: undefined };
      this.known.set(holding, memo);
    }
    return memo;
  }

  /** Past two cards, neither their order nor a split changes the options. */
  private played(holding: Holding): Worth {
    return (this.memoOf(holding).played ??= this.decide(holding, holding.actions));
  }

  private decide(holding: Holding, offered: readonly Action[]): Worth {
    return this.worth(holding, offered.length > 1 ? this.choose(holding, offered) : 'stand');
  }

  private drawn({ cards, next }: Holding, unseen: Unseen, action: 'hit' | 'double'): Worth {
    const sum = noWorth();
    for (let kind = 0; kind < next.length; kind++) {
      const chance = unseen.chanceOf(kind);
      const holding = next[kind] as Holding;
      if (chance > 0)
        addWorth(
          sum,
          chance,
          action === 'hit' ? this.played(holding) : this.worth(holding, 'stand'),
        );
    }
    addNet(sum, this.drawChanceFrom(next.length, unseen), this.holdings.bustNet);
    if (action === 'hit') return sum;
    const stake = 1 + costOf(action, 1);
    if (this.cash) {
      // Of the doubled stake, all but the chip is cash.
      const inCash = this.cash.worth(this.cash.holdings.of(cards), 'double');
      return addWorth(sum, (stake - 1) / stake, inCash);
    }
    return { net: sum.net * stake, staked: sum.staked * stake, squared: sum.squared * stake ** 2 };
  }

  /** The chance that the next card is of this kind or a higher one, and that no peek ends the round. */
  private drawChanceFrom(lowest: number, unseen: Unseen): number {
    const mayPeek = this.peekChance(unseen) > 0;
    let chance = 0;
    for (let kind = lowest; kind < POINT_CARDS.length; kind++) {
      const peek = mayPeek ? this.peekChance(unseen.without([POINT_CARDS[kind] as Card])) : 0;
      chance += unseen.chanceOf(kind) * (1 - peek);
    }
    return chance;
  }

  private stood({ nets, netAgainstBlackjack }: Holding, unseen: Unseen): Worth {
    const chances = this.dealer.endingChances(unseen);
    const sum = noWorth();
    for (let ending = 0; ending < nets.length; ending++)
      addNet(sum, chances[ending] as number, nets[ending] as number);
    const lateBlackjack = this.dealer.blackjackChance(unseen) - this.peekChance(unseen);
    return addNet(sum, lateBlackjack, netAgainstBlackjack);
  }
}
