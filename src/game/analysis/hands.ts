import { type Action, type Card, costOf, HAND_RESULTS, type Rules } from '../engine';
import type { Dealer } from './dealer';
import { actionsShortOfSplit, type Holding, type Holdings } from './holdings';
import { keyOf, POINT_CARDS, type Unseen } from './unseen';
import {
  addNet,
  addWorth,
  bestOf,
  cashNetOf,
  type NetOf,
  noWorth,
  type Worth,
  worthOfOutcomes,
} from './worth';

export type Chooser = (holding: Holding, offered: readonly Action[]) => Action;

/** A bet that is a free chip. */
export interface FreeChipBet<Cash> {
  netOf: NetOf;
  /** The same analysis for a cash bet. Doubles and later split hands are cash. */
  cash: Cash;
}

const BUST = HAND_RESULTS.indexOf('bust');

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
  readonly netOf: NetOf;
  readonly cash: Hands | undefined;
  /** The net result of each of `HAND_RESULTS`. */
  private readonly nets: Float64Array;
  /** By the holding's index. */
  private readonly known: (Memo | undefined)[];
  private readonly splits = new Map<number, readonly Worth[]>();

  /** Without a `chooser`, each hand takes the action that is worth most. */
  constructor(
    readonly holdings: Holdings,
    readonly dealer: Dealer,
    /** Before the hand's own cards are taken out. */
    readonly unseen: Unseen,
    private readonly chooser?: Chooser,
    chip?: FreeChipBet<Hands>,
  ) {
    this.rules = holdings.rules;
    this.netOf = chip?.netOf ?? cashNetOf(this.rules);
    this.cash = chip?.cash;
    this.nets = Float64Array.from(HAND_RESULTS, this.netOf);
    this.known = new Array<undefined>(holdings.size);
  }

  readonly choose: Chooser = (holding, offered) =>
    this.chooser?.(holding, offered) ??
    bestOf(offered, (action) => this.worth(holding, action).net);

  /**
   * A split hand of `card`, played to the end, for each of `POINT_CARDS` as its second card.
   * The other hands hold `others` more of `card`.
   */
  playedAfterSplit(card: Card, others: number): readonly Worth[] {
    const gone = Array<Card>(others).fill(card);
    let worths = this.splits.get(keyOf(gone));
    if (!worths) {
      const hands = this.without(gone);
      const unseen = hands.unseen.without([card]);
      worths = POINT_CARDS.map((second) => {
        if (unseen.countOf(second) <= 0) return noWorth();
        const cards = [card, second];
        return hands.decide(this.holdings.of(cards), actionsShortOfSplit(this.rules, cards, 2));
      });
      this.splits.set(keyOf(gone), worths);
    }
    return worths;
  }

  worth(holding: Holding, action: Action): Worth {
    const memo = this.memoOf(holding);
    if (action === 'stand') return (memo.stand ??= this.stood(holding, memo.unseen));
    if (action === 'hit') return (memo.hit ??= this.drawn(holding, memo.unseen, action));
    if (action === 'double') return (memo.double ??= this.drawn(holding, memo.unseen, action));
    return worthOfOutcomes(this.netOf, [['surrender', 1 - this.peekChance(memo.unseen)]]);
  }

  /** The chance that a peek ends the round. */
  peekChance(unseen: Unseen, drawnKind?: number): number {
    return this.rules.holeCard === 'peek' ? this.dealer.blackjackChance(unseen, drawnKind) : 0;
  }

  /** The same decisions, with these cards gone from the shoe. */
  private without(cards: readonly Card[]): Hands {
    const { holdings, dealer, unseen, choose, netOf, cash } = this;
    const chip = cash && { netOf, cash: cash.without(cards) };
    return new Hands(holdings, dealer, unseen.without(cards), choose, chip);
  }

  private memoOf(holding: Holding): Memo {
    let memo = this.known[holding.index];
    if (!memo) {
      const unseen = this.unseen.withoutSet(holding.set);
      memo = { unseen, stand: undefined, hit: undefined, double: undefined, played: undefined };
      this.known[holding.index] = memo;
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

  private drawn(holding: Holding, unseen: Unseen, action: 'hit' | 'double'): Worth {
    const { next } = holding;
    const sum = noWorth();
    for (let kind = 0; kind < next.length; kind++) {
      const chance = unseen.chanceOf(kind);
      const after = next[kind] as Holding;
      if (chance > 0)
        addWorth(sum, chance, action === 'hit' ? this.played(after) : this.worth(after, 'stand'));
    }
    addNet(sum, this.drawChanceFrom(next.length, unseen), this.nets[BUST] as number);
    if (action === 'hit') return sum;
    const stake = 1 + costOf(action, 1);
    if (this.cash) {
      // Of the doubled stake, all but the chip is cash.
      return addWorth(sum, (stake - 1) / stake, this.cash.worth(holding, 'double'));
    }
    return { net: sum.net * stake, staked: sum.staked * stake, squared: sum.squared * stake ** 2 };
  }

  /** The chance that the next card is of this kind or a higher one, and that no peek ends the round. */
  private drawChanceFrom(lowest: number, unseen: Unseen): number {
    let chance = 0;
    for (let kind = lowest; kind < POINT_CARDS.length; kind++)
      chance += unseen.chanceOf(kind) * (1 - this.peekChance(unseen, kind));
    return chance;
  }

  private stood({ outcomes, outcomeAgainstBlackjack }: Holding, unseen: Unseen): Worth {
    const { nets } = this;
    const chances = this.dealer.endingChances(unseen);
    const sum = noWorth();
    for (let ending = 0; ending < outcomes.length; ending++)
      addNet(sum, chances[ending] as number, nets[outcomes[ending] as number] as number);
    const lateBlackjack = this.dealer.blackjackChance(unseen) - this.peekChance(unseen);
    return addNet(sum, lateBlackjack, nets[outcomeAgainstBlackjack] as number);
  }
}
