import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { Auditor, linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { events, ofRound } from '../support/edits';
import { openHouse } from '../wallet/outside';

const casino = useCasino();
const [PAIR, POKER] = USUAL_SIDE_BETS;
const BOTH = [
  { kind: 'pair', amount: 11 },
  { kind: 'poker', amount: 7 },
];
const BET = { bets: [{ amount: 100, sideBets: BOTH }] };
/** A mixed pair of kings against a 7, which makes no poker hand. Standing, it wins. */
const KINGS = 'KS 7 KH T';

async function openTable(terms = {}, operator = undefined) {
  operator ??= await casino.newOperator();
  ok(await operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS }));
  const limits = { minSideBet: 5, maxSideBet: 500 };
  const table = await operator.createTable({ gameId: 'sides', ...limits, ...terms });
  const seat = (cards, options) =>
    cards ? casino.seatFor(table, cards, options, operator) : operator.seat(table, options);
  return { operator, table, seat };
}

describe('a game with side bets', () => {
  it('shows their exact returns in its analysis and its table’s paytable', async () => {
    const { operator, table } = await openTable();
    const { houseEdgePercent, sideBets } = await operator.read('/games/sides/analysis');
    expect(houseEdgePercent).toBe(0.4673);
    expect(sideBets).toMatchObject([
      { kind: 'pair', houseEdgePercent: 6.1093 },
      { kind: 'poker', houseEdgePercent: 4.621 },
    ]);
    expect(table.sideBets).toEqual(sideBets);
    expect(sideBets[0].lines[0]).toEqual({ outcome: 'identical', pays: 25, chancePercent: 1.6077 });
  });

  it('passes them on to a game based on it or given its rules, unless they are taken away', async () => {
    const { operator, table } = await openTable();
    const make = async (game) =>
      ok(await operator.post('/games', { allowPlayerAdvantage: true, ...game }));
    expect((await make({ id: 'a', basedOn: 'sides', rules: {} })).sideBets).toEqual([PAIR, POKER]);
    expect((await make({ id: 'b', rules: table.rules })).rules).toEqual(table.rules);
    expect((await make({ id: 'c', basedOn: 'sides', sideBets: [] })).rules).toEqual(
      (await operator.read('/games/six-deck')).rules,
    );
  });

  const paying = (pays) => [{ kind: 'pair', pays: { ...PAIR.pays, ...pays } }];

  it.each([
    [{ sideBets: [{ ...PAIR, kind: 'lucky' }] }, 'sideBets[0].kind', 'not lucky'],
    [{ sideBets: [PAIR, POKER, PAIR] }, 'sideBets[2].kind', 'pair a second time'],
    [{ sideBets: paying({ flush: 5 }) }, 'sideBets[0].pays.flush', 'not a line of pair'],
    [{ sideBets: paying({ mixed: undefined }) }, 'sideBets[0].pays.mixed', 'from 1 to 1000'],
    [{ sideBets: paying({ mixed: 5.5 }) }, 'sideBets[0].pays.mixed', 'a whole number'],
    [{ sideBets: paying({ mixed: 1001 }) }, 'sideBets[0].pays.mixed', 'from 1 to 1000'],
    [{ sideBets: [{ kind: 'pair' }] }, 'sideBets[0].pays', 'is required'],
    [{ rules: { sideBets: paying({ mixed: '6' }) } }, 'rules.sideBets[0].pays.mixed', 'whole'],
    [{ rules: { sideBets: [PAIR] }, sideBets: [PAIR] }, 'sideBets', 'in rules as well'],
    [{}, 'rules', 'is required'],
  ])('is refused by name for %j', async (game, field, words) => {
    const { body } = await casino.operator.post('/games', { id: 'bad', ...game });
    expect(body).toMatchObject({
      code: 'invalid_request',
      errors: [{ field, message: expect.stringContaining(words) }],
    });
    expect(verdict(await casino.operator.get('/games/bad'))).toBe('404 not_found');
  });

  it('is refused if one favours the player, or returns less than the policy’s floor', async () => {
    const operator = await casino.newOperator();
    const kind = { id: 'kind', sideBets: [POKER, ...paying({ mixed: 8 })] };
    expect((await operator.post('/games', kind)).body).toMatchObject({
      code: 'invalid_rules',
      detail: expect.stringContaining(
        'side bet pair favours the player: the house edge is -1.6077%',
      ),
    });
    ok(await operator.post('/games', { ...kind, allowPlayerAdvantage: true }));

    ok(await operator.patch('/operator', { policy: { minReturnPercent: 95 }, reason: 'Licence' }));
    const { body } = await operator.post('/games', { id: 'poor', sideBets: [POKER, PAIR] });
    expect(body.detail).toContain('93.8907% on the side bet pair');
  });

  it.each([
    [{ maxBet: 10_006 }, [100, 1000]],
    [{ maxBet: 500 }, [100, 100]],
    [{ minSideBet: 2000 }, [2000, 2000]],
    [{ maxSideBet: 50 }, [50, 50]],
    [{ maxSideBet: 10_000 }, [100, 10_000]],
  ])('gives a table with %j side bets of %j', async (terms, range) => {
    const { table } = await openTable({ minSideBet: undefined, maxSideBet: undefined, ...terms });
    expect([table.minSideBet, table.maxSideBet]).toEqual(range);
  });

  it.each([
    [undefined, { maxBet: 2000 }, 200],
    [undefined, { maxBet: 200 }, 100],
    [undefined, { maxBet: 50_000 }, 1000],
    [undefined, { maxBet: 2000, maxSideBet: 1000 }, 1000],
    [10_000, { maxBet: 2000 }, 10_000],
    [10_000, { minBet: 200 }, 10_000],
  ])('takes a maxSideBet of %s through the change %j to %d', async (maxSideBet, change, after) => {
    const { operator, table } = await openTable({ minSideBet: undefined, maxSideBet });
    const changed = await operator.patch(`/tables/${table.id}`, { ...change, reason: 'A test' });
    expect(ok(changed).maxSideBet).toBe(after);
  });

  it('gives its tables limits for them, which no other table may have', async () => {
    const { operator, table } = await openTable({ minSideBet: undefined, maxSideBet: undefined });
    expect(table).toMatchObject({ minSideBet: 100, maxSideBet: 1000 });
    const plain = await operator.createTable();
    expect(plain).not.toHaveProperty('minSideBet');
    const faultIn = async ({ id }, change) =>
      (await operator.patch(`/tables/${id}`, { ...change, reason: 'A test' })).body.errors;
    expect(await faultIn(plain, { maxSideBet: 5 })).toMatchObject([{ field: 'maxSideBet' }]);
    expect(await faultIn(table, { maxSideBet: 99 })).toMatchObject([{ field: 'minSideBet' }]);
    expect(await faultIn(table, { maxSideBet: 10 ** 12 })).toMatchObject([{ field: 'maxSideBet' }]);
    expect(await faultIn(table, { minSideBet: 1 })).toBeUndefined();
    const asked = { id: 'x', gameId: 'six-deck', currency: 'EUR', minBet: 2, maxBet: 2 };
    expect(verdict(await operator.post('/tables', { ...asked, minSideBet: 1 }))).toBe(
      '422 invalid_table',
    );
  });
});

