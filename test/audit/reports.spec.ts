import { parse } from 'csv-parse/sync';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';

const casino = useCasino();
const FORMULA = '=1+1';
let auditor, doubled, voided;

/** Moves all that has happened so far to a moment in the past. */
const backdate = (time) =>
  casino.tamper(`
    UPDATE ledger_entries SET at = '${time}' WHERE at > '2021-01-01';
    UPDATE wallets SET posted_at = '${time}' WHERE posted_at > '2021-01-01';
    UPDATE rounds SET ended_at = '${time}' WHERE ended_at > '2021-01-01'`);

// In Rome, the first part falls on 28 March 2020 and the second on the 29th, a day of 23 hours.
beforeAll(async () => {
  const { operator } = casino;
  auditor = operator.auditor;
  const [roma, fun] = [
    await operator.createTable({ id: 'roma' }),
    await operator.createTable({ id: 'fun', currency: 'FUN' }),
  ];
  await (await casino.seatFor(roma, 'A 9 T', { playerId: 'Åse; Ørn', balance: 1000 })).play(100);
  const doubler = await casino.seatFor(roma, '5 T 4 2 T', { playerId: FORMULA, balance: 2000 });
  doubled = ok(await doubler.bet(200));
  await backdate('2020-03-28T22:59:59.999Z');

  await doubler.act(doubled, 'double');
  await operator.withdraw(FORMULA, 600);
  voided = ok(await (await casino.seatFor(roma, '2 9 3', { balance: 500 })).bet(300));
  await operator.post(`/rounds/${voided.id}/void`, { reason: '@cmd "è"\nnext' });
  await (await casino.seatFor(roma, '2 9 3', { balance: 100 })).bet(100);
  await (await casino.seatFor(fun, 'A 9 T', { balance: 100 })).play(100);
  await operator.sealed();
  await backdate('2020-03-28T23:00:00.000Z');
});

const report = (name, query) => auditor.read(`/audit/reports/${name}`, query);
const secondDay = { from: '2020-03-29', to: '2020-03-30', timeZone: 'Europe/Rome' };

it('reports revenue by day in a time zone, with play money apart', async () => {
  const { real, play } = await report('revenue', { timeZone: 'Europe/Rome' });
  const cashMainBets = { sideBetStakes: 0, sideBetPayouts: 0, sideBetRevenue: 0, bonusStaked: 0 };
  const place = { gameId: 'six-deck', tableId: 'roma', currency: 'EUR' };

  expect(real.rows).toEqual([
    {
      day: '2020-03-28',
      ...place,
      rounds: 1,
      stakes: 100,
      payouts: 250,
      grossGamingRevenue: -150,
      voids: 0,
      refunds: 0,
      mainGameRevenue: -150,
      freeChipPayouts: 0,
      cashRevenue: -150,
      ...cashMainBets,
    },
    {
      day: '2020-03-29',
      ...place,
      rounds: 1,
      stakes: 400,
      payouts: 0,
      grossGamingRevenue: 400,
      voids: 1,
      refunds: 300,
      mainGameRevenue: 400,
      freeChipPayouts: 0,
      cashRevenue: 400,
      ...cashMainBets,
    },
  ]);
  expect(real.totals).toEqual([
    {
      currency: 'EUR',
      rounds: 2,
      stakes: 500,
      payouts: 250,
      grossGamingRevenue: 250,
      voids: 1,
      refunds: 300,
      mainGameRevenue: 250,
      freeChipPayouts: 0,
      cashRevenue: 250,
      ...cashMainBets,
    },
  ]);
  expect(real.voids).toMatchObject([
    { roundId: voided.id, refund: 300, keyId: expect.any(String) },
  ]);
  expect(play.totals).toMatchObject([{ currency: 'FUN', grossGamingRevenue: -150 }]);
  expect((await report('revenue')).real.rows).toMatchObject([{ day: '2020-03-28', rounds: 2 }]);
});

