import { randomUUID } from 'node:crypto';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
let table;

beforeAll(async () => {
  table = await casino.operator.createTable();
});

it('keeps exact balances past 2^31, in each currency apart', async () => {
  const { operator } = casino;
  const id = randomUUID();
  expect(await operator.wallet(id)).toEqual({
    balanceVersion: 0,
    playerId: id,
    currency: 'EUR',
    balance: 0,
    inPlay: 0,
  });

  await operator.deposit(id, 1000);
  expect(ok(await operator.deposit(id, 250))).toMatchObject({ amount: 250, balance: 1250 });
  expect(ok(await operator.deposit(id, 10 ** 12)).balance).toBe(1_000_000_001_250);
  expect(ok(await operator.withdraw(id, 1)).balance).toBe(1_000_000_001_249);
  expect(ok(await operator.deposit(id, 7, { currency: 'nok' })).balance).toBe(7);
  expect((await operator.entries(id)).map(({ amount }) => amount)).toEqual([
    1000,
    250,
    10 ** 12,
    -1,
  ]);
  expect(await operator.all('/audit/entries', { playerId: id, currency: 'NOK' })).toMatchObject([
    { amount: 7, cashier: -7, external: false },
  ]);
});

it('caps deposits at the greatest balance, but never a payout', async () => {
  const player = await casino.seatFor(table, 'A 9 T');
  await casino.sql('UPDATE wallets SET balance = 1e15 - 1 WHERE player_id = $1', [player.playerId]);

  expect(verdict(await casino.operator.deposit(player.playerId, 1))).toBe('201');
  expect(verdict(await casino.operator.deposit(player.playerId, 1))).toBe('422 limit_exceeded');
  expect(ok(await player.bet(100)).balance).toBe(10 ** 15 + 150);
  expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
  expect(verdict(await casino.operator.withdraw(player.playerId, 150))).toBe('201');
});

it('lets a hand be doubled past the greatest balance', async () => {
  const player = await casino.seatFor(table, '5 9 6');
  const round = ok(await player.bet(100));
  await casino.sql('UPDATE wallets SET balance = 2e15 WHERE player_id = $1', [player.playerId]);
  expect(ok(await player.act(round, 'double')).staked).toBe(200);
});

it('keeps a transfer’s reference and reason, and says what a refused one lacked', async () => {
  const playerId = randomUUID();
  const noted = { reference: 'psp-4711', reason: 'A card payment' };
  const path = `/wallets/${playerId}/EUR/deposits`;
  ok(await casino.operator.post(path, { amount: 100, ...noted }, { 'Idempotency-Key': 'k' }));
  ok(await casino.operator.withdraw(playerId, 30));

  expect(await casino.operator.all(`/wallets/${playerId}/EUR/entries`, { limit: 1 })).toMatchObject(
    [
      { amount: -30, reference: null, reason: null },
      { amount: 100, ...noted },
    ],
  );
  expect((await casino.operator.withdraw(playerId, 71)).body).toMatchObject({
    balance: 70,
    cost: 71,
  });
});

it('will not withdraw what is staked', async () => {
  const player = await casino.seatFor(table, '2 9 3', { balance: 100 });
  await player.bet(100);
  expect(verdict(await casino.operator.withdraw(player.playerId, 100))).toBe(
    '422 insufficient_funds',
  );
});

