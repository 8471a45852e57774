import { viewOfFelt } from '../../src/game/engine/felt-view';
import {
  BUILT_IN_GAMES,
  builtInGame,
  singleDeck,
  sixDeck,
  spadeBonus,
} from '../../src/game/engine/games';
import { paytableOf, smallestBetStep } from '../../src/game/engine/paytable';
import { IllegalCommand, Round } from '../../src/game/engine/round';
import { contradictionsIn, malformedRules } from '../../src/game/engine/rule-checks';
import { shoeSuffices } from '../../src/game/engine/rules';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { timeoutAction } from '../../src/game/engine/turn';
import { playRound, stackedShoe } from '../support/play';

function refusalOf(command) {
  try {
    command();
  } catch (error) {
    return error instanceof IllegalCommand && error.message;
  }
}

describe('a round refuses, and stays as it was', () => {
  it.each([
    [0, 100, 'there is no seat 0'],
    [8, 100, 'there is no seat 8'],
    [1.5, 100, 'there is no seat 1.5'],
    [1, 100, 'seat 1 already has a bet'],
    [2, 0, '0 is not a bet'],
    [2, 0.5, '0.5 is not a bet'],
  ])('a bet on seat %d of %d', (seat, amount, message) => {
    const round = new Round(sixDeck, stackedShoe('AS'));
    round.bet(1, 1);
    round.bet(7, 1);

    expect(refusalOf(() => round.bet(seat, amount))).toBe(message);
    expect(round.events).toHaveLength(2);
  });

  it('commands out of their time', () => {
    const empty = new Round(sixDeck, stackedShoe('AS'));
    const open = playRound(sixDeck, { shoe: 'TS 9D 8H' });
    const settled = playRound(sixDeck, { shoe: 'AS 9D KH 9C' });
    const voided = playRound(sixDeck, { shoe: 'TS 9D 8H' });
    voided.void();

    expect(refusalOf(() => empty.deal())).toBe('there is no bet to deal to');
    expect(refusalOf(() => open.bet(2, 100))).toBe('betting has closed');
    expect(refusalOf(() => open.deal())).toBe('betting has closed');
    expect(refusalOf(() => open.act('split'))).toBe('split is not an option at step 0');
    for (const over of [settled, voided]) {
      expect(refusalOf(() => over.act('hit'))).toBe('hit is not an option at step 0');
      expect(refusalOf(() => over.void())).toBe('the round is over');
    }
    expect([open.events.length, voided.status, voided.turn]).toEqual([4, 'void', null]);
  });
});

it('tells a round in events, with the hole card hidden until the dealer plays', () => {
  const round = playRound(singleDeck, { shoe: 'TS AD 8H 5C 2D' });
  expect([round.status, timeoutAction(round.turn)]).toEqual(['insurance', 'decline']);
  round.act('insure');
  const midway = viewOfFelt(round.felt);
  expect([round.status, timeoutAction(round.turn)]).toEqual(['playing', 'stand']);
  round.act('stand', 'timeout');

  const hand = { seat: 1, hand: 0 };
  expect(round.events).toEqual([
    { type: 'bet_placed', seat: 1, amount: 100 },
    { type: 'card_dealt', position: 0, card: 'TS', ...hand },
    { type: 'card_dealt', position: 1, card: 'AD' },
    { type: 'card_dealt', position: 2, card: '8H', ...hand },
    { type: 'card_dealt', position: 3 },
    { type: 'action_taken', step: 0, ...hand, action: 'insure', amount: 50, by: 'player' },
    { type: 'action_taken', step: 1, ...hand, action: 'stand', amount: 0, by: 'timeout' },
    { type: 'card_revealed', position: 3, card: '5C' },
    { type: 'card_dealt', position: 4, card: '2D' },
    { type: 'insurance_settled', seat: 1, amount: 0 },
    { type: 'hand_settled', ...hand, outcome: 'push', amount: 100 },
    { type: 'round_settled' },
  ]);
  expect(midway.dealer).toEqual({ cards: ['AD'], hasHiddenCard: true, total: 11, soft: true });
  expect([wagerTotalsOf(round.events, [1]), wagerTotalsOf(round.events, [2])]).toEqual([
    { staked: 150, paid: 100 },
    { staked: 0, paid: 0 },
  ]);
});

