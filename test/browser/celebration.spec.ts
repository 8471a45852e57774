import { celebrationOf } from '../../src/web/play/model/celebration';

const PAYTABLE = [
  { outcome: 'blackjack', odds: '3:2' },
  { outcome: 'win', odds: '1:1' },
];
const hand = (outcome, stake, payout) => ({ outcome, stake, payout });
const side = (outcome, odds) => ({ outcome, stake: 100, payout: 100 * (odds + 1) });

function celebrate(hands, sideBets = [], rival = []) {
  const total = (field) => [...hands, ...sideBets].reduce((sum, wager) => sum + wager[field], 0);
  const seats = [
    { mine: true, hands, sideBets },
    { mine: false, hands: [], sideBets: rival },
  ];
  const round = { seats, staked: total('stake'), paid: total('payout'), endedAt: 'now' };
  return celebrationOf(round, PAYTABLE);
}

it('grows with the odds, up to a bound', () => {
  const moments = [5, 10, 25, 100, 1000].map((odds) =>
    celebrate([hand('push', 100, 100)], [side('trips', odds)]),
  );
  expect(moments.map(({ chips }) => chips)).toEqual([13, 19, 30, 60, 60]);
  expect(moments.map(({ isBig }) => isBig)).toEqual([false, true, true, true, true]);
  expect(moments.map(({ seconds }) => Math.round(seconds))).toEqual([2, 3, 3, 5, 5]);
});

it('names the best win, and gives the net amount', () => {
  expect(celebrate([hand('blackjack', 100, 250)])).toMatchObject({ odds: '3:2', chips: 0 });
  expect(celebrate([hand('blackjack', 100, 250)], [side('flush', 5)])).toMatchObject({
    outcome: 'flush',
    odds: '5:1',
    won: 650,
  });
});

it('is small when losses have used up the prize', () => {
  expect(celebrate([hand('lose', 9900, 0)], [side('suitedTrips', 100)])).toMatchObject({
    won: 100,
    isBig: false,
    chips: 0,
  });
});

it.each([
  ['a return of the stake', [hand('lose', 2500, 0)], [side('identical', 25)]],
  ['a return below the stake', [hand('blackjack', 100, 250), hand('lose', 200, 0)], []],
  ['an even win beside a rival’s prize', [hand('win', 100, 200)], [], [side('trips', 30)]],
])('gives none to %s', (_, hands, sideBets, rival = []) => {
  expect(celebrate(hands, sideBets, rival)).toBeNull();
});
