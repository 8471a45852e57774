import { Monitor } from '../../src/analysis/monitor';
import { Z_999 } from '../../src/analysis/statistics';
import { chartActionIn, chartOf } from '../../src/analysis/strategy';
import { Tolerance } from '../../src/analysis/tolerance';
import { rankOf } from '../../src/engine/card';
import { singleDeck, sixDeck } from '../../src/engine/games';
import { Round } from '../../src/engine/round';
import { takingsOf } from '../../src/engine/takings';
import { optionFor } from '../../src/engine/turn';
import { shuffledShoe } from '../../src/fairness/shuffle';
import { analyzeOffThread } from '../../src/lab/analyze-off-thread';
import { nodeHashes } from '../../src/platform/node-hashes';
import { playRound, stackedShoe } from '../support/play';

const analyses = new Map();
beforeAll(async () => {
  for (const rules of [sixDeck, singleDeck]) analyses.set(rules, await analyzeOffThread(rules));
});

function* rounds(rules, count, { dealtAs = rules, bets = () => [100], act, rig = (s) => s } = {}) {
  const chart = chartOf(rules, analyses.get(rules).strategy);
  for (let number = 0; number < count; number++) {
    const seeds = { serverSeed: new Uint8Array(32), clientSeeds: [String(number)] };
    const round = new Round(dealtAs, rig(shuffledShoe(nodeHashes, seeds, rules.decks), number));
    bets(number).forEach((amount, index) => round.bet(index + 1, amount));
    round.deal();
    while (round.turn) round.act(act?.(round.turn) ?? chartActionIn(chart, round));
    yield round.events;
  }
}

function reportOn(rules, played) {
  const monitor = new Monitor(rules, analyses.get(rules));
  for (const events of played) monitor.add(events);
  return monitor.report();
}

const blackjack = () => playRound(sixDeck, { shoe: 'AS 9D KH 7C' }).events;

