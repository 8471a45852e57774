// What an auditor reads, word for word.
import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { describeEvents, handHistoryOf } from '../../src/verifier/output/hand-history';
import { moneyIn } from '../../src/verifier/output/money-text';
import { findingText, summaryText } from '../../src/verifier/output/text';
import { resultOf } from '../../src/verifier/receipts/contrast';
import { playRound, stackedShoe } from '../support/play';
import { saying, soloRound } from './sample-books';
import { sampleRecord } from './sample-log';

it('tells each event of a round', () => {
  const round = playRound(
    { ...singleDeck, sideBets: USUAL_SIDE_BETS },
    {
      sideBets: [{ kind: 'pair', amount: 10 }],
      shoe: '8S AD 8H 6C 3C AS TD 4H',
      actions: ['insure', 'split', 'hit'],
    },
  );
  round.act('stand', 'timeout');
  expect(describeEvents(round.events, 'EUR')).toEqual([
    'Seat 1 bets 1.00 EUR',
    'Seat 1 bets 0.10 EUR on pair',
    'Seat 1 gets 8S: 8S (8)',
    'Dealer gets AD: AD (soft 11)',
    'Seat 1 gets 8H: 8S 8H (16)',
    'Dealer takes a card face down',
    'Seat 1, pair: mixed, worth 0.70 EUR',
    'Seat 1 insures for 0.50 EUR',
    'Seat 1, hand 1 splits for 1.00 EUR',
    'Seat 1, hand 1 gets 3C: 8S 3C (11)',
    'Seat 1, hand 2 gets AS: 8H AS (soft 19)',
    'Seat 1, hand 1 hits',
    'Seat 1, hand 1 gets TD: 8S 3C TD (21)',
    'Seat 1, hand 2 stands (time ran out)',
    'Dealer turns up 6C: AD 6C (soft 17)',
    'Dealer gets 4H: AD 6C 4H (soft 21)',
    'Seat 1, pair: mixed, paid 0.70 EUR',
    'Seat 1: insurance pays 0.00 EUR',
    'Seat 1, hand 1: push with 8S 3C TD (21), staked 1.00 EUR, paid 1.00 EUR',
    'Seat 1, hand 2: lose with 8H AS (soft 19), staked 1.00 EUR, paid 0.00 EUR',
    'The round is settled',
  ]);
});

const claim = {
  roundId: 'r',
  playerId: 'ada',
  seats: [1, 2],
  currency: 'EUR',
  staked: 200,
  paid: 400,
};

it('tells the rules in words', () => {
  const record = sampleRecord(10);
  const rules = {
    ...record.rules,
    decks: 6,
    holeCard: 'peek',
    dealerHitsSoft17: true,
    blackjackPays: '6:5',
    spadeBlackjackPays: 'none',
    doubleMin: 9,
    doubleMax: 11,
    maxHands: 1,
    surrender: true,
    insurance: false,
    evenMoney: false,
    charlieCards: 5,
    sideBets: [{ kind: 'pair', pays: { mixed: 6, identical: 25, sameColour: 12 } }],
  };
  expect(handHistoryOf({ ...record, format: 3, rules }).slice(2, 12)).toEqual([
    '  Rules       6 decks, shuffled before every round.',
    ...[
      'The dealer takes a face-down card, and checks for blackjack before the players decide.',
      'The dealer draws to 16, and hits a soft 17.',
      'Blackjack pays 6:5.',
      'Two cards that total 9 to 11 may be doubled.',
      'Pairs cannot be split.',
      'A hand may be surrendered for half its bet.',
      'There is no insurance.',
      'A hand of 5 cards that is not bust wins 1:1, unless the dealer has a blackjack.',
      'The side bet pair pays: identical 25:1, same colour 12:1, mixed 6:1.',
    ].map((sentence) => `${' '.repeat(14)}${sentence}`),
  ]);
});