it('reconciles a day with rounds open at both ends', async () => {
  expect(await report('reconciliation', secondDay)).toEqual({
    operator: 'acme',
    sweep: { stretches: 0, summedUntil: null, checkedSince: null, sumsUnlikeRows: 0 },
    generatedAt: expect.any(String),
    from: '2020-03-28T23:00:00.000Z',
    to: '2020-03-29T22:00:00.000Z',
    timeZone: 'Europe/Rome',
    balanced: true,
    currenciesTooLarge: [],
    roundsMissingFromLog: 0,
    roundsUnlikeLedger: 0,
    roundsRemoved: 0,
    gapsInLog: 0,
    roundsAmiss: [],
    real: [
      {
        currency: 'EUR',
        openingBalance: 2950,
        openingInPlay: 200,
        deposits: 600,
        withdrawals: 600,
        stakes: 600,
        payouts: 0,
        refunds: 300,
        externalDebits: 0,
        externalCredits: 0,
        grossGamingRevenue: 400,
        closingBalance: 2650,
        closingInPlay: 100,
        difference: 0,
        inPlayDifference: 0,
        owed: 0,
        owedRollbacks: 0,
      },
    ],
    play: [expect.objectContaining({ currency: 'FUN', closingBalance: 250 })],
  });
  expect(
    (await report('reconciliation', { to: secondDay.from, timeZone: 'Europe/Rome' })).real,
  ).toMatchObject([{ openingBalance: 0, closingBalance: 2950, closingInPlay: 200, difference: 0 }]);
});

it.each(['Asia/Tokyo', 'Pacific/Honolulu'])(
  'takes the first and last dates of all in %s',
  async (timeZone) => {
    const { real } = await report('revenue', { from: '0001-01-01', to: '9999-12-31', timeZone });
    expect(real.totals).toEqual((await report('revenue')).real.totals);
  },
);

it('reports an empty period', async () => {
  const period = { from: '2020-06-01', to: '2020-07-01' };

  expect((await report('revenue', period)).real).toEqual({
    rows: [],
    totals: [],
    voids: [],
    finishes: [],
    voidsByKey: [],
  });
  expect((await report('returns', period)).real).toEqual([]);
  expect((await report('reconciliation', period)).real).toMatchObject([
    { openingBalance: 2650, stakes: 0, closingBalance: 2650 },
  ]);
  expect(await report('revenue.csv', period)).toMatch(/^\uFEFFmoney,day,[\w,]+\r\n$/);
});

it('sets actual against theoretical return, and counts departures from the chart', async () => {
  const { real, play } = await report('returns', { gameId: 'six-deck' });

  expect(real).toMatchObject([
    { currency: 'EUR', rounds: 2, firstBets: 300, decisions: 1, offStrategyPercent: 100 },
  ]);
  expect(real[0].actualRtpPercent).toBeCloseTo((100 * (300 - 250)) / 300, 3);
  expect(real[0].theoreticalRtpPercent).toBeCloseTo(99.53, 2);
  expect(real[0].points.map(({ actualRtpPercent }) => Math.round(actualRtpPercent))).toEqual([
    250, 17,
  ]);
  expect(play).toMatchObject([{ currency: 'FUN', rounds: 1 }]);
});

it('searches the ledger', async () => {
  const amounts = async (query) =>
    (await auditor.all('/audit/entries', { limit: 2, ...query })).map(({ amount }) => amount);

  expect(await amounts({ playerId: FORMULA })).toEqual([-600, 0, -200, -200, 2000]);
  expect(await amounts({ roundId: doubled.id, kind: 'double' })).toEqual([-200]);
  expect(await amounts({ currency: 'fun', from: '2020-03-28T23:00:00Z' })).toEqual([
    250, -100, 100,
  ]);
});

describe('CSV', () => {
  const rows = async (path) => {
    const { text, headers } = await auditor.get(path);
    expect([text[0], headers['content-type']]).toEqual(['\uFEFF', 'text/csv; charset=utf-8']);
    return parse(text, { bom: true, columns: true });
  };

  it('keeps accents and numbers, and lets no text run as a formula', async () => {
    const entries = await rows('/audit/entries.csv');
    expect(entries).toContainEqual(
      expect.objectContaining({ playerId: 'Åse; Ørn', amount: '-100' }),
    );
    expect(entries).toContainEqual(
      expect.objectContaining({ playerId: `'${FORMULA}`, amount: '-600' }),
    );
    expect(await rows('/audit/rounds.csv?status=settled&tableId=roma')).toMatchObject([
      { playerIds: `'${FORMULA}` },
      { playerIds: 'Åse; Ørn' },
    ]);
    expect(await rows('/audit/reports/voids.csv')).toMatchObject([{ reason: '\'@cmd "è"\nnext' }]);
  });

  it('holds the same figures as JSON', async () => {
    const asText = (money) => (row) => ({
      money,
      ...Object.fromEntries(Object.entries(row).map(([k, v]) => [k, String(v)])),
    });
    const revenue = await report('revenue');
    const books = await report('reconciliation');

    expect(await rows('/audit/reports/revenue.csv')).toMatchObject([
      ...revenue.real.rows.map(asText('real')),
      ...revenue.play.rows.map(asText('play')),
    ]);
    expect(await rows('/audit/reports/reconciliation.csv')).toMatchObject([
      ...books.real.map(asText('real')),
      ...books.play.map(asText('play')),
    ]);
  });
});
