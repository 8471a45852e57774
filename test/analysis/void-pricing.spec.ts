import { analyze } from '../../src/game/analysis/analyze';
import { chartOf } from '../../src/game/analysis/strategy';
import { judgeVoids, NO_VOIDS, priceOf, withVoid } from '../../src/game/analysis/void-pricing';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { commitmentTo, toHex } from '../../src/game/fairness/seeds';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { digest, sampleRecord } from '../evidence/sample-log';

const MODEL = sampleRecord(43);
const [player] = MODEL.players;

/** The prices of rounds that were voided at their first decision. Each has a bet of 500. */
function pricesOf(count, rules, chart, grantId) {
  return Array.from({ length: count }, (_, n) => digest(`void ${n}`)).flatMap((serverSeed) => {
    const round = new Round(
      rules,
      shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [player.clientSeed] }, rules.decks),
    );
    round.bet(1, 500, grantId);
    round.deal();
    if (round.isOver) return [];
    round.void();
    const record = {
      ...MODEL,
      format: 3,
      rules,
      endedAt: MODEL.startedAt,
      serverSeed: toHex(serverSeed),
      serverSeedHash: commitmentTo(nodeHashes, serverSeed),
      players: [{ ...player, ...wagerTotalsOf(round.events) }],
      events: round.events.map((event, seq) => ({ seq, at: MODEL.startedAt, ...event })),
    };
    return priceOf(nodeHashes, record, chart);
  });
}

it('does not take honest voids of free chips for a bias, and still finds chosen ones', () => {
  const { rules } = MODEL;
  const prices = pricesOf(2000, rules, chartOf(rules, analyze(rules).strategy), 'grant');
  const favoursHouse = (some) => judgeVoids(some.reduce(withVoid, NO_VOIDS)).favoursHouse;
  const winners = prices.filter(({ wouldHavePaid }) => wouldHavePaid > 0);
  expect([favoursHouse(prices), favoursHouse(winners.slice(0, 20))]).toEqual([false, true]);

  const plain = prices.filter(({ wouldHaveStaked }) => wouldHaveStaked === 0);
  expect(
    new Set(plain.map(({ wouldHavePaid, houseGain }) => `${wouldHavePaid} ${houseGain}`)),
  ).toEqual(new Set(['750 500', '500 250', '0 0', '0 -250']));
});

it('plays a void round on to a Charlie, which wins without a further card', () => {
  const alwaysHit = (_cards, _upCard, offered) => (offered.includes('hit') ? 'hit' : 'decline');
  const [without, withRule] = [MODEL.rules, { ...MODEL.rules, charlieCards: 5 }].map((rules) =>
    pricesOf(200, rules, alwaysHit),
  );
  const changed = withRule.filter(({ houseGain }, n) => houseGain !== without[n].houseGain);
  expect(new Set(changed.map(({ wouldHavePaid }) => wouldHavePaid))).toEqual(new Set([1000]));
});
