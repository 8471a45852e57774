import { analyzeSideBets } from '../../src/game/analysis/side-bet-returns';
import { viewOfFelt } from '../../src/game/engine/felt-view';
import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { IllegalCommand, Round } from '../../src/game/engine/round';
import { malformedRules } from '../../src/game/engine/rule-checks';
import { changedRules } from '../../src/game/engine/rules';
import { sideBetOutcomeOf, topOddsOf, USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { betsOn, stakeOf, wagerLinesOf, wagerTotalsOf } from '../../src/game/engine/wagers';
import { playRound, stackedShoe } from '../support/play';

const game = { ...sixDeck, sideBets: USUAL_SIDE_BETS };
const peeking = { ...game, holeCard: 'peek', surrender: true };
const sideBets = [
  { kind: 'pair', amount: 3 },
  { kind: 'poker', amount: 7 },
];
const payouts = ({ felt }) => felt.seats[0].sideBets.map(({ payout }) => payout);

it.each([
  ['8S 8S 2D', 'identical', 'lose'],
  ['8S 8C 2D', 'sameColour', 'lose'],
  ['8H 8D 2D', 'sameColour', 'lose'],
  ['8S 8H 2D', 'mixed', 'lose'],
  ['KS QS 2D', 'lose', 'lose'],
  ['8S 2D 8S', 'lose', 'lose'],
  ['8S 8S 8S', 'identical', 'suitedTrips'],
  ['8S 8S 8C', 'identical', 'trips'],
  ['8S 8S 2S', 'identical', 'flush'],
  ['9H 7H 8H', 'lose', 'straightFlush'],
  ['AS 2D 3D', 'lose', 'straight'],
  ['KS AD QD', 'lose', 'straight'],
  ['9S JD TD', 'lose', 'straight'],
  ['KS AD 2D', 'lose', 'lose'],
  ['KD AD 2D', 'lose', 'flush'],
  ['TS JD KD', 'lose', 'lose'],
])('%s is %s as a pair and %s as poker', (cards, pair, poker) => {
  const outcomes = ['pair', 'poker'].map((kind) => sideBetOutcomeOf(kind, cards.split(' ')));
  expect(outcomes).toEqual([pair, poker]);
});

it.each([
  ['a split', game, '8S 8D 8H TC TD TH', ['split', 'stand', 'stand'], [21, 217]],
  ['a double', game, '5S 4S 5S 2C TD 9H', ['double'], [78, 42]],
  ['a surrender', peeking, '8S TS 8C 9H', ['surrender'], [39, 0]],
  ['a dealer’s blackjack', peeking, 'QS KS JS AH', [], [0, 287]],
  ['a bust', game, 'TS 2S TS 5H 9H', ['hit'], [78, 42]],
])('%s does not touch them', (_, rules, shoe, actions, paid) => {
  const round = playRound(rules, { sideBets, shoe, actions });
  expect([round.status, payouts(round)]).toEqual(['settled', paid]);
});

it('shows a win at the deal and pays it at the end, unless a void returns the stake', () => {
  const round = playRound(game, { sideBets, shoe: '8S 2D 8S' });
  expect(payouts(round)).toEqual([78, 0]);
  expect(wagerTotalsOf(round.events)).toEqual({ staked: 110, paid: 0 });
  round.void();
  expect(round.felt.seats[0].sideBets).toMatchObject([
    { outcome: 'void', payout: 3 },
    { outcome: 'void', payout: 7 },
  ]);
  expect(wagerTotalsOf(round.events)).toEqual({ staked: 110, paid: 110 });
});

it.each([
  ['the game has no such side bet', sixDeck, (round) => round.sideBet(1, 'pair', 1)],
  ['the last bet was not on seat 2', game, (round) => round.sideBet(2, 'pair', 1)],
  ['0 is not a bet', game, (round) => round.sideBet(1, 'pair', 0)],
  ['seat 1 already has a pair bet', game, (round) => [1, 2].map(() => round.sideBet(1, 'pair', 1))],
  ['betting has closed', game, (round) => [round.deal(), round.sideBet(1, 'pair', 1)]],
])('refuses a side bet when %s', (message, rules, command) => {
  const round = new Round(rules, stackedShoe('8S 2D 8S'));
  round.bet(1, 100);
  expect(() => command(round)).toThrow(new IllegalCommand(message));
});

it('are summed apart from the main game, and asked for again seat by seat', () => {
  const round = new Round(game, stackedShoe('8S'));
  round.bet(1, 100);
  for (const { kind, amount } of sideBets) round.sideBet(1, kind, amount);
  round.bet(2, 200);
  round.sideBet(2, 'pair', 50);
  round.void();
  const { events } = round;

  expect(wagerLinesOf(events).map(Object.values)).toEqual([
    [1, 'main', 100, 100],
    ...sideBets.map(({ kind, amount }) => [1, kind, amount, amount]),
    [2, 'main', 200, 200],
    [2, 'pair', 50, 50],
  ]);
  expect(betsOn(events, [1])).toEqual([{ seat: 1, amount: 100, sideBets }]);
  expect([...betsOn(events, [1, 2]), { amount: 1 }].map(stakeOf)).toEqual([110, 250, 1]);
  expect(viewOfFelt(round.felt).seats[1].sideBets).toEqual([
    { kind: 'pair', stake: 50, outcome: 'void', payout: 50 },
  ]);
});

it('are kept by a change of other rules, and taken away by an empty list', () => {
  expect(changedRules(game, { decks: 8 })).toEqual({ ...game, decks: 8 });
  expect(changedRules(game, { sideBets: [] })).toStrictEqual(sixDeck);
  expect(changedRules(sixDeck, { sideBets: '' }).sideBets).toBe('');
  expect(topOddsOf(...USUAL_SIDE_BETS)).toBe(100);
});

it.each([
  [[USUAL_SIDE_BETS[0]], ['sideBets[2].kind gives pair a second time']],
  [[7], ['sideBets must be a list of one or more side bets, each with a kind and what it pays']],
  [
    Array(9).fill({ kind: 'k'.repeat(99) }),
    [`sideBets[2].kind must be one of pair, poker, not ${'k'.repeat(64)}`],
  ],
])('are refused by name where more are offered than the usual two (case %#)', (more, faults) => {
  const found = malformedRules({ ...game, sideBets: [...USUAL_SIDE_BETS, ...more] });
  expect(found.map(({ message }) => message)).toEqual(faults);
});

describe('their exact returns', () => {
  it.each([
    [6, [6.1093, 4.621]],
    [8, [4.0964, 3.7039]],
  ])('with %d decks and the usual odds give house edges of %j', (decks, edges) => {
    const analyses = analyzeSideBets({ ...game, decks });
    expect(analyses.map(({ houseEdgePercent }) => houseEdgePercent)).toEqual(edges);
  });

  it('of one deck are those of three-card poker’s 22,100 hands', () => {
    const [pair, poker] = analyzeSideBets({ ...singleDeck, sideBets: USUAL_SIDE_BETS });
    const waysOf = ({ lines }, all) =>
      lines.map(({ chancePercent }) => Math.round((chancePercent * all) / 100));
    expect(waysOf(poker, 22_100)).toEqual([48, 52, 720, 1096]);
    expect(waysOf(pair, 51)).toEqual([1, 2]);
    expect(pair.standardDeviation).toBeCloseTo(Math.sqrt((169 + 2 * 49) / 51 - (27 / 51) ** 2), 4);
  });
});