describe('an idempotency key', () => {
  it('answers a transfer as it was', async () => {
    const id = randomUUID();
    const first = await casino.operator.deposit(id, 100, { key: 'k' });
    await casino.operator.deposit(id, 50);
    const again = await casino.operator.deposit(id, 100, { key: 'k', currency: 'eur' });

    expect([again.status, again.body, again.headers['idempotent-replayed']]).toEqual([
      201,
      first.body,
      'true',
    ]);
    expect((await casino.operator.wallet(id)).balance).toBe(150);
  });

  it('answers a bet with the round as it now stands, before any other check', async () => {
    const closing = await casino.operator.createTable();
    const player = await casino.seatFor(closing, '2 9 3', { balance: 100 });
    const settled = await player.finish(ok(await player.bet(100, 'k')));
    await casino.operator.patch(`/tables/${closing.id}`, { status: 'closed', reason: 'Night' });
    const again = await player.bet({ clientSeed: null, bets: [{ amount: 100 }] }, 'k');

    expect([again.status, again.body, again.headers['idempotent-replayed']]).toEqual([
      201,
      settled,
      'true',
    ]);
  });

  it('is refused for another request', async () => {
    const { operator } = casino;
    const player = await operator.seat(table);
    const elsewhere = await operator.seat(await operator.createTable(), {
      playerId: player.playerId,
    });
    await operator.deposit(player.playerId, 100, { key: 'k' });
    expect(verdict(await player.bet(100, 'k'))).toBe('201');

    const reuses = [
      await player.bet(200, 'k'),
      await elsewhere.bet(100, 'k'),
      await operator.deposit(player.playerId, 200, { key: 'k' }),
      await operator.deposit(player.playerId, 100, { key: 'k', currency: 'NOK' }),
      await operator.withdraw(player.playerId, 100, { key: 'k' }),
    ];
    expect(new Set(reuses.map(verdict))).toEqual(new Set(['422 idempotency_key_reused']));
    expect(verdict(await operator.deposit(randomUUID(), 200, { key: 'k' }))).toBe('201');
  });

  it('serves one of several transfers that race it in different currencies', async () => {
    const id = randomUUID();
    const responses = await Promise.all(
      ['EUR', 'NOK', 'SEK', 'DKK', 'GBP', 'USD'].map((currency) =>
        casino.operator.deposit(id, 100, { key: 'k', currency }),
      ),
    );

    expect(responses.map(verdict).sort()).toEqual([
      '201',
      ...Array(5).fill('422 idempotency_key_reused'),
    ]);
  });

  it('is stored as released versions stored it, so that a repeat still finds it', async () => {
    await casino.operator.deposit('pinned', 100, { key: 'k' });

    expect(
      await casino.sql(`SELECT encode(key_hash, 'hex') AS "keyHash", encode(request_hash, 'hex') AS "requestHash"
       FROM ledger_entries WHERE player_id = 'pinned'`),
    ).toEqual([
      {
        keyHash: '0382d9be90bb0230d46eb41019ff6c90',
        requestHash: 'e764950aa3b05282dd2771534ae631fc',
      },
    ]);
  });

  it('is not used up by a refusal', async () => {
    const player = await casino.operator.seat(table, { balance: 0 });
    expect(verdict(await player.bet(100, 'k'))).toBe('422 insufficient_funds');
    await casino.operator.deposit(player.playerId, 100);

    const played = await player.bet(100, 'k');
    expect([played.status, played.headers['idempotent-replayed']]).toEqual([201, undefined]);
  });
});

describe('Postgres itself', () => {
  beforeAll(async () => {
    await (await casino.operator.seat(table)).play();
    await (await casino.seatFor(table, '2 9 3')).bet();
  });

  const history = [
    'ledger',
    'log_leaves',
    'checkpoints',
    'changes',
    'table_versions',
    'games',
    'rounds',
    'player_rounds',
  ];

  it.each(history)('refuses to edit or empty %s', async (name) => {
    for (const edit of [
      `UPDATE ${name} SET operator_id = operator_id`,
      `DELETE FROM ${name}`,
      `TRUNCATE ${name}`,
    ]) {
      await expect(casino.sql(edit)).rejects.toThrow('append-only');
    }
  });

  const copy = (name, changes, where) =>
    `INSERT INTO ${name} SELECT (jsonb_populate_record(t, '${JSON.stringify(changes)}')).* FROM ${name} t WHERE ${where} LIMIT 1`;

  it.each([
    ['a negative balance', 'UPDATE wallets SET balance = -1', 'wallets_covered'],
    [
      'money from nowhere',
      copy('ledger', { number: 99, amount: 1 }, "kind = 'deposit' AND amount > 1"),
      'ledger_balanced',
    ],
    ['a second payout', copy('ledger', { number: 99 }, "kind = 'payout'"), 'ledger_paid_once'],
    [
      'a second open round',
      copy('places', { round_id: randomUUID() }, 'round_id IS NOT NULL'),
      'places_pkey',
    ],
    ['a round that ends twice', copy('rounds', { paid: 1 }, 'true'), 'rounds_pkey'],
    [
      'an edit of an open round’s events',
      "UPDATE places SET events = replace(events, '$100', '$2')",
      'append-only',
    ],
    [
      'an open round’s last event removed',
      'UPDATE places SET events = left(events, -5)',
      'append-only',
    ],
    [
      'an open round dropped',
      'UPDATE places SET round_id = NULL, version = version + 1',
      'append-only',
    ],
    ['a place removed', 'DELETE FROM places', 'append-only'],
    [
      'an event added to an ended round',
      "UPDATE rounds SET events = events || 'round_voided'",
      'append-only',
    ],
    [
      'an event added through the view',
      'INSERT INTO round_events TABLE round_events',
      'cannot insert into view',
    ],
    [
      'an event edited through the view',
      "UPDATE round_events SET card = 'AS'",
      'cannot update view',
    ],
    [
      'an entry edited through the view',
      'UPDATE ledger_entries SET amount = amount',
      /append-only|cannot modify views/,
    ],
  ])('refuses %s', async (_, edit, constraint) => {
    await expect(casino.sql(edit)).rejects.toThrow(constraint);
  });
});
