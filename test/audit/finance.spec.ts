import { randomUUID } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { timeFormatIn } from '../../src/infra/common/calendar';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { openHouse, WINS } from '../wallet/outside';

const casino = useCasino();
const csv = async (operator, name, query = {}) =>
  parse(await operator.read(`/audit/${name}.csv`, query), { bom: true, columns: true });
const deposit = async (operator, playerId, currency, body) =>
  ok(
    await operator.post(`/wallets/${encodeURIComponent(playerId)}/${currency}/deposits`, body, {
      'Idempotency-Key': randomUUID(),
    }),
  );

describe('a CSV file', () => {
  it('has each amount in the currency’s own units too', async () => {
    const operator = await casino.newOperator();
    ok(await operator.post('/currencies', { code: 'USDT', decimals: 6 }));
    for (const currency of ['EUR', 'JPY', 'KWD', 'USDT'])
      await deposit(operator, 'ann', currency, { amount: 1205 });
    const expected = { EUR: '12.05', JPY: '1205', KWD: '1.205', USDT: '0.001205' };

    const entries = await csv(operator, 'entries');
    const books = await csv(operator, 'reports/reconciliation');
    for (const [currency, amount] of Object.entries(expected)) {
      const own = (row) => row.currency === currency;
      expect(entries.find(own)).toMatchObject({
        amount: '1205',
        amountDecimal: amount,
        cashierDecimal: `-${amount}`,
      });
      expect(books.find(own)).toMatchObject({ deposits: '1205', depositsDecimal: amount });
    }
  });

  it('has every time in the chosen zone, and decimals for money but not for counts', async () => {
    const { operator, seat } = await openHouse(casino);
    await (await seat(WINS)).play(250);
    const { id } = ok(await (await seat(WINS)).bet(300));
    ok(await operator.post(`/rounds/${id}/void`, { reason: 'A fault' }));

    for (const [name, column] of [
      ['rounds', 'endedAt'],
      ['entries', 'at'],
      ['wallet-calls', 'createdAt'],
      ['reports/voids', 'at'],
    ]) {
      const [[utc], [local]] = [
        await csv(operator, name),
        await csv(operator, name, { timeZone: 'Asia/Kolkata' }),
      ];
      expect([utc[column].slice(23), local[column].slice(23)]).toEqual(['Z', '+05:30']);
      expect(Date.parse(local[column])).toBe(Date.parse(utc[column]));
    }
    expect(await csv(operator, 'reports/voids')).toMatchObject([{ refundDecimal: '3.00' }]);
    const [revenue] = await csv(operator, 'reports/revenue');
    expect(revenue).toMatchObject({ stakesDecimal: '2.50', grossGamingRevenueDecimal: '-2.50' });
    expect(revenue).not.toHaveProperty('roundsDecimal');
    expect((await csv(operator, 'rounds'))[1]).toMatchObject({
      paidDecimal: '5.00',
      playerPaidDecimal: '',
    });
  });

  it.each([
    ['Europe/Rome', '2026-11-30T23:30:00.000Z', '2026-12-01T00:30:00.000+01:00'],
    ['Europe/Rome', '2026-10-25T00:15:00.000Z', '2026-10-25T02:15:00.000+02:00'],
    ['Europe/Rome', '2026-10-25T01:15:00.000Z', '2026-10-25T02:15:00.000+01:00'],
    ['America/St_Johns', '2027-01-01T00:00:00.001Z', '2026-12-31T20:30:00.001-03:30'],
    ['Europe/London', '2027-01-01T00:00:00.000Z', '2027-01-01T00:00:00.000Z'],
    ['Europe/Rome', 'infinity', 'infinity'],
  ])('writes a time in %s: %s', (zone, time, expected) => {
    expect(timeFormatIn(zone)(time)).toBe(expected);
  });

  it('gives any text back when one leading apostrophe is removed', async () => {
    const operator = await casino.newOperator();
    const ids = ['-Nx3a', "'-Nx3a", "''-Nx3a", "'plain", "o'brien", '=1+1'];
    for (const id of ids) await deposit(operator, id, 'EUR', { amount: 1 });

    const cells = (await csv(operator, 'entries')).map(({ playerId }) => playerId);
    expect(cells.filter((cell) => /^[-=]/.test(cell))).toEqual([]);
    expect(cells.map((cell) => cell.replace(/^'/, '')).sort()).toEqual(ids.sort());
  });
});

it('finds each entry by its id, and a transfer by its reference', async () => {
  const { operator, seat } = await openHouse(casino);
  await (await seat(WINS)).play();
  await (
    await casino.seatFor(await operator.createTable({ currency: 'FUN' }), WINS, {}, operator)
  ).play();
  const transfer = await deposit(operator, 'ann', 'FUN', { amount: 7, reference: 'pay-1' });
  const find = (query, as = operator) => as.all('/audit/entries', query);

  const entries = await find({});
  expect(new Set(entries.map(({ kind, external }) => `${kind} ${external}`)).size).toBe(5);
  for (const entry of entries) expect(await find({ transactionId: entry.id })).toEqual([entry]);
  expect(await find({ reference: 'pay-1', currency: 'FUN' })).toMatchObject([{ id: transfer.id }]);
  for (const query of [
    { reference: 'pay-2' },
    { transactionId: transfer.id, reference: 'pay-2' },
    { transactionId: transfer.id, playerId: 'bob' },
    { transactionId: 'ffffffff-ffff-ffff-ffff-ffffffffffff' },
    { transactionId: '00000000-0000-0000-0000-000000000000' },
  ])
    expect(await find(query)).toEqual([]);
  expect(await find({ transactionId: transfer.id }, casino.operator)).toEqual([]);
  expect(await find({ reference: 'pay-1' }, casino.operator)).toEqual([]);
});

it('marks a round in a list as owed until the wallet takes its credit', async () => {
  const { operator, wallet, seat, quiet } = await openHouse(casino);
  const player = await seat(WINS);
  const mend = wallet.fail({ type: 'credit' });
  await player.play(2500);
  const list = () => operator.all('/audit/rounds', { playerId: player.playerId });

  expect(await list()).toMatchObject([
    { status: 'settled', owed: 5000, playerOwed: 5000, freeChipValue: 0 },
  ]);
  mend();
  await quiet();
  expect(await list()).toMatchObject([{ owed: 0, playerOwed: 0 }]);
});