describe('a side bet', () => {
  it('is part of the bet’s debit, shows at the deal, and is paid with the one payout', async () => {
    const { operator, seat } = await openTable();
    const player = await seat(KINGS);
    const dealt = ok(await player.bet({ bets: [{ amount: 100, sideBets: BOTH.toReversed() }] }));
    expect(dealt).toMatchObject({ staked: 118, paid: 0, balance: 9882 });
    expect(dealt.seats[0].sideBets).toEqual([
      { kind: 'pair', stake: 11, outcome: 'mixed', payout: 77 },
      { kind: 'poker', stake: 7, outcome: 'lose', payout: 0 },
    ]);

    const round = await player.finish(dealt);
    expect(round).toMatchObject({ paid: 277, balance: 10_159 });
    const entries = await operator.entries(player.playerId);
    expect(entries.map(({ amount }) => amount)).toEqual([10_000, -118, 277]);
    expect((await player.read('/sessions/current')).lastBets).toEqual([
      { seat: 1, ...BET.bets[0] },
    ]);
    expect(
      await casino.sql(
        `SELECT type, outcome, amount FROM round_events WHERE round_id = $1 AND kind = 'pair' ORDER BY seq`,
        [round.id],
      ),
    ).toEqual([
      { type: 'side_bet_placed', outcome: null, amount: 11 },
      { type: 'side_bet_decided', outcome: 'mixed', amount: 77 },
      { type: 'side_bet_settled', outcome: 'mixed', amount: 77 },
    ]);
  });

  it('goes through an operator’s wallet in one debit and one credit', async () => {
    const house = await openHouse(casino);
    const { table } = await openTable({}, house.operator);
    const player = await house.seat(KINGS, table);
    const { id } = await player.play(BET);
    expect(house.wallet.story(player)).toEqual(['debit 118', 'credit 277']);
    expect(await house.operator.replay(id)).toMatchObject({ verified: true });
  });

  it('is refused by name, and moves nothing', async () => {
    const { operator, seat } = await openTable();
    const player = await seat();
    const refusalOf = async (by, ...sideBets) => {
      const { body } = await by.bet({ bets: [{ amount: 100, sideBets }] });
      return `${body.code}: ${body.detail}`;
    };
    const elsewhere = await operator.seat(await operator.createTable());
    expect([
      await refusalOf(player, { kind: 'lucky', amount: 5 }),
      await refusalOf(elsewhere, BOTH[0]),
      await refusalOf(player, ...BOTH, BOTH[1]),
      await refusalOf(player, { kind: 'pair', amount: 4 }),
      await refusalOf(player, { kind: 'poker', amount: 501 }),
      await refusalOf(player, { kind: 'poker', amount: 0 }),
    ]).toEqual([
      'invalid_bet: This game has no side bet lucky: it has pair and poker.',
      'invalid_bet: This game has no side bet pair: it has none.',
      'invalid_request: bets[0].sideBets must not name poker twice.',
      'invalid_bet: The side bet pair must be from 5 to 500, not 4.',
      'invalid_bet: The side bet poker must be from 5 to 500, not 501.',
      expect.stringContaining('invalid_request: bets[0].sideBets[0].amount must be'),
    ]);
    for (const { playerId } of [player, elsewhere])
      expect(await operator.entries(playerId)).toHaveLength(1);
  });

  it('counts towards the balance, the session’s cap and the player’s limits', async () => {
    const { operator, seat } = await openTable();
    expect(verdict(await (await seat(null, { balance: 117 })).bet(BET))).toBe(
      '422 insufficient_funds',
    );
    expect(verdict(await (await seat(null, { maxBet: 117 })).bet(BET))).toBe('422 invalid_bet');

    const player = await seat(KINGS);
    const limit = (kind, amount) => ({ kind, period: 'day', currency: 'EUR', amount });
    const limits = [limit('stake', 235), limit('loss', 200)];
    ok(await operator.patch(`/players/${player.playerId}`, { limits, reason: 'Asked for' }));
    await player.play(BET);
    expect((await player.bet(BET)).body).toMatchObject({
      code: 'limit_exceeded',
      limit: { kind: 'stake', remaining: 117 },
    });
  });

  it('is returned by a void, whose price has what it had won', async () => {
    const { operator, seat } = await openTable();
    const player = await seat(KINGS);
    const { id } = ok(await player.bet(BET));
    ok(await operator.post(`/rounds/${id}/void`, { reason: 'A fault' }));
    expect(await player.read(`/rounds/${id}`)).toMatchObject({
      paid: 118,
      balance: 10_000,
      seats: [{ sideBets: BOTH.map(({ amount }) => ({ outcome: 'void', payout: amount })) }],
    });
    expect((await operator.read('/audit/reports/revenue')).real).toMatchObject({
      totals: [{ refunds: 118, sideBetStakes: 0, sideBetPayouts: 0 }],
      voids: [{ wouldHaveStaked: 118, wouldHavePaid: 277, houseGain: 159 }],
    });
  });
});

