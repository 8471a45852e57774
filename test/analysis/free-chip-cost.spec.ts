import { freeChipCostPercent, freeChipNetOf } from '../../src/game/analysis/free-chip-cost';
import { Holdings } from '../../src/game/analysis/holdings';
import { Openings } from '../../src/game/analysis/openings';
import { Z_999 } from '../../src/game/analysis/statistics';
import { chartActionIn } from '../../src/game/analysis/strategy';
import { indexOf, POINT_CARDS } from '../../src/game/analysis/unseen';
import { freeChipsIn } from '../../src/game/engine/free-chips';
import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';

const CHIPS = 40_000;
const VALUE = 10;

/** The analysis's decisions for a seat's first hand, which has the chip, and for its other hands. */
function chartsFor(rules, cost) {
  const [holdings, netOf] = [new Holdings(rules), freeChipNetOf(rules, cost)];
  const cash = POINT_CARDS.map((upCard) => new Openings(holdings, upCard));
  const chip = cash.map(
    (column) => new Openings(holdings, column.upCard, undefined, { netOf, cash: column }),
  );
  return [chip, cash].map((columns) => (cards, upCard, offered) => {
    const openings = columns[indexOf(upCard)];
    if (offered.includes('decline'))
      return offered.includes('even_money') ? openings.choose(cards) : 'decline';
    if (offered.includes('split') && openings.choose(cards, upCard) === 'split') return 'split';
    const others = offered.filter((action) => action !== 'split');
    return openings.hands.choose(openings.hands.holdings.of(cards), others);
  });
}

/** Plays each chip on the real engine until it is gone. Gives the casino's mean loss and its error, in percent. */
function simulateChips(rules, cost, chips) {
  const [first, other] = chartsFor(rules, cost);
  const serverSeed = new Uint8Array(32);
  let [rounds, sum, squared] = [0, 0, 0];
  for (let chip = 0; chip < chips; chip++) {
    let [loss, round] = [0, undefined];
    do {
      const seeds = { serverSeed, clientSeeds: [String(rounds++)] };
      round = new Round(rules, shuffledShoe(nodeHashes, seeds, rules.decks));
      round.bet(1, VALUE, 'grant');
      round.deal();
      while (round.turn) round.act(chartActionIn(round.turn.hand === 0 ? first : other, round));
      const { staked, paid } = wagerTotalsOf(round.events);
      loss += (100 * (paid - staked)) / VALUE;
    } while (freeChipsIn(round.events)[0].isReturned);
    sum += loss;
    squared += loss ** 2;
  }
  const mean = sum / chips;
  return { mean, error: Math.sqrt((squared / chips - mean ** 2) / chips) };
}

it.each([
  ['single-deck', singleDeck],
  [
    'a game with resplits, surrender and a Charlie',
    {
      ...sixDeck,
      holeCard: 'peek',
      surrender: true,
      maxHands: 4,
      splitBy: 'value',
      charlieCards: 5,
    },
  ],
])('agrees with chips that are played on the engine: %s', (_, rules) => {
  const exact = freeChipCostPercent(rules);
  const { mean, error } = simulateChips(rules, exact / 100, CHIPS);

  expect(Math.abs(mean - exact)).toBeLessThan(Z_999 * error);
});

it('cannot surrender a chip, and adds no cash to a poor split', () => {
  const rules = { ...sixDeck, holeCard: 'peek', surrender: true };
  const cash = new Openings(new Holdings(rules), 'TS');
  const chip = new Openings(cash.hands.holdings, 'TS', undefined, {
    netOf: freeChipNetOf(rules, 0.5),
    cash,
  });

  expect([cash.choose(['TH', '6H']), cash.choose(['8H', '8D'])]).toEqual(['surrender', 'split']);
  expect(chip.offered(['TH', '6H'])).toEqual(['hit', 'stand']);
  expect(chip.choose(['8H', '8D'])).not.toBe('split');
});
