import { Dealer } from '../../src/game/analysis/dealer';
import { freeChipNetOf } from '../../src/game/analysis/free-chip-cost';
import { Hands } from '../../src/game/analysis/hands';
import { Holdings } from '../../src/game/analysis/holdings';
import { splitWorth } from '../../src/game/analysis/split';
import { chartActionIn } from '../../src/game/analysis/strategy';
import { Unseen } from '../../src/game/analysis/unseen';
import { DECK, rankOf } from '../../src/game/engine/card';
import { freeChipsIn } from '../../src/game/engine/free-chips';
import { sixDeck } from '../../src/game/engine/games';
import { totalOf } from '../../src/game/engine/hand';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';

const NEEDS_A_CARD = new Error('the shoe needs another card');

function player(cards, offered) {
  if (offered.includes('decline')) return 'decline';
  if (offered.includes('split')) return 'split';
  if (offered.includes('double')) return 'double';
  return totalOf(cards).total < 13 && offered.includes('hit') ? 'hit' : 'stand';
}

/** Plays every order of a small shoe on the engine. */
function bruteForce(rules, dealt, rest, chip) {
  try {
    let position = 0;
    const shoe = () => {
      if (position === dealt.length) throw NEEDS_A_CARD;
      return dealt[position++];
    };
    const round = new Round(rules, shoe);
    round.bet(1, 2, chip && 'grant');
    round.deal();
    const chart = (cards, _, offered) => {
      const maySplit = !chip || chip.othersResplit || round.turn.hand === 0;
      return player(cards, maySplit ? offered : offered.filter((action) => action !== 'split'));
    };
    while (round.turn) round.act(chartActionIn(chart, round));
    const returned = freeChipsIn(round.events)[0]?.isReturned ? chip.cost : 0;
    const { staked, paid } = wagerTotalsOf(round.events);
    return { net: (paid - staked) / 2 + returned, staked: staked / 2 };
  } catch (error) {
    if (error !== NEEDS_A_CARD) throw error;
  }
  const size = Object.values(rest).reduce((sum, count) => sum + count);
  const sum = { net: 0, staked: 0 };
  for (const [card, count] of Object.entries(rest)) {
    if (count === 0) continue;
    const next = bruteForce(rules, [...dealt, card], { ...rest, [card]: count - 1 }, chip);
    sum.net += (next.net * count) / size;
    sum.staked += (next.staked * count) / size;
  }
  return sum;
}

function unseenOf(decks, rest) {
  const others = Array.from({ length: decks }, () => DECK).flat();
  for (const [card, count] of Object.entries(rest)) {
    for (let i = 0; i < count; i++) {
      const place = others.findIndex((other) => rankOf(other) === rankOf(card));
      others.splice(place, 1);
    }
  }
  return Unseen.fullShoe(decks).without(others);
}

const cases = [
  ['eights, three hands', '8S', '9H', { '8S': 5, TS: 9, '3S': 4 }, { maxHands: 3 }],
  ['eights, four hands', '8S', '7H', { '8S': 6, TS: 9, '3S': 3 }, { maxHands: 4 }],
  ['the last eight', '8S', '7H', { '8S': 1, TS: 12, '9S': 5 }, { maxHands: 4 }],
  ['kings by rank', 'KS', '9H', { KS: 5, QS: 6, '7S': 6 }, { maxHands: 4 }],
  ['aces again', 'AS', 'TH', { AS: 5, TS: 8, '7S': 5 }, { maxHands: 4, splitAces: 'resplit' }],
  ['under a peek', '9S', 'AH', { '9S': 6, TS: 6, '8S': 6 }, { maxHands: 4, holeCard: 'peek' }],
];

it.each(cases)('values a split as the engine plays it: %s', (_, card, upCard, rest, changes) => {
  const rules = { ...sixDeck, ...changes };
  const unseen = unseenOf(rules.decks, { ...rest, [card]: rest[card] + 2 });
  const hands = new Hands(
    new Holdings(rules),
    new Dealer(rules, upCard),
    unseen,
    ({ cards }, offered) => player(cards, offered),
  );
  const peeked = hands.peekChance(unseen.without([card, card]));

  const worth = splitWorth(hands, card, rest[card]);

  const played = bruteForce(rules, [card, upCard, card], rest);
  expect(worth.net - peeked).toBeCloseTo(played.net, 10);
  expect(worth.staked + peeked).toBeCloseTo(played.staked, 10);
});

describe.each([true, false])(
  'with a free chip, and cash hands that resplit: %s',
  (othersResplit) => {
    it.each(cases)(
      'values a split as the engine plays it: %s',
      (_, card, upCard, rest, changes) => {
        const rules = { ...sixDeck, ...changes };
        const chip = { cost: 0.37, othersResplit };
        const unseen = unseenOf(rules.decks, { ...rest, [card]: rest[card] + 2 });
        const same = [
          new Holdings(rules),
          new Dealer(rules, upCard),
          unseen,
          ({ cards }, offered) => player(cards, offered),
        ];
        const cash = new Hands(...same);
        const hands = new Hands(...same, { netOf: freeChipNetOf(rules, chip.cost), cash });

        expect(splitWorth(hands, card, rest[card], othersResplit).net).toBeCloseTo(
          bruteForce(rules, [card, upCard, card], rest, chip).net,
          10,
        );
      },
    );
  },
);