describe('the monitor', () => {
  it.each([
    ['one seat', singleDeck, () => [100]],
    ['mixed seats and stakes', sixDeck, (n) => Array(1 + (n % 4)).fill(100 * (1 + (n % 5)))],
  ])('passes honest play at %s', (_, rules, bets) => {
    const report = reportOn(rules, rounds(rules, 5000, { bets }));
    expect(report).toMatchObject({ status: 'ok', rounds: 5000, offStrategyPercent: 0 });
    expect(report.cardChecks.map(({ ok }) => ok)).toEqual([true, true]);
  });

  it('reports the figures of its rounds', () => {
    const doubled = playRound(sixDeck, { shoe: '5S 6D 4H 2C TD TC', actions: ['double'] });
    const timid = playRound(sixDeck, { shoe: '5S TD 4H TC', actions: ['stand'] });
    expect(reportOn(sixDeck, [doubled.events, timid.events])).toMatchObject({
      status: 'too_few_rounds',
      firstBets: 200,
      staked: 300,
      paid: 400,
      actualRtpPercent: 150,
      theoreticalRtpPercent: 99.5327,
      tolerancePercent: expect.closeTo((329.05 * 1.1154) / Math.SQRT2, 0),
      offStrategyPercent: 50,
      cardsDealt: 10,
    });
  });

  it('passes over a void round, and divides nothing by zero', () => {
    const round = new Round(sixDeck, stackedShoe('5S 6D 4H'));
    round.bet(1, 100);
    round.deal();
    round.void();
    expect(reportOn(sixDeck, [round.events])).toMatchObject({
      status: 'too_few_rounds',
      rounds: 0,
      actualRtpPercent: null,
      tolerancePercent: null,
      offStrategyPercent: null,
    });
  });

  it('flags blackjacks paid at 6:5 long before the return shows it', () => {
    const played = [...rounds(sixDeck, 300, { dealtAs: { ...sixDeck, blackjackPays: '6:5' } })];
    const wrongPayouts = played.flat().filter(({ outcome }) => outcome === 'blackjack').length;
    expect(reportOn(sixDeck, played)).toMatchObject({ status: 'wrong_payouts', wrongPayouts });
  });

  it('flags a payout that fits its outcome but not its cards', () => {
    const events = blackjack().map((event) =>
      event.type === 'hand_settled' ? { ...event, outcome: 'win', amount: 200 } : event,
    );
    expect(reportOn(sixDeck, [events]).wrongPayouts).toBe(1);
  });

  it('flags insurance that was not paid', () => {
    const { events } = playRound(singleDeck, { shoe: '9S AD 9H KC', actions: ['insure'] });
    const unpaid = events.filter(({ type }) => type !== 'insurance_settled');
    expect(reportOn(singleDeck, [events, unpaid]).wrongPayouts).toBe(1);
  });

  it.each([
    ['a seat without a bet', (events) => events.slice(1)],
    ['no such card', (events) => events.with(1, { ...events[1], card: 'XX' })],
    ['a card twice in one deck', (events) => events.with(2, { ...events[2], card: 'AS' })],
  ])('counts a round with %s as impossible', (_, alter) => {
    const report = reportOn(singleDeck, [alter(blackjack())]);
    expect(report).toMatchObject({ status: 'impossible_rounds', impossibleRounds: 1, rounds: 0 });
  });

  it('flags a shoe that holds back some aces', () => {
    const rig = (shoe, number) => () => {
      const card = shoe();
      return rankOf(card) === 'A' && number % 4 === 0 ? shoe() : card;
    };
    expect(reportOn(sixDeck, rounds(sixDeck, 3000, { rig })).status).toBe('unlikely_cards');
  });

  it('blames poor play on the players, whatever it does to the number of cards', () => {
    const act = (turn) => optionFor(turn, 'hit')?.action;
    const report = reportOn(singleDeck, rounds(singleDeck, 20_000, { act }));
    expect(report.status).toBe('below_tolerance');
    expect(report.offStrategyPercent).toBeGreaterThan(40);
  });

  it('flags players who win too much', () => {
    const played = [...rounds(sixDeck, 2000)];
    const foreseen = rounds(sixDeck, 2000, {
      bets: (number) => [takingsOf(played[number]).paid > 100 ? 200 : 100],
    });
    expect(reportOn(sixDeck, foreseen).status).toBe('above_tolerance');
  });

  it('finds too few rounds when one bet outweighs the rest', () => {
    const bets = (number) => [number === 0 ? 1_000_000 : 100];
    expect(reportOn(sixDeck, rounds(sixDeck, 1000, { bets })).status).toBe('too_few_rounds');
  });

  it('judges such stakes for each unit of first bet, and says how many rounds each measure needs', () => {
    const bets = (number) => [number % 100 === 0 ? 100_000 : 100];
    const honest = reportOn(sixDeck, rounds(sixDeck, 1000, { bets }));
    expect(honest).toMatchObject({
      status: 'too_few_rounds',
      roundsNeeded: 50_000,
      perUnit: { status: 'ok', roundsNeeded: 500 },
    });
    const act = ({ options }) => options.find(({ action }) => action === 'hit')?.action;
    expect(reportOn(sixDeck, rounds(sixDeck, 1000, { bets, act })).perUnit.status).toBe(
      'below_tolerance',
    );
  });

  it('allows for seven seats winning and losing together', () => {
    const bets = () => Array(7).fill(2);
    const tolerance = new Tolerance(sixDeck, analyses.get(sixDeck).standardDeviation);
    let squares = 0;
    for (const events of rounds(sixDeck, 5000, { bets })) {
      const { staked, paid } = takingsOf(events);
      squares += (paid - staked) ** 2;
      tolerance.add(bets());
    }
    expect(tolerance.margin / Z_999 / Math.sqrt(squares)).toBeCloseTo(1, 1);
  });
});
