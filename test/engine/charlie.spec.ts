import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { paytableOf } from '../../src/game/engine/paytable';
import { Round } from '../../src/game/engine/round';
import { malformedRules } from '../../src/game/engine/rule-checks';
import { changedRules } from '../../src/game/engine/rules';
import { timeoutAction } from '../../src/game/engine/turn';
import { playRound, stackedShoe } from '../support/play';

const charlie = { ...sixDeck, charlieCards: 5 };
const peeking = { ...singleDeck, charlieCards: 5 };
const hits = (count) => Array(count).fill('hit');
const resultsOf = ({ felt }) =>
  felt.seats.flatMap(({ hands }) => hands.map(({ outcome, payout }) => `${outcome} ${payout}`));

it.each([5, 6, 7, 8])('stands and pays a hand of %i cards, and no shorter hand', (charlieCards) => {
  const shoe = `2S TD 2H ${'2C '.repeat(charlieCards - 2)}KD`;
  const round = playRound({ ...sixDeck, charlieCards }, { shoe, actions: hits(charlieCards - 3) });
  expect(round.turn.options.map(({ action }) => action)).toEqual(['hit', 'stand']);

  round.act('hit');
  expect(resultsOf(round)).toEqual(['charlie 200']);
});

// Each shoe holds exactly the cards that the round may draw.
it.each([
  ['busts on its last card', charlie, '2S TD 3H 4C 5C KC 9D', hits(3), ['bust 0']],
  ['is a Charlie at 21', charlie, '2S TD 3H 4C 5C 7C KD', hits(3), ['charlie 200']],
  ['gets no turn at soft 21', charlie, 'AS TD 2H 3C 5C KD', hits(2), ['win 200']],
  ['makes the dealer draw nothing', charlie, '2S 6D 3H 2C 2D 3C 5D', hits(3), ['charlie 200']],
  [
    'makes a peeking dealer draw nothing',
    peeking,
    '2S 6D 3H 5D 2C 2D 3C',
    hits(3),
    ['charlie 200'],
  ],
  ['loses to a late blackjack', charlie, '2S TD 3H 2C 2D 3C AD', hits(3), ['lose 0']],
  ['is never played against a peeked blackjack', peeking, '2S TD 3H AD', [], ['lose 0']],
  [
    'counts only its own cards after a split, and beats a drawn 21',
    charlie,
    '2S 6D 2H 3C 9C 2C 2D 3D 8H TD 5C',
    ['split', ...hits(4), 'stand'],
    ['charlie 200', 'lose 0'],
  ],
  [
    'is a Charlie when the dealer busts',
    charlie,
    '2S 6D 2H 3C 9C 2C 2D 3D TD KC',
    ['split', ...hits(3), 'stand'],
    ['charlie 200', 'win 200'],
  ],
  ['plays on without the rule', sixDeck, '2S TD 3H 2C 2D 3C KD', [...hits(3), 'stand'], ['lose 0']],
])('a hand %s', (_, rules, shoe, actions, results) => {
  const round = playRound(rules, { shoe, actions });

  expect(resultsOf(round)).toEqual(results);
  expect(round.events.filter(({ type }) => type === 'card_dealt')).toHaveLength(
    shoe.split(' ').length,
  );
});

it('stands on a timeout, even one safe card short of a Charlie', () => {
  const { turn } = playRound(charlie, { shoe: '2S TD 3H 2C 2D', actions: hits(2) });
  expect(timeoutAction(turn)).toBe('stand');
});

it('pays a free chip its winnings only', () => {
  const round = new Round(charlie, stackedShoe('2S TD 3H 2C 2D 3C KD'));
  round.bet(1, 100, 'grant');
  round.deal();
  for (const action of hits(3)) round.act(action);

  expect(resultsOf(round)).toEqual(['charlie 100']);
});

it('is in the paytable only of a game with the rule', () => {
  const lineIn = (rules) => paytableOf(rules).find(({ outcome }) => outcome === 'charlie');
  expect([lineIn(charlie), lineIn(sixDeck)]).toEqual([
    { outcome: 'charlie', odds: '1:1' },
    undefined,
  ]);
});

it('is inherited, and leaves no trace when it is taken away', () => {
  expect(changedRules(charlie, { decks: 8 })).toStrictEqual({ ...charlie, decks: 8 });
  expect(changedRules(charlie, { charlieCards: 0 })).toStrictEqual(sixDeck);
});

it.each([0, 4, 9, 5.5, '5', null, false])('is malformed as %j', (charlieCards) => {
  expect(malformedRules({ ...sixDeck, charlieCards })).toEqual([
    { field: 'charlieCards', message: 'charlieCards must be a whole number from 5 to 8' },
  ]);
});
