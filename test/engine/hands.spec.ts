import { feltAfter } from '../../src/game/engine/felt';
import { BUILT_IN_GAMES, sixDeck } from '../../src/game/engine/games';
import { handActions } from '../../src/game/engine/options';
import { Round } from '../../src/game/engine/round';
import { playRound, stackedShoe } from '../support/play';

describe('the dealer draws on for one live hand', () => {
  it('beside a bust hand of the same seat', () => {
    const { felt } = playRound(sixDeck, {
      shoe: '8S 6D 8H TC TH KS TD 5C',
      actions: ['split', 'hit', 'stand'],
    });

    expect(felt.dealer.cards).toEqual(['6D', 'TD', '5C']);
    expect(felt.seats[0].hands.map(({ outcome }) => outcome)).toEqual(['bust', 'lose']);
  });

  it('beside another seat’s blackjack', () => {
    const round = new Round(sixDeck, stackedShoe('AS TS 6D KH 8H TD 5C'));
    for (const seat of [1, 2]) round.bet(seat, 100);
    round.deal();
    round.act('stand');

    expect(round.felt.dealer.cards).toEqual(['6D', 'TD', '5C']);
    expect(round.felt.seats.map(({ hands }) => hands[0].outcome)).toEqual(['blackjack', 'lose']);
  });
});

it.each([
  ['one_card', []],
  ['resplit', ['stand', 'split']],
  ['play', ['hit', 'stand', 'double', 'split']],
])('offers a second pair of split aces under %s: %j', (splitAces, actions) => {
  expect(handActions({ ...sixDeck, maxHands: 4, splitAces }, ['AS', 'AH'], 2)).toEqual(actions);
});

it('offers nothing to a hand that is still being dealt', () => {
  expect(handActions(sixDeck, ['5S'], 1)).toEqual([]);
});

it('will not lay a card on a seat or hand that is not there', () => {
  const dealTo = (seat, hand) => () =>
    feltAfter([
      { type: 'bet_placed', seat: 1, amount: 100 },
      { type: 'card_dealt', card: 'AS', seat, hand },
    ]);

  expect(dealTo(2, 0)).toThrow(new RangeError('seat 2 has no bet'));
  expect(dealTo(1, 1)).toThrow(new RangeError('seat 1 has no hand 1'));
});

it('gives the built-in games exactly their house rules', () => {
  const houseRules = {
    decks: [6, 1, 6],
    holeCard: ['none', 'peek', 'none'],
    dealerHitsSoft17: [false, true, false],
    blackjackPays: ['3:2', '3:2', '3:2'],
    spadeBlackjackPays: ['none', 'none', '10:1'],
    doubleMin: [9, 10, 9],
    doubleMax: [15, 11, 15],
    doubleAfterSplit: [true, false, true],
    splitBy: ['rank', 'value', 'rank'],
    maxHands: [2, 2, 2],
    splitAces: ['play', 'one_card', 'one_card'],
    surrender: [false, false, false],
    insurance: [true, true, true],
    evenMoney: [false, true, false],
  };
  for (const [rule, values] of Object.entries(houseRules)) {
    expect(BUILT_IN_GAMES.map(({ rules }) => rules[rule])).toEqual(values);
  }
});
