import fc from 'fast-check';
import { findBestPairs } from '../../src/game/analysis/best-pairs';
import { findBestDeal } from '../../src/game/analysis/max-payout';
import { DECK, pointsOf } from '../../src/game/engine/card';
import { SIDE_BETS_DEMO, singleDeck, sixDeck, spadeBonus } from '../../src/game/engine/games';
import { isBlackjack, isBust, totalOf } from '../../src/game/engine/hand';
import { dealerDraws, handActions } from '../../src/game/engine/options';
import { payoutOf, smallestBetStep } from '../../src/game/engine/paytable';
import { Round } from '../../src/game/engine/round';
import { stackedOn } from '../../src/game/engine/stacked-shoe';
import { blackjackOutcome } from '../../src/game/engine/settlement';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { anyPlay, anyRules, placeBets } from '../support/play';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const betsFor = (rules, { seats, bet, sideBet }) =>
  Array.from({ length: seats }, (_, index) => ({
    seat: index + 1,
    amount: bet,
    sideBets: (rules.sideBets ?? []).map(({ kind }) => ({ kind, amount: sideBet })),
  }));

const openingOf = ({ hands, upCard }) => [
  ...hands.map(([a]) => a),
  upCard,
  ...hands.map(([, b]) => b),
];

/** Plays the deal on the engine. Each later card is the luckiest that the shoe still holds. */
function playLuckily(rules, bets, deal) {
  const left = DECK.flatMap((card) => Array(rules.decks).fill(card));
  function take(...wishes) {
    const index = wishes.map((fits) => left.findIndex(fits)).find((found) => found >= 0);
    if (index === undefined) throw new Error('the shoe does not hold that card');
    return left.splice(index, 1)[0];
  }
  const next = openingOf(deal).map((card) => take((each) => each === card));
  const dealer = [deal.upCard];
  while (dealerDraws(rules, dealer)) {
    const leadsTo = (holds) => (card) => holds([...dealer, card]);
    const goesOn = leadsTo((cards) => dealerDraws(rules, cards));
    const isStiff = leadsTo((cards) => !totalOf(cards).soft && totalOf(cards).total >= 12);
    dealer.push(
      deal.hasBlackjack
        ? take(leadsTo(isBlackjack))
        : take(leadsTo(isBust), (card) => goesOn(card) && isStiff(card), goesOn),
    );
  }
  dealer.shift();
  if (rules.holeCard === 'peek') next.push(dealer.shift());

  const round = new Round(rules, () => next.shift() ?? dealer.shift());
  placeBets(round, betsFor(rules, bets));
  round.deal();
  while (round.turn) {
    const { hands } = round.felt.seats[round.turn.seat - 1];
    const { cards } = hands[round.turn.hand];
    const blackjackPays = deal.hasBlackjack
      ? rules.insurance
        ? 2.5
        : 1
      : payoutOf(rules, blackjackOutcome(rules, cards), 1);
    const wishes = [
      blackjackPays < 2 && 'even_money',
      'insure',
      'decline',
      'split',
      'double',
      'stand',
    ];
    const action = wishes.find((wish) =>
      round.turn.options.some((option) => option.action === wish),
    );
    const offers = (wish) => (card) =>
      handActions(rules, [cards[0], card], hands.length + 1).includes(wish);
    const ends = (card) => !offers('split')(card);
    if (action === 'split')
      next.push(take(offers('split'), offers('double'), ends), take(offers('double'), ends));
    if (action === 'double')
      next.push(
        take(
          (card) => pointsOf(card) > 1 && !isBust([...cards, card]),
          (card) => !isBust([...cards, card]),
        ),
      );
    round.act(action);
  }
  return wagerTotalsOf(round.events).paid;
}