it('asks nobody about insurance where the rules have none', () => {
  const round = playRound({ ...sixDeck, insurance: false }, { shoe: 'TS AD 8H' });
  expect([round.status, round.turn.options.map(({ action }) => action)]).toEqual([
    'playing',
    ['hit', 'stand'],
  ]);
});

it('lists the odds of each win that a game has', () => {
  const lines = (rules) => paytableOf(rules).map(({ outcome, odds }) => `${outcome} ${odds}`);

  expect(lines(singleDeck)).toEqual([
    'blackjack 3:2',
    'win 1:1',
    'even_money 1:1',
    'insurance 2:1',
  ]);
  expect(lines({ ...spadeBonus, insurance: false })).toEqual([
    'spade_blackjack 10:1',
    'blackjack 3:2',
    'win 1:1',
  ]);
});

it.each([
  [{}, 2],
  [{ blackjackPays: '6:5' }, 10],
  [{ blackjackPays: '6:5', insurance: false }, 5],
  [{ blackjackPays: '4:2', insurance: false }, 1],
  [{ blackjackPays: '2:1', insurance: false, surrender: true }, 2],
  [{ blackjackPays: '5:4', spadeBlackjackPays: '7:6' }, 12],
])('needs bets under %j to be multiples of %d', (rules, step) => {
  expect(smallestBetStep({ ...sixDeck, ...rules })).toBe(step);
});

it.each([
  [1, 2, 5],
  [1, 3, 3],
  [2, 4, 5],
])('deals %d decks with %d hands to at most %d seats', (decks, maxHands, seats) => {
  expect([seats, seats + 1].map((count) => shoeSuffices({ decks, maxHands }, count))).toEqual([
    true,
    false,
  ]);
});

it('has three built-in games, whose rules are sound', () => {
  expect(BUILT_IN_GAMES.map(({ id, seats }) => [id, seats])).toEqual([
    ['six-deck', 7],
    ['single-deck', 1],
    ['spade-bonus', 7],
  ]);
  expect(
    BUILT_IN_GAMES.flatMap(({ rules }) => [...malformedRules(rules), ...contradictionsIn(rules)]),
  ).toEqual([]);
  expect(builtInGame('poker')).toBeUndefined();
});

describe('rules', () => {
  const faults = (rules) => {
    const malformed = malformedRules({ ...sixDeck, ...rules });
    return malformed.length > 0 ? malformed : contradictionsIn({ ...sixDeck, ...rules });
  };

  it.each([
    { decks: 1, maxHands: 1, doubleMin: 2, doubleMax: 2 },
    { decks: 8, maxHands: 4, doubleMin: 20, doubleMax: 20 },
    { blackjackPays: '100:1', spadeBlackjackPays: '1:100', splitAces: 'resplit' },
    { surrender: true, holeCard: 'peek' },
  ])('may be %j', (rules) => {
    expect(faults(rules)).toEqual([]);
  });

  it.each([
    ['deks', 6, 'is not a rule'],
    ['decks', 0, 'must be a whole number from 1 to 8'],
    ['decks', 9, 'must be a whole number from 1 to 8'],
    ['decks', '6', 'must be a whole number from 1 to 8'],
    ['maxHands', 5, 'must be a whole number from 1 to 4'],
    ['doubleMax', 21, 'must be a whole number from 2 to 20'],
    ['holeCard', 'yes', 'must be one of none, peek'],
    ['insurance', 1, 'must be true or false'],
    ['blackjackPays', '101:1', 'must be odds such as 3:2, each side from 1 to 100'],
    ['blackjackPays', ['3:2'], 'must be odds such as 3:2, each side from 1 to 100'],
    ['spadeBlackjackPays', '', 'must be none, or odds such as 3:2, each side from 1 to 100'],
    ['doubleMin', 16, 'must not be above doubleMax'],
    ['surrender', true, 'needs holeCard to be peek'],
  ])('may not have %s of %j', (field, value, message) => {
    expect(faults({ [field]: value })).toEqual([{ field, message: `${field} ${message}` }]);
  });
});