it('tells a whole round, or says why it cannot', () => {
  const voided = sampleRecord(10);
  const record = {
    ...voided,
    rules: { decks: 1, holeCard: 'peek', sideBets: [{ kind: 'pair' }] },
    events: voided.events.with(2, { ...voided.events[2], at: 'noon' }),
    void: { reason: 'A fault', keyId: null },
  };
  expect(handHistoryOf(record)).toEqual([
    `Round ${record.id}`,
    '  Table       table-1 of acme, playing single-deck',
    '  Rules       These rules cannot be played: {"decks":1,"holeCard":"peek","sideBets":[{"kind":"pair"}]}',
    '  Played      2026-03-01T00:01:40.000Z to 2026-03-01T00:01:40.000Z',
    `  Commitment  ${record.serverSeedHash}`,
    `  Seed        ${record.serverSeed}`,
    '',
    '    0  00:01:40.000  Seat 1 bets 5.00 EUR',
    '    1  00:01:40.000  Seat 1: void with no cards, staked 5.00 EUR, paid 5.00 EUR',
    '    2  ?  The round is void, and every stake is returned',
    '',
    '  Voided by the command line: "A fault"',
    '  Player "p-0" (seat 1; no client seed) staked 5.00 EUR and was paid 5.00 EUR',
  ]);
  expect(handHistoryOf({ ...record, tableId: 7 })).toEqual([
    'This round cannot be shown: its tableId is not text.',
  ]);
  expect([moneyIn('GOLD')(7), moneyIn('EUR')(-7)]).toEqual(['7 minor units of GOLD', '-0.07 EUR']);
});

describe('a report', () => {
  const passed = {
    verified: true,
    authenticated: true,
    partial: false,
    filter: {},
    checkpoint: { origin: 'ventuno/acme', size: 9, rootHash: 'ROOT', verifierKey: 'KEY' },
    rounds: 1,
    checks: [{ name: 'log', ok: true }],
    warnings: [],
    warningCount: 0,
    verdict: 'verified',
    unchecked: [],
    uncheckedCount: 0,
  };
  const endOf = (summary) => summaryText({ ...passed, ...summary }, 0);

  it('says what passed', () => {
    expect(endOf({})).toBe(`Log     ventuno/acme, size 9, root ROOT
Key     KEY
Export  the whole log

  ok      log          the signed log holds exactly these records

Verified: 1 round.
`);
  });

  it('says where each finding is, and all that the rounds were held against', () => {
    const finding = { check: 'log', message: 'wrong', roundId: null };
    const said = [
      { line: null },
      { line: 2, roundId: 'r' },
      { file: 'books', line: null },
      { file: 'receipts', line: 3 },
    ].map((where) => `${findingText({ ...finding, ...where })}\n`);
    const balances = [100, 250, 7].map((balance) => ({
      currency: balance > 7 ? 'EUR' : 'JPY',
      balance,
    }));
    const price = { currency: 'EUR', wouldHaveStaked: 200, wouldHavePaid: 400 };
    const summary = {
      ...passed,
      verdict: 'failed',
      authenticated: false,
      partial: true,
      filter: { tableId: 't' },
      rounds: 1200,
      checks: [{ name: 'log', ok: false }],
      warnings: [
        { check: 'seeds', roundId: null, message: 'replaced' },
        { check: 'gaps', roundId: 'r', message: 'a gap' },
      ],
      warningCount: 2,
      books: { size: 5, coveredRounds: 1, upgradedAt: 'noon', balances },
      receipts: {
        count: 3,
        agreed: 2,
        notCovered: 1,
        claims: [claim, { ...claim, playerId: null }],
      },
      audit: {
        priced: [{ roundId: 'v', how: 'voided', ...price }],
        reportsCheckedTo: 'midnight',
        state: 'unchanged',
      },
    };

    expect(said.join('') + summaryText(summary, said.length)).toBe(`Export [log] wrong
Line 2, round r [log] wrong
Books [log] wrong
Receipts, line 3 [log] wrong
Warning [seeds] replaced
Warning, round r [gaps] a gap

Log     ventuno/acme, size 9, root ROOT
Key     KEY
Export  the part that matches {"tableId":"t"}
Books   5 entries, begun by the upgrade of noon, which cover 1 round
        3.50 EUR in 2 built-in wallets, open stakes included
        7 JPY in 1 built-in wallet, open stakes included
Replies 3 receipts: 2 confirmed by the logs, 1 not covered
        round r: seats 1, 2 of the player "ada", with 2.00 EUR staked and 4.00 EUR paid
        round r: no seat and no money, as for someone who only watched
Priced  round v, voided: by the chart it would have paid 4.00 EUR on 2.00 EUR
Reports compared with the logs up to midnight
State   left as it was, so the next run meets the same findings unless it is given --accept

  FAILED  log
  read    2 warnings, above

NOT VERIFIED: 4 discrepancies in an export of 1,200 rounds.
The signer is not authenticated.
`);
  });

  it('says what it has not shown', () => {
    expect(endOf({ filter: { tableId: 't' } })).toContain('not that none was left out');
    const audit = { priced: [], reportsCheckedTo: null, state: 'moved_on' };
    expect(endOf({ audit })).toContain('Reports not checked');

    const of = (count) => ({
      warnings: Array(count).fill({ check: 'gaps', roundId: null, message: 'a gap' }),
      audit: { ...audit, priced: Array(count).fill({ currency: 'EUR' }) },
    });
    expect(endOf(of(50))).not.toContain('more');
    const lines = endOf(of(52)).split('\n');
    expect(lines.filter((line) => /^(Warning|Priced)/.test(line))).toHaveLength(102);
    expect(lines.filter((line) => line.endsWith(' 2 more, which --json lists'))).toHaveLength(2);
  });
});