it('finds the same best pairs as a search of every choice', () => {
  const ITEMS = 6;
  const supplies = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: ITEMS, maxLength: ITEMS });
  const worths = fc.array(fc.nat(9), { minLength: ITEMS ** 2, maxLength: ITEMS ** 2 });
  const property = fc.property(supplies, worths, fc.nat(4), (supply, table, most) => {
    const worth = (a, b) => table[Math.min(a, b) * ITEMS + Math.max(a, b)];
    const count = Math.min(most, Math.floor(sum(supply) / 2));
    function search(left, wanted, from) {
      let best = wanted === 0 ? 0 : -Infinity;
      for (let index = from; wanted > 0 && index < ITEMS ** 2; index++) {
        const [a, b] = [Math.floor(index / ITEMS), index % ITEMS];
        const rest = left.map((copies, item) => copies - (item === a) - (item === b));
        if (a <= b && Math.min(...rest) >= 0)
          best = Math.max(best, worth(a, b) + search(rest, wanted - 1, index));
      }
      return best;
    }
    const pairs = findBestPairs(supply, count, worth);
    expect(
      supply.every((copies, item) => pairs.flat().filter((each) => each === item).length <= copies),
    ).toBe(true);
    expect([pairs.length, sum(pairs.map((pair) => worth(...pair)))]).toEqual([
      count,
      search(supply, count, 0),
    ]);
  });
  fc.assert(property, { seed: 21, numRuns: 150 });
});

describe('the most that a round can pay', () => {
  const flushes = [
    {
      kind: 'poker',
      pays: { suitedTrips: 1, straightFlush: 1, trips: 1, straight: 1, flush: 1000 },
    },
  ];

  it.each([
    ['a split and two doubles on each seat', sixDeck, 7, 7 * 800],
    ['no double after a split', singleDeck, 5, 5 * 400],
    ['only six jacks of spades', spadeBonus, 7, 6 * 1100 + 800],
    ['suited trips on only two seats', SIDE_BETS_DEMO.rules, 7, 7 * 800 + 2 * 1270 + 5 * 570],
    ['four hands', { ...sixDeck, maxHands: 4 }, 7, 7 * 1600],
    ['only four aces', { ...singleDeck, blackjackPays: '100:1' }, 5, 4 * 10_100 + 400],
    ['a flush that can be doubled', { ...singleDeck, sideBets: flushes }, 1, 400 + 10_010],
  ])('is reached with %s', (_, rules, seats, expected) => {
    const bets = { seats, bet: 100, sideBet: 10 };
    const deal = findBestDeal(rules, bets);
    expect([deal.payout, playLuckily(rules, bets, deal)]).toEqual([expected, expected]);
  });

  it('is reached in any game of eight decks, on up to three seats', () => {
    const property = fc.property(
      anyRules,
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: 1, max: 99 }),
      (any, seats, sideBet) => {
        const rules = { ...any, decks: 8 };
        const bets = { seats, bet: smallestBetStep(rules), sideBet };
        const deal = findBestDeal(rules, bets);
        expect(playLuckily(rules, bets, deal)).toBe(deal.payout);
      },
    );
    fc.assert(property, { seed: 21, numRuns: 100 });
  });

  it('is never passed, by a round that ends or is voided, even near the best deal', () => {
    const property = fc.property(anyPlay, ({ rules, serverSeed, picks, bets: placed }) => {
      const bets = { seats: placed.length, bet: placed[0].amount, sideBet: picks[0] + 1 };
      const deal = findBestDeal(rules, bets);
      const opening = openingOf(deal);
      for (let run = 0; run < 40; run++) {
        const shoe = shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [`${run}`] }, rules.decks);
        const round = new Round(rules, stackedOn(shoe, opening.slice(0, (run % 4) * 5)));
        placeBets(round, betsFor(rules, bets));
        round.deal();
        for (let step = 0; round.turn; step++) {
          const actions = round.turn.options.map(({ action }) => action);
          const bold =
            run % 3 > 0 && ['split', 'double', 'insure'].find((each) => actions.includes(each));
          if (run % 7 === 0 && step === picks[1] % 8) round.void();
          else round.act(bold || actions[picks[(run + step) % picks.length] % actions.length]);
        }
        expect(wagerTotalsOf(round.events).paid).toBeLessThanOrEqual(deal.payout);
      }
    });
    fc.assert(property, { seed: 21, numRuns: 100 });
  });
});
