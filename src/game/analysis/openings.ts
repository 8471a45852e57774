import {
  type Action,
  blackjackOutcome,
  type Card,
  handActions,
  insuranceActions,
  isAce,
  isBlackjack,
  pointsOf,
  rankOf,
  type Rules,
} from '../engine';
import { Dealer } from './dealer';
import { dealsAgainst } from './deals';
import { type Chooser, type FreeChipBet, Hands } from './hands';
import { Holdings } from './holdings';
import { splitWorth } from './split';
import type { Chart } from './strategy';
import { copiesOfRank, POINT_CARDS, Unseen } from './unseen';
import { addWorth, bestOf, type Worth, worthOfOutcomes } from './worth';

export type Opening = readonly [Card, Card];

/** What a whole round is worth from its first two cards, against up cards of one value. */
export class Openings {
  readonly hands: Hands;
  private readonly rules: Rules;
  private readonly cash: Openings | undefined;
  private readonly splits = new Map<string, Worth>();

  /** Without a `chart`, the player takes the action that is worth most. */
  constructor(
    holdings: Holdings,
    readonly upCard: Card,
    private readonly chart?: Chart,
    chip?: FreeChipBet<Openings>,
  ) {
    const rules = (this.rules = holdings.rules);
    const unseen = Unseen.fullShoe(rules.decks).without([upCard]);
    const chooser: Chooser | undefined =
      chart && (({ cards }, offered) => chart(cards, upCard, offered));
    const cash = (this.cash = chip?.cash);
    const dealer = cash?.hands.dealer ?? new Dealer(rules, upCard);
    this.hands = new Hands(
      holdings,
      dealer,
      unseen,
      chooser,
      chip && { ...chip, cash: chip.cash.hands },
    );
  }

  /** Insurance is left out: it needs a third of the unseen cards to be tens, and 16 of 49 is the most. */
  offered(cards: Opening): Action[] {
    if (!isBlackjack(cards)) return handActions(this.rules, cards, 1, this.cash !== undefined);
    const asked = isAce(this.upCard) ? insuranceActions(this.rules, cards) : [];
    return asked.includes('even_money') ? ['decline', 'even_money'] : ['decline'];
  }

  /** `upCard` is the very card, whose rank matters when tens split by rank. */
  choose(cards: Opening, upCard = this.upCard): Action {
    const offered = this.offered(cards);
    return (
      this.chart?.(cards, upCard, offered) ??
      bestOf(offered, (action) => this.worth(cards, action, upCard).net)
    );
  }

  worth(cards: Opening, action: Action, upCard = this.upCard): Worth {
    const { rules, hands } = this;
    const { netOf } = hands;
    if (action === 'even_money') return worthOfOutcomes(netOf, [['even_money', 1]]);
    const unseen = hands.unseen.without(cards);
    if (isBlackjack(cards)) {
      const tie = hands.dealer.blackjackChance(unseen);
      return worthOfOutcomes(netOf, [
        ['push', tie],
        [blackjackOutcome(rules, cards), 1 - tie],
      ]);
    }
    const played =
      action === 'split'
        ? this.split(cards[0], unseen, upCard)
        : hands.worth(hands.holdings.of(cards), action);
    return addWorth(worthOfOutcomes(netOf, [['lose', hands.peekChance(unseen)]]), 1, played);
  }

  /** What the deals with this up card add to the net result of a round. */
  net(): number {
    let net = 0;
    for (const { cards, upCard, chance } of dealsAgainst(pointsOf(this.upCard), this.rules.decks))
      net += chance * this.worth(cards, this.choose(cards, upCard), upCard).net;
    return net;
  }

  private split(card: Card, unseen: Unseen, upCard: Card): Worth {
    const ofRank = copiesOfRank(this.rules.decks) - 2 - Number(rankOf(card) === rankOf(upCard));
    const matches = this.rules.splitBy === 'rank' ? ofRank : unseen.countOf(card);
    const key = `${pointsOf(card)} ${matches}`;
    let worth = this.splits.get(key);
    if (!worth) {
      // A pair that is worth splitting with a free chip may not be worth splitting with cash.
      const othersResplit = !this.cash || this.cash.choose([card, card], upCard) === 'split';
      this.splits.set(key, (worth = splitWorth(this.hands, card, matches, othersResplit)));
    }
    return worth;
  }
}

/** They are made one at a time, so that a caller need not keep all of them in memory. */
export function* openingsByUpCard(rules: Rules, chart?: Chart): Generator<Openings> {
  const holdings = new Holdings(rules);
  for (const upCard of POINT_CARDS) yield new Openings(holdings, upCard, chart);
}
