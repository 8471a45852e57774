import { parse } from 'csv-parse/sync';
import { finishShared } from '../deploy/workload';
import { Auditor, linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const reason = 'A test';
const rowsOf = (csv) => parse(csv, { bom: true, columns: true });

/** Ann loses 700 and Bob wins 500 at one table. Ann then has an open round of 200, in kroner. */
let operator, ann, bob, shared, open;

beforeAll(async () => {
  operator = await casino.newOperator('office');
  const table = await operator.createTable({ mode: 'shared', seats: 2, bettingSeconds: 600 });
  casino.stack(table, 'T T T 8 T 9');
  [ann, bob] = [
    await operator.seat(table, { playerId: 'ann' }),
    await operator.seat(table, { playerId: 'bob' }),
  ];
  ok(await ann.bet(700));
  const dealt = ok(await bob.bet(500));
  [shared] = await Promise.all(
    [ann, bob].map(async (each) => finishShared(each, await each.read(`/rounds/${dealt.id}`))),
  );
  const kroner = await operator.createTable({ currency: 'NOK' });
  const away = await casino.seatFor(
    kroner,
    'T 9 T T',
    { playerId: 'ann', reference: 'her-secret' },
    operator,
  );
  open = ok(await away.bet(200));
  await operator.sealed();
});

describe('a search for rounds', () => {
  const find = async (query) => (await operator.all('/audit/rounds', query)).map(({ id }) => id);

  it('gives a player’s own part beside the table’s', async () => {
    expect(await operator.all('/audit/rounds', { playerId: 'ann' })).toMatchObject([
      { playerStaked: 200, playerPaid: 0 },
      { staked: 1200, paid: 1000, playerStaked: 700, playerPaid: 0 },
    ]);
    expect(rowsOf(await operator.read('/audit/rounds.csv', { playerId: 'bob' }))).toMatchObject([
      { playerStaked: '500', playerPaid: '1000' },
    ]);
    expect((await operator.all('/audit/rounds'))[0]).not.toHaveProperty('playerStaked');
  });

  it('finds open rounds with their deadlines, and goes by amount and currency', async () => {
    expect(await operator.all('/audit/rounds', { status: 'open' })).toMatchObject([
      { id: open.id, deadline: open.turn.deadline },
    ]);
    expect(await find({ currency: 'eur' })).toEqual([shared.id]);
    expect(await find({ minStaked: 1200, maxPaid: 1000 })).toEqual([shared.id]);
    expect(await find({ maxStaked: 200 })).toEqual([open.id]);
    expect(await find({ playerId: 'ann', minStaked: 700, maxStaked: 700 })).toEqual([shared.id]);
    expect(await find({ playerId: 'ann', minStaked: 200, maxStaked: 200 })).toEqual([open.id]);
    expect(await find({ playerId: 'ann', minPaid: 1 })).toEqual([]);
    expect(verdict(await operator.get('/audit/rounds', { currency: 'ZZZ' }))).toBe(
      '400 invalid_request',
    );
  });
});

it.each([
  '/audit/rounds',
  '/audit/entries',
  '/audit/changes',
  '/sessions',
  '/audit/rounds.csv',
  '/audit/entries.csv',
  '/audit/export',
])('reads the period of %s in a time zone', async (path) => {
  // An hour ago by a clock in UTC is hours ago in Tokyo, and hours ahead in Honolulu.
  const from = new Date(Date.now() - 3_600_000).toISOString().slice(0, 16);
  const found = async (timeZone) => {
    const read = await operator.read(path, { from, timeZone });
    return read.items?.length ?? read.trim().split('\n').length - 1;
  };
  expect([(await found('Asia/Tokyo')) > 0, await found('Pacific/Honolulu')]).toEqual([true, 0]);
  expect(verdict(await operator.get(path, { from }))).toBe('400 invalid_request');
  expect((await operator.get(path, { from, timeZone: 'CET' })).body.errors).toMatchObject([
    { field: 'timeZone' },
  ]);
});

it.each([
  'reports/revenue',
  'reports/revenue.csv',
  'reports/reconciliation',
  'rounds',
  'entries',
  'export',
])('takes “for ever” as the end of the period of /audit/%s', async (path) => {
  for (const timeZone of ['UTC', 'Pacific/Auckland']) {
    const period = { to: '9999-12-31T23:59:59.9999999+00:00', timeZone };
    expect(verdict(await operator.get(`/audit/${path}`, period))).toBe('200');
  }
});

it('lists sessions, players and wallets, by their filters and a page at a time', async () => {
  const list = async (path, query) =>
    (await operator.all(path, { ...query, limit: 1 })).map(({ playerId }) => playerId);
  const cy = await operator.seat(ann.session.table, { playerId: 'cy', balance: 0 });
  ok(await cy.send('delete', '/sessions/current'));
  ok(await operator.post('/players/di/exclusions', { kind: 'operator', reason }));
  ok(
    await operator.patch('/players/bob', {
      limits: [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 1 }],
      reason,
    }),
  );

  expect(await list('/sessions')).toEqual(['cy', 'ann', 'bob', 'ann']);
  expect(await list('/sessions', { status: 'ended' })).toEqual(['cy']);
  expect(
    await list('/sessions', { status: 'live', tableId: shared.tableId, playerId: 'ann' }),
  ).toEqual(['ann']);
  expect(await list('/players')).toEqual(['di', 'cy', 'bob', 'ann']);
  for (const [filter, playerId] of Object.entries({
    excluded: 'di',
    limited: 'bob',
  }))
    expect(await list('/players', { [filter]: true })).toEqual([playerId]);
  expect(await list('/players', { excluded: false, limited: false })).toEqual(['cy', 'ann']);
  expect(await list('/wallets', { currency: 'EUR', minBalance: 1 })).toEqual(['bob', 'ann']);
  expect(await list('/wallets', { currency: 'NOK' })).toEqual(['ann']);
  expect(await operator.all('/wallets', { playerId: 'ann' })).toMatchObject([
    { currency: 'NOK', balance: 9800, inPlay: 200, external: false },
    { currency: 'EUR', balance: 9300, inPlay: 0 },
  ]);
  for (const path of ['/sessions', '/players', '/wallets'])
    expect(await casino.operator.all(path)).toEqual([]);
});

