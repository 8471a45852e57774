import fc from 'fast-check';
import { BUILT_IN_GAMES, SIDE_BETS_DEMO, singleDeck, sixDeck } from '../../src/game/engine/games';
import { HAND_RESULTS } from '../../src/game/engine/paytable';
import { Round } from '../../src/game/engine/round';
import { shoeSuffices } from '../../src/game/engine/rules';
import { topOddsOf, USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { SCENARIO_NAMES, scenariosUnder } from '../../src/sandbox/scenarios';
import { lastOption } from '../support/client';
import { anyRules, placeBets, stackedShoe } from '../support/play';

const BET = 200;
const outcomes = (...wanted) => ({ hands: wanted.map((outcome) => ({ outcome })) });
const topPrize = (kind) => (rules) => ({
  sideBets: expect.arrayContaining([
    expect.objectContaining({
      kind,
      payout: 1 + topOddsOf(rules.sideBets.find((rule) => rule.kind === kind)),
    }),
  ]),
});

/** What each name promises of the scenario's seat. */
const PROMISED = {
  ...Object.fromEntries(HAND_RESULTS.map((outcome) => [outcome, () => outcomes(outcome)])),
  dealer_bust: () => ({ ...outcomes('win'), dealer: ['6D', 'KC', '9H'] }),
  dealer_blackjack: () => ({ ...outcomes('lose'), dealer: ['KD', 'AC'] }),
  double: () => ({ hands: [{ outcome: 'win', stake: 2 * BET }] }),
  split: () => outcomes('win', 'lose'),
  split_aces: () => ({
    hands: ['AS', 'AH'].map((ace) => ({ outcome: 'win', cards: [ace, expect.any(String)] })),
  }),
  insurance_won: () => ({ insurance: { payout: 1.5 * BET } }),
  insurance_lost: () => ({ insurance: { payout: 0 }, ...outcomes('win') }),
  pair_top_prize: topPrize('pair'),
  poker_top_prize: topPrize('poker'),
};

/** Gives the seat as it ends. The scenario must name every card that is dealt. */
function play(rules, { name, actions, cardsFor }, seats, place) {
  const shoe = stackedShoe('none');
  const round = new Round(rules, shoe, true);
  const sideBets = (rules.sideBets ?? []).map(({ kind }) => ({ kind, amount: 1 }));
  placeBets(
    round,
    Array.from({ length: seats }, (_, index) => ({ seat: index + 1, amount: BET, sideBets })),
  );
  round.deal(cardsFor(seats, place));
  if (name === 'void') round.void();
  const left = [...actions];
  while (round.turn)
    round.act(round.turn.seat === place + 1 ? left.shift() : lastOption(round.turn));
  expect(shoe.left).toHaveLength(1);
  return { ...round.felt.seats[place], dealer: round.felt.dealer.cards, left };
}

function checkAll(rules, seats, place) {
  for (const plan of scenariosUnder(rules).filter(({ obstacle }) => !obstacle))
    expect({ name: plan.name, ...play(rules, plan, seats, place) }).toMatchObject({
      name: plan.name,
      left: [],
      ...PROMISED[plan.name](rules),
    });
}

const obstaclesUnder = (rules) =>
  Object.fromEntries(
    scenariosUnder(rules).flatMap(({ name, obstacle }) => (obstacle ? [[name, obstacle]] : [])),
  );

it('has a scenario for every outcome', () => {
  expect(SCENARIO_NAMES.toSorted()).toEqual(Object.keys(PROMISED).sort());
});

it.each([...BUILT_IN_GAMES, SIDE_BETS_DEMO])(
  'gives what it names in $id, at any seat',
  ({ rules }) => {
    for (let seats = 1; seats <= 7 && shoeSuffices(rules, seats); seats++)
      for (let place = 0; place < seats; place++) checkAll(rules, seats, place);
  },
);

it('gives what it names under any rules', () => {
  const ranges = fc.tuple(fc.integer({ min: 2, max: 20 }), fc.integer({ min: 0, max: 3 }));
  fc.assert(
    fc.property(
      anyRules,
      ranges,
      fc.integer({ min: 1, max: 7 }),
      fc.nat(),
      (rules, [doubleMin, more], seats, pick) =>
        checkAll(
          { ...rules, doubleMin, doubleMax: Math.min(20, doubleMin + more) },
          seats,
          pick % seats,
        ),
    ),
    { seed: 31, numRuns: 200 },
  );
});

it('withholds only what the rules cannot give, and says why', () => {
  const rich = {
    surrender: true,
    charlieCards: 8,
    spadeBlackjackPays: '10:1',
    sideBets: USUAL_SIDE_BETS,
  };
  expect(obstaclesUnder({ ...singleDeck, ...rich, decks: 3 })).toEqual({});
  expect(obstaclesUnder({ ...singleDeck, ...rich })).toEqual({
    pair_top_prize: 'its top prize, identical, needs 2 decks, and the game has 1',
    poker_top_prize: 'its top prize, suitedTrips, needs 3 decks, and the game has 1',
  });
  expect(Object.keys(obstaclesUnder(sixDeck))).toEqual([
    'spade_blackjack',
    'even_money',
    'surrender',
    'charlie',
    'pair_top_prize',
    'poker_top_prize',
  ]);
});
