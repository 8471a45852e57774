import { parse } from 'csv-parse/sync';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';

const casino = useCasino();
const HALVES = [4_504_499_999_995_495n, 4_504_499_999_995_496n];
const WHOLE = HALVES[0] + HALVES[1];

const rowsOf = async (operator, name) =>
  parse(await operator.read(`/audit/reports/${name}.csv`), { bom: true, columns: true });

const currenciesOf = (rows) => rows.map(({ currency }) => currency);

/** One player has a round in euros, and two in kroner whose amounts are exact but whose sum is not. */
async function openCasinoWithLargeRounds(end) {
  const operator = await casino.newOperator();
  const seat = async (currency, cards) =>
    casino.seatFor(await operator.createTable({ currency }), cards, { playerId: 'ada' }, operator);
  const player = await seat('EUR', 'A 9 T');
  await player.play();
  for (const amount of HALVES) {
    const rich = await seat('NOK', '2 9 3');
    const { id } = await end(operator, rich, ok(await rich.bet()));
    await casino.tamper(`
      UPDATE rounds SET staked = ${amount}, paid = CASE status WHEN 'void' THEN ${amount} ELSE 0 END,
        wagers = jsonb_set(jsonb_set(wagers, '{0,3}', '${amount}'), '{0,4}', to_jsonb(CASE status WHEN 'void' THEN ${amount} ELSE 0 END)),
        players = jsonb_set(jsonb_set(players::jsonb, '{0,4}', '${amount}'), '{0,5}', CASE status WHEN 'void' THEN '${amount}' ELSE '0' END::jsonb)::json,
        events = CASE status WHEN 'void' THEN events ELSE replace(events, 'seat1 $100 ', 'seat1 $${amount} ') END
      WHERE id = '${id}'`);
  }
  return { operator, player };
}

describe('a currency whose stakes pass 2^53', () => {
  let operator, player;
  beforeAll(async () => {
    ({ operator, player } = await openCasinoWithLargeRounds((_, rich, round) =>
      rich.finish(round),
    ));
  });

  it('is named and left out of the revenue, though each of its rows is exact', async () => {
    const { real, currenciesTooLarge } = await operator.read('/audit/reports/revenue');

    expect(currenciesTooLarge).toEqual(['NOK']);
    expect(currenciesOf(real.rows)).toEqual(['EUR']);
    expect(real.totals).toMatchObject([{ currency: 'EUR', stakes: 100, payouts: 250 }]);
  });

  it('is named and left out of the revenue by player', async () => {
    expect(await operator.read('/audit/reports/players')).toMatchObject({
      currenciesTooLarge: ['NOK'],
      real: [{ currency: 'EUR', grossGamingRevenue: -150 }],
    });
  });

  it('has every digit in the CSV files', async () => {
    const stakes = (await rowsOf(operator, 'revenue')).map((row) => BigInt(row.stakes));

    expect(stakes.toSorted()).toEqual([100n, ...HALVES]);
    expect(await rowsOf(operator, 'players')).toMatchObject([
      { currency: 'EUR', grossGamingRevenue: '-150' },
      { currency: 'NOK', stakes: String(WHOLE) },
    ]);
  });

  it('is named and left out of the totals of a player’s history', async () => {
    const page = await player.read('/rounds', { from: '2000-01-01', limit: 1 });

    expect(page).toMatchObject({
      currenciesTooLarge: ['NOK'],
      totals: [{ currency: 'EUR', rounds: 1, staked: 100, paid: 250 }],
    });
  });

  it('is named and left out of the returns', async () => {
    expect(await operator.read('/audit/reports/returns')).toMatchObject({
      currenciesTooLarge: ['NOK'],
      real: [{ currency: 'EUR' }],
    });
  });
});

it('keeps the voids of a currency whose refunds pass 2^53 in their CSV file', async () => {
  const { operator } = await openCasinoWithLargeRounds(async (operator, _, round) => {
    ok(await operator.post(`/rounds/${round.id}/void`, { reason: 'A fault' }));
    return round;
  });

  expect(await operator.read('/audit/reports/revenue')).toMatchObject({
    currenciesTooLarge: ['NOK'],
    real: { totals: [{ currency: 'EUR' }], voids: [], voidsByKey: [] },
  });
  expect((await rowsOf(operator, 'voids')).map(({ refund }) => BigInt(refund))).toEqual(HALVES);
});

describe.each([
  ['2^53', 10],
  ['2^63', 10_000],
])('a currency whose balances pass %s', (_, players) => {
  const BALANCE = 10n ** 15n - 1n;
  let operator;

  beforeAll(async () => {
    operator = await casino.newOperator();
    ok(await operator.deposit('ada', 500));
    ok(await operator.deposit('rich', 1, { currency: 'NOK' }));
    const own = `original.operator_id = '${operator.name}'`;
    const key = `${players} * 100 + n`;
    await casino.tamper(`
      INSERT INTO ledger SELECT copy.* FROM ledger original, generate_series(1, ${players}) n,
      jsonb_populate_record(original, jsonb_build_object(
        'wallet_key', ${key}, 'key_hash', null, 'amount', ${BALANCE}, 'cashier', -${BALANCE}, 'balance_after', ${BALANCE})) copy
      WHERE ${own} AND original.amount = 1;
      INSERT INTO wallets OVERRIDING SYSTEM VALUE SELECT copy.* FROM wallets original, generate_series(1, ${players}) n,
      jsonb_populate_record(original, jsonb_build_object('key', ${key}, 'player_id', 'p' || n, 'balance', ${BALANCE})) copy
      WHERE ${own} AND original.currency = 'NOK'`);
  });

  it('is named and left out of the reconciliation, and has every digit in the CSV file', async () => {
    const total = String(BigInt(players) * BALANCE + 1n);

    expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
      balanced: true,
      currenciesTooLarge: ['NOK'],
      real: [{ currency: 'EUR', deposits: 500, closingBalance: 500 }],
    });
    expect(await rowsOf(operator, 'reconciliation')).toMatchObject([
      { currency: 'EUR', closingBalance: '500' },
      { currency: 'NOK', deposits: total, closingBalance: total, difference: '0' },
    ]);
  });

  it('still counts for `balanced`, to the last unit', async () => {
    await casino.sql(
      `UPDATE wallets SET balance = balance - 1 WHERE operator_id = $1 AND player_id = 'p1'`,
      [operator.name],
    );

    expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
      balanced: false,
      currenciesTooLarge: ['NOK'],
      real: [{ currency: 'EUR', difference: 0 }],
    });
    expect((await rowsOf(operator, 'reconciliation'))[1].difference).toBe('-1');
  });
});

it('does not round what an operator’s wallet is owed', async () => {
  const operator = await casino.newOperator();
  ok(await operator.deposit('ada', 1));
  for (const amount of HALVES)
    await casino.tamper(`
      INSERT INTO wallet_calls (id, operator_id, wallet_id, round_id, player_id, type, call, mac, status, attempts, created_at, due_at)
      VALUES (gen_random_uuid(), '${operator.name}', gen_random_uuid(), gen_random_uuid(), 'ada', 'credit',
              '{"currency":"EUR","amount":${amount}}', '', 'held', 0, now(), now())`);

  expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
    currenciesTooLarge: ['EUR'],
  });
  expect(await rowsOf(operator, 'reconciliation')).toMatchObject([{ owed: String(WHOLE) }]);
});