it('reports revenue by player, and says in each report and file what it covers', async () => {
  const period = { from: '2020-01-01', to: '2100-01-01 06:30', timeZone: 'America/New_York' };
  expect((await operator.read('/audit/reports/players', period)).real).toMatchObject([
    {
      playerId: 'ann',
      currency: 'EUR',
      rounds: 1,
      stakes: 700,
      payouts: 0,
      grossGamingRevenue: 700,
    },
    {
      playerId: 'bob',
      currency: 'EUR',
      rounds: 1,
      stakes: 500,
      payouts: 1000,
      grossGamingRevenue: -500,
    },
  ]);
  expect(
    rowsOf(await operator.read('/audit/reports/players.csv', { playerId: 'bob' })),
  ).toMatchObject([{ grossGamingRevenue: '-500' }]);
  for (const name of ['revenue', 'players', 'reconciliation', 'returns']) {
    const report = await operator.read(`/audit/reports/${name}`, period);
    expect(report).toMatchObject({
      operator: 'office',
      from: '2020-01-01T05:00:00.000Z',
      timeZone: period.timeZone,
    });
    expect(report.generatedAt > shared.endedAt).toBe(true);
  }
  for (const name of ['revenue', 'players', 'reconciliation', 'voids']) {
    expect(
      (await operator.get(`/audit/reports/${name}.csv`, period)).headers['content-disposition'],
    ).toMatch(
      new RegExp(
        `"${name}_office_2020-01-01_2100-01-01T063000_America-New-York_made-\\d{4}-\\d\\d-\\d\\dT\\d{6}Z.csv"`,
      ),
    );
  }
});

it('gives all that is held about a player, and nothing of others', async () => {
  ok(await operator.post('/players/ann/exclusions', { kind: 'operator', reason: 'Her own' }));
  for (const playerId of ['ann', 'bob'])
    ok(await operator.post(`/rounds/${shared.id}/links`, { playerId, reason: 'A dispute' }));
  const text = await operator.auditor.read('/audit/players/ann/export');
  const lines = linesIn(text);
  const of = (type) => lines.filter((line) => line.type === type).map(({ data }) => data);
  expect(lines.at(-1)).toEqual({
    type: 'end',
    data: {
      exclusion: 1,
      change: 1,
      roundChange: 1,
      walletCallChange: 0,
      refusedStake: 0,
      grant: 0,
      wallet: 2,
      session: 2,
      entry: 5,
      walletCall: 0,
      round: 2,
    },
  });
  expect(of('session')[0].hasReference).toBe(true);
  expect(of('round')).toMatchObject([
    { id: open.id, serverSeed: null },
    { id: shared.id, staked: 700, paid: 0 },
  ]);
  expect(new Set(of('round')[1].events.map(({ seat }) => seat))).toEqual(new Set([1, undefined]));
  for (const hidden of ['bob', bob.session.id, 'her-secret']) expect(text).not.toContain(hidden);
});

