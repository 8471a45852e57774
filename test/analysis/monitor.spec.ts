import { Monitor } from '../../src/game/analysis/monitor';
import { Z_999 } from '../../src/game/analysis/statistics';
import { chartActionIn, chartOf } from '../../src/game/analysis/strategy';
import { rankOf } from '../../src/game/engine/card';
import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { optionFor } from '../../src/game/engine/turn';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { analyzeOffThread } from '../../src/lab/analyze-off-thread';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { placeBets, playRound, stackedShoe } from '../support/play';

const analyses = new Map();
beforeAll(async () => {
  for (const rules of [sixDeck, singleDeck]) analyses.set(rules, await analyzeOffThread(rules));
});

function* rounds(
  rules,
  count,
  { dealtAs = rules, bets = () => [100], sideBets, act, rig = (s) => s } = {},
) {
  const chart = chartOf(rules, analyses.get(rules).strategy);
  for (let number = 0; number < count; number++) {
    const seeds = { serverSeed: new Uint8Array(32), clientSeeds: [String(number)] };
    const round = new Round(dealtAs, rig(shuffledShoe(nodeHashes, seeds, rules.decks), number));
    placeBets(
      round,
      bets(number).map((amount, index) => ({ seat: index + 1, amount, sideBets })),
    );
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

  describe('with free chips', () => {
    function withChip(shoe, actions, cashSeats = []) {
      const round = new Round(sixDeck, stackedShoe(shoe));
      round.bet(1, 100, 'grant');
      for (const seat of cashSeats) round.bet(seat, 300);
      round.deal();
      for (const action of actions) round.act(action);
      return round.events;
    }

    it('counts only the seats with cash in the return and the decisions, and every card', () => {
      const alone = withChip('5S 6D 4H 2C TD TC', ['double']);
      const beside = withChip('5S TS TD 4H 9H TC', ['stand', 'stand'], [2]);
      expect(reportOn(sixDeck, [alone, beside])).toMatchObject({
        rounds: 1,
        firstBets: 300,
        staked: 300,
        paid: 0,
        decisions: 1,
        offStrategyDecisions: 0,
        wrongPayouts: 0,
        impossibleRounds: 0,
        cardsDealt: 12,
      });
    });

    it('flags a chip that was paid out, and a chip that surrendered', () => {
      const asChip = ([bet, ...rest]) => [{ ...bet, grantId: 'grant' }, ...rest];
      const rules = { ...sixDeck, surrender: true, holeCard: 'peek' };
      const monitor = new Monitor(rules, analyses.get(sixDeck));
      const surrendered = playRound(rules, { shoe: 'TS 9D 6H 7C', actions: ['surrender'] }).events;
      expect([blackjack(), surrendered].map((events) => monitor.add(asChip(events)))).toEqual([
        'mispaid',
        'impossible',
      ]);
    });
  });

  it('takes a round that never settled for impossible, and divides nothing by zero', () => {
    const round = new Round(sixDeck, stackedShoe('5S 6D 4H'));
    round.bet(1, 100);
    round.deal();
    round.void();
    expect(reportOn(sixDeck, [round.events])).toMatchObject({
      impossibleRounds: 1,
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
      bets: (number) => [wagerTotalsOf(played[number]).paid > 100 ? 200 : 100],
    });
    expect(reportOn(sixDeck, foreseen).status).toBe('above_tolerance');
  });

  it('gives a verdict when one bet outweighs the rest', () => {
    const bets = (number) => [number === 0 ? 1_000_000 : 100];
    expect(reportOn(sixDeck, rounds(sixDeck, 1000, { bets })).status).toBe('ok');
  });

  it('judges mixed stakes as soon as it would judge equal ones', () => {
    const bets = (number) => [number % 100 === 0 ? 100_000 : 100];
    const honest = reportOn(sixDeck, rounds(sixDeck, 1000, { bets }));
    expect(honest).toMatchObject({
      status: 'ok',
      roundsNeeded: 500,
    });
    const act = ({ options }) => options.find(({ action }) => action === 'hit')?.action;
    expect(reportOn(sixDeck, rounds(sixDeck, 1000, { bets, act })).status).toBe('below_tolerance');
  });

  it('allows for seven seats winning and losing together', () => {
    const bets = () => Array(7).fill(2);
    const played = [...rounds(sixDeck, 5000, { bets })];
    const squares = played
      .map((events) => wagerTotalsOf(events))
      .reduce((sum, { staked, paid }) => sum + (paid - staked) ** 2, 0);
    const { tolerancePercent, firstBets } = reportOn(sixDeck, played);
    const margin = (tolerancePercent * firstBets) / 100;
    expect(margin / Z_999 / Math.sqrt(squares)).toBeCloseTo(1, 1);
  });
});

describe('the monitor of side bets', () => {
  const game = { ...sixDeck, sideBets: USUAL_SIDE_BETS };
  const sideBets = [{ kind: 'pair', amount: 10 }];
  const mixed = () => playRound(game, { sideBets, shoe: 'KS 7D KH TC', actions: ['stand'] }).events;
  beforeAll(() => analyses.set(game, analyses.get(sixDeck)));

  it('judges each apart, and leaves the main game’s figures as they would be without', () => {
    const { sideBets: apart, ...main } = reportOn(game, rounds(game, 4000, { sideBets }));
    expect({ ...main, sideBets: [] }).toEqual(reportOn(sixDeck, rounds(sixDeck, 4000)));
    expect(apart).toMatchObject([
      { kind: 'pair', status: 'ok', staked: 40_000, roundsNeeded: 3125 },
      { kind: 'poker', status: 'too_few_rounds', rounds: 0, actualRtpPercent: null },
    ]);
  });

  it('flags one that wins too often, though each payout is right', () => {
    const played = [...rounds(game, 3000, { sideBets }), ...Array.from({ length: 200 }, mixed)];
    expect(reportOn(game, played)).toMatchObject({
      wrongPayouts: 0,
      sideBets: [{ status: 'above_tolerance' }, {}],
    });
  });

  it('does not call the game ok while one of its side bets is not', () => {
    const isWin = (events) => events.some(({ kind, outcome }) => kind && outcome === 'identical');
    const played = [...rounds(game, 4000, { sideBets })].filter((events) => !isWin(events));
    expect(reportOn(game, played).status).toBe('side_bet_outside_tolerance');
  });

  const ofType = (type, change) => (event) => (event.type === type ? change(event) : event);

  it.each([
    ['paid short', ofType('side_bet_settled', (event) => ({ ...event, amount: 60 }))],
    ['shown and never paid', ofType('side_bet_settled', () => [])],
    [
      'shown as more than it paid',
      ofType('side_bet_decided', (event) => ({ ...event, amount: 260 })),
    ],
    ['paid twice', ofType('side_bet_settled', (event) => [event, event])],
    [
      'called a loss throughout',
      (e) => (e.outcome === 'mixed' ? { ...e, outcome: 'lose', amount: 0 } : e),
    ],
  ])('flags a win that was %s', (_, edit) => {
    expect(reportOn(game, [mixed()]).wrongPayouts).toBe(0);
    expect(reportOn(game, [mixed().flatMap(edit)]).status).toBe('wrong_payouts');
  });

  it('calls one impossible in a game that lacks it', () => {
    expect(reportOn(sixDeck, [mixed()]).status).toBe('impossible_rounds');
  });
});