describe('the evidence of a log with both formats', () => {
  let operator, auditor, ada, bo, replies, solo, shared;

  beforeAll(async () => {
    const house = await openTable();
    operator = house.operator;
    auditor = await Auditor.of(operator);
    ada = await house.seat(KINGS, { playerId: 'ada' });
    replies = [ok(await ada.bet(BET))];
    replies.push((solo = await ada.finish(replies[0])));
    await (await operator.seat(await operator.createTable({ currency: 'NOK' }))).play();

    const terms = { mode: 'shared', seats: 3, bettingSeconds: 2, turnSeconds: 1, minSideBet: 1 };
    const table = await operator.createTable({ gameId: 'sides', currency: 'SEK', ...terms });
    bo = await operator.seat(table, { playerId: 'bo' });
    const cy = await operator.seat(table, { playerId: 'cy' });
    replies.push(ok(await bo.bet(BET)), ok(await cy.bet()));
    shared = await eventually(async () => {
      const round = await bo.read(`/rounds/${replies.at(-1).id}`);
      return round.endedAt && round;
    });
    replies.push(shared);
    await operator.sealed();
  });
  afterAll(() => auditor.remove());

  it('verifies, with its receipts and books, and passes an audit', async () => {
    const files = await auditor.fetch();
    expect(linesIn(files.log).flatMap(({ record }) => record?.format ?? [])).toEqual([2, 1, 2]);
    const passed = { status: 0, rounds: 3, warnings: [] };
    expect(await auditor.verify({ ...files, receipts: replies })).toMatchObject(passed);
    expect(await auditor.audit()).toMatchObject(passed);
    const { stdout } = await auditor.run(files, '--round', solo.id);
    expect(stdout).toMatch(/Seat 1, pair: mixed, paid .*0\.77/);
  });

  it('fails a reply whose side bet is not the signed one', async () => {
    const forged = structuredClone(solo);
    forged.seats[0].sideBets[1].payout = 70;
    const { status, said } = await auditor.verify({
      ...(await auditor.fetch()),
      receipts: [forged],
    });
    expect([status, said]).toEqual([1, expect.stringContaining('seats does not follow')]);
  });

  it('shows them apart in revenue, by player, in the feed and in the return monitor', async () => {
    const split = { sideBetStakes: 18, sideBetPayouts: 77, sideBetRevenue: -59 };
    const { real } = await operator.read('/audit/reports/revenue');
    expect(real.totals.slice(0, 2)).toMatchObject([
      { stakes: 118, grossGamingRevenue: -159, mainGameRevenue: -100, ...split },
      { currency: 'NOK', sideBetStakes: 0 },
    ]);
    expect(await operator.read('/audit/reports/revenue.csv')).toContain(',18,77,-59,-100');

    const players = (await operator.read('/audit/reports/players')).real;
    const of = (rows, id) => rows.find(({ playerId }) => playerId === id);
    const won = shared.seats[0].sideBets.reduce((sum, { payout }) => sum + payout, 0);
    expect(['ada', 'bo', 'cy'].map((id) => of(players, id))).toMatchObject([
      split,
      { sideBetStakes: 18, sideBetPayouts: won },
      { sideBetStakes: 0, sideBetPayouts: 0 },
    ]);

    const { items } = await operator.read('/audit/feed');
    expect(of(items, 'ada').sideBets).toEqual(
      solo.seats[0].sideBets.map((sideBet) => ({ seat: 1, ...sideBet })),
    );
    expect(of(items, 'cy').sideBets).toEqual([]);

    expect((await operator.read('/audit/reports/returns', { currency: 'EUR' })).real).toMatchObject(
      [
        {
          staked: 100,
          actualRtpPercent: 200,
          wrongPayouts: 0,
          sideBets: [
            { kind: 'pair', staked: 11, actualRtpPercent: 700, status: 'too_few_rounds' },
            { kind: 'poker', staked: 7, paid: 0, theoreticalRtpPercent: 95.379 },
          ],
        },
      ],
    );
  });

  it('fails the replay, the export and the monitor once a side bet is altered', async () => {
    await casino.tamper(
      ofRound(solo.id, events(`replace(line, 'is:mixed $77', 'is:identical $286')`)),
    );
    const { checks } = await operator.replay(solo.id);
    expect(checks.find(({ name }) => name === 'payouts')).toMatchObject({
      ok: false,
      detail: expect.stringContaining('expected "mixed", stored "identical"'),
    });
    expect((await auditor.verify(await auditor.fetch())).failed).toContain('payouts');
    expect((await operator.read('/audit/reports/returns', { currency: 'EUR' })).real).toMatchObject(
      [{ status: 'wrong_payouts', wrongPayoutRoundIds: [solo.id] }],
    );
  });
});