describe('the feed', () => {
  it('has a row for each player of a round', async () => {
    const row = { index: 0, roundId: shared.id, status: 'settled' };
    expect(await operator.read('/audit/feed', { fromIndex: 0, limit: 1 })).toMatchObject({
      items: [
        { ...row, playerId: 'ann', staked: 700, paid: 0 },
        { ...row, playerId: 'bob', staked: 500, paid: 1000 },
      ],
      nextIndex: 1,
    });
    expect(await operator.read('/audit/feed', { fromIndex: 1 })).toEqual({
      items: [],
      nextIndex: 1,
    });
    expect(verdict(await operator.get('/audit/feed', { fromIndex: 2 }))).toBe('409 not_sealed');
  });

  it('misses nothing and repeats nothing while play goes on, and stops at a round that was tampered with', async () => {
    const busy = await casino.newOperator();
    const table = await busy.createTable();
    const played = [];
    const playing = Promise.all(
      [1, 2, 3].map(async () => {
        const player = await busy.seat(table);
        for (let i = 0; i < 8; i++) played.push((await player.play()).id);
      }),
    );
    const fed = [];
    for (let fromIndex = 0; fromIndex < 24;) {
      const { items, nextIndex } = await busy.read('/audit/feed', { fromIndex, limit: 5 });
      fed.push(...items.map(({ roundId }) => roundId));
      fromIndex = nextIndex;
    }
    await playing;
    expect(fed.toSorted()).toEqual(played.toSorted());

    await casino.tamper(
      `DELETE FROM rounds WHERE id = '${fed[3]}'; UPDATE rounds SET currency = 'NOK' WHERE id = '${fed[6]}'`,
    );
    for (const [fromIndex, nextIndex] of [
      [0, 3],
      [4, 6],
    ]) {
      expect(await busy.read('/audit/feed', { fromIndex })).toMatchObject({ nextIndex });
      expect((await busy.get('/audit/feed', { fromIndex: nextIndex })).body.detail).toContain(
        `index ${nextIndex} was edited`,
      );
    }
  });
});

it('plays in an operator’s own currencies, which nobody else has and which never change', async () => {
  const social = await casino.newOperator();
  const define = (currency) => social.post('/currencies', currency);
  expect(ok(await define({ code: 'USDT', decimals: 6 }))).toEqual({
    code: 'USDT',
    decimals: 6,
    playMoney: false,
  });
  ok(await define({ code: 'G0LD', decimals: 0, playMoney: true }));
  for (const code of ['USDT', 'EUR', 'FUN'])
    expect(verdict(await define({ code, decimals: 2 }))).toBe('409 already_exists');
  for (const code of ['usdt', 'AB', 'ABCDEFGHIJK'])
    expect(verdict(await define({ code, decimals: 2 }))).toBe('400 invalid_request');
  expect((await social.all('/currencies')).map(({ code }) => code)).toEqual(['G0LD', 'USDT']);

  for (const [currency, currencyDecimals] of [
    ['usdt', 6],
    ['G0LD', 0],
  ]) {
    const table = await social.createTable({ currency });
    expect(table).toMatchObject({ currency: currency.toUpperCase(), currencyDecimals });
    await (await social.seat(table)).play();
  }
  expect(await social.read('/audit/reports/reconciliation')).toMatchObject({
    balanced: true,
    real: [{ currency: 'USDT' }],
    play: [{ currency: 'G0LD' }],
  });
  const auditor = await Auditor.of(social);
  await social.sealed();
  const { status, stdout } = await auditor
    .run(await auditor.fetch())
    .finally(() => auditor.remove());
  expect([status, stdout]).toEqual([0, expect.stringContaining('minor units of USDT')]);

  const limits = [{ kind: 'loss', period: 'day', currency: 'USDT', amount: 1 }];
  for (const refused of [
    await operator.deposit('ann', 1, { currency: 'USDT' }),
    await operator.get('/wallets/ann/USDT'),
    await operator.post('/tables', {
      id: 't',
      gameId: 'six-deck',
      currency: 'USDT',
      minBet: 2,
      maxBet: 2,
    }),
    await operator.patch('/players/ann', { limits, reason }),
  ])
    expect([verdict(refused), refused.body.errors[0].field]).toEqual([
      '400 invalid_request',
      expect.stringContaining('currency'),
    ]);
});

it('refuses a new currency with more than 9 decimals, and keeps a stored one', async () => {
  const define = (code, decimals) => operator.post('/currencies', { code, decimals });
  expect((await define('ETH', 10)).body).toMatchObject({
    status: 400,
    detail: expect.stringContaining('smaller unit'),
  });
  expect(verdict(await define('SOL', 9))).toBe('201');

  await casino.sql(`INSERT INTO currencies VALUES ($1, 'ETH', 18, false, now())`, [operator.name]);
  const table = await operator.createTable({ currency: 'ETH' });
  expect((await operator.read('/currencies/ETH')).decimals).toBe(18);
  expect(verdict(await (await operator.seat(table)).bet())).toBe('201');
});
