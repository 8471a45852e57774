import { analysisText } from '../../src/cli/game-text';
import { analyze, chartRtpPercent } from '../../src/game/analysis/analyze';
import { chartOf } from '../../src/game/analysis/strategy';
import { sixDeck } from '../../src/game/engine/games';
import { analyzeOffThread } from '../../src/lab/analyze-off-thread';
import { simulate } from '../../src/lab/simulate';

/** The effect depends on the other rules. These are the common American rules. */
const american = {
  ...sixDeck,
  holeCard: 'peek',
  doubleMin: 2,
  doubleMax: 20,
  splitBy: 'value',
  maxHands: 4,
  splitAces: 'one_card',
};

let plain;
beforeAll(async () => (plain = await analyzeOffThread(american)));

it('leaves card counts out of the chart of a game without the rule', () => {
  const shapes = new Set(plain.strategy.map((cell) => Object.keys(cell).join()));
  expect([...shapes]).toEqual(['hand,value,upCard,action,fallback']);
});

it.each([
  [5, 1.46, 0.05],
  [6, 0.16, 0.02],
  [7, 0.01, 0.002],
  [8, 0, 0.002],
])(
  'with %i cards, gives about %f points, and simulates so',
  async (charlieCards, published, margin) => {
    const rules = { ...american, charlieCards };
    const result = await simulate({ rules, rounds: 50_000, seed: 'charlie', threads: 1 }, () => {});

    const effect = result.exactRtpPercent - plain.rtpPercent;
    expect(effect).toBeGreaterThan(0);
    expect(Math.abs(effect - published)).toBeLessThan(margin);
    expect(result.exactRtpPercent - result.exactChartRtpPercent).toBeLessThan(0.01);
    expect(result.agrees).toBe(true);
  },
);

describe('the chart for five cards', () => {
  const rules = { ...sixDeck, charlieCards: 5 };
  let analysis;
  beforeAll(() => (analysis = analyze(rules)));

  it.each([
    ['TS 4D', '6H', 'stand'],
    ['2S 3D 4C 5H', '6H', 'hit'],
    ['AS 9D', '6H', 'stand'],
    ['AS 2D 3C 4H', '6H', 'hit'],
    ['2S 3D 5C TH', '6H', 'stand'],
  ])('plays %s against %s: %s', (cards, upCard, action) => {
    const chart = chartOf(rules, analysis.strategy);
    expect(chart(cards.split(' '), upCard, ['hit', 'stand'])).toBe(action);
  });

  it('is worth much less without its card counts', () => {
    const byTotals = analysis.strategy.map((cell) => ({ ...cell, byCardCount: undefined }));
    expect(analysis.rtpPercent - chartRtpPercent(rules, byTotals)).toBeGreaterThan(0.2);
  });

  it('is printed with the totals that change', () => {
    expect(analysisText({ ...analysis, freeChipCostPercent: 50 })).toMatch(
      /With 4 cards.*\nDealer.*\nhard 12-1\d( +H){10}\n/,
    );
  });
});