describe('a hand with a free chip or a Charlie', () => {
  function toldOf(shoe, actions, grantId, rules = sixDeck) {
    const round = new Round(rules, stackedShoe(shoe));
    round.bet(1, 500, grantId);
    round.deal();
    for (const action of actions) round.act(action);
    return { events: round.events, told: describeEvents(round.events, 'EUR') };
  }

  it('tells the chip apart from cash', () => {
    const { events, told } = toldOf('5S TD 5H TC TH', ['double'], 'g');
    expect([told[0], told.at(-2)]).toEqual([
      'Seat 1 bets a free chip of 5.00 EUR, from the grant "g"',
      'Seat 1: push with 5S 5H TC (20), staked a free chip of 5.00 EUR and 5.00 EUR, paid 5.00 EUR, and the chip returns',
    ]);
    expect(resultOf({ events, currency: 'EUR' })).toBe(
      '5.00 EUR plus a free chip staked and 5.00 EUR paid',
    );
    expect(handHistoryOf(soloRound(1, { grantId: 'g' })).at(-1)).toContain(
      'staked 0.00 EUR plus a free chip and was paid 0.00 EUR',
    );
  });

  it('keeps the chip with the first hand of a split', () => {
    const { told } = toldOf('8S 7D 8H TC TH TS', ['split', 'stand', 'stand'], 'g', {
      ...sixDeck,
      holeCard: 'peek',
    });
    expect(told.slice(-3, -1)).toEqual(
      saying('staked a free chip of 5.00 EUR, paid 5.00 EUR', 'staked 5.00 EUR, paid 10.00 EUR'),
    );
  });

  it('names the Charlie', () => {
    const { told } = toldOf('2S TD 2H 3C 4C 2D 4H', ['hit', 'hit', 'hit'], undefined, {
      ...sixDeck,
      holeCard: 'peek',
      charlieCards: 5,
    });
    expect(told.at(-2)).toBe(
      'Seat 1: 5-card Charlie with 2S 2H 4C 2D 4H (14), staked 5.00 EUR, paid 10.00 EUR',
    );
  });
});
