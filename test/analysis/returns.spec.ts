import { readFileSync } from 'node:fs';
import { analyze, chartRtpPercent } from '../../src/game/analysis/analyze';
import { chartOf } from '../../src/game/analysis/strategy';
import { builtInGame, singleDeck, sixDeck } from '../../src/game/engine/games';
import { analyzeOffThread } from '../../src/lab/analyze-off-thread';
import { eventually } from '../support/client';

const vectors = JSON.parse(readFileSync(`${__dirname}/../vectors/returns.json`, 'utf8'));

const edgeOf = async (rules) => (await analyzeOffThread(rules)).houseEdgePercent;

const threads = () => process.report.getReport().workers.map(({ header }) => header.threadId);
// Other files' tests may have run in this process.
const threadsBefore = threads();

describe('the exact analysis', () => {
  it.each(vectors.cases)('agrees with an independent analyser: $name', async (vector) => {
    const analysis = await analyzeOffThread({ ...builtInGame(vector.game).rules, ...vector.rules });
    for (const figure of ['houseEdgePercent', 'rtpOfAllStakesPercent', 'standardDeviation']) {
      if (figure in vector) expect(Math.abs(analysis[figure] - vector[figure])).toBeLessThan(0.002);
    }
    expect(analysis.rtpPercent + analysis.houseEdgePercent).toBeCloseTo(100, 8);
  });

  it('gives single-deck its published return, and the known cost of playing by totals', () => {
    const analysis = analyze(singleDeck);
    expect(analysis.rtpOfAllStakesPercent.toFixed(2)).toBe('99.59');
    expect(analysis.standardDeviationMethod).toBe('exact_with_simulated_splits');
    const chartRtp = chartRtpPercent(singleDeck, analysis.strategy);
    expect(analysis.rtpPercent - chartRtp).toBeCloseTo(0.035, 3);
    expect(JSON.parse(JSON.stringify(analysis))).toEqual(analysis);
  });

  it('has an exact deviation and no pair cells when nothing may be split', async () => {
    const analysis = await analyzeOffThread({ ...singleDeck, maxHands: 1 });
    expect(analysis.standardDeviationMethod).toBe('exact');
    expect(analysis.strategy.filter(({ hand }) => hand === 'pair')).toEqual([]);
  });

  it('takes even money when it pays more than the blackjack is worth', async () => {
    const rules = { ...singleDeck, blackjackPays: '6:5' };
    const blackjackAgainstAce = (4 / 52) * ((2 * 3 * 16) / (51 * 50));
    const gain = 100 * blackjackAgainstAce * (1 - 1.2 * (34 / 49));
    const saved = (await edgeOf({ ...rules, evenMoney: false })) - (await edgeOf(rules));
    expect(saved).toBeCloseTo(gain, 3);
  });

  it('keeps the spade bonus where a plain blackjack takes even money', async () => {
    const rules = { ...singleDeck, blackjackPays: '1:2', spadeBlackjackPays: '10:1' };
    const chart = chartOf(rules, (await analyzeOffThread(rules)).strategy);
    const offered = ['insure', 'even_money', 'decline'];
    expect(chart(['KH', 'AS'], 'AD', offered)).toBe('even_money');
    expect(chart(['JS', 'AS'], 'AD', offered)).toBe('decline');
  });

  it('goes on after a failed analysis, and leaves no thread behind', async () => {
    const failed = analyzeOffThread(null);
    const next = analyzeOffThread(singleDeck);
    await expect(failed).rejects.toThrow();
    expect((await next).houseEdgePercent).toBe(0.4451);
    // A thread that has been ended is listed for a moment more.
    await eventually(() => threads().every((id) => threadsBefore.includes(id)), 5);
  });
});

describe('the chart', () => {
  let chart;
  const rules = { ...sixDeck, splitAces: 'resplit', maxHands: 3 };
  beforeAll(async () => (chart = chartOf(rules, (await analyzeOffThread(rules)).strategy)));

  it.each([
    ['6S 5D', '6H', 'hit stand double', 'double'],
    ['6S 5D', 'KH', 'hit stand double', 'hit'],
    ['2S 4D 5C', '6H', 'hit stand', 'hit'],
    ['8S 8D', '9H', 'hit stand split', 'split'],
    ['8S 8D', 'QH', 'hit stand split', 'hit'],
    ['8S 8D', '6H', 'hit stand', 'stand'],
    ['AS 7D', '9H', 'hit stand', 'hit'],
    ['AS AD', 'AH', 'hit stand double split', 'hit'],
    ['AS AD', 'AH', 'stand split', 'split'],
    ['TS TD', 'AH', 'insure decline', 'decline'],
  ])('plays %s against %s, offered %s: %s', (cards, upCard, offered, action) => {
    expect(chart(cards.split(' '), upCard, offered.split(' '))).toBe(action);
  });
});
