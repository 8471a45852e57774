import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const required = { id: 'roma-1', gameId: 'six-deck', currency: 'eur', minBet: 100, maxBet: 50_000 };

describe('a table', () => {
  it('comes back with every field filled in', async () => {
    const table = ok(await casino.operator.post('/tables', required));

    expect(table).toEqual({
      ...required,
      currency: 'EUR',
      name: {
        en: 'Black Jack',
        de: 'Black Jack',
        es: 'Blackjack',
        it: 'Black Jack',
        nb: 'Blackjack',
      },
      feltColour: '#0d6543',
      currencyDecimals: 2,
      status: 'open',
      mode: 'solo',
      seats: 7,
      maxSeatsPerPlayer: 7,
      betStep: 2,
      chips: [100, 500, 2500, 10_000, 50_000],
      bettingSeconds: 15,
      turnSeconds: 86_400,
      minRoundSeconds: 0,
      settings: ['sound', 'effects', 'music', 'speed'],
      rules: (await casino.operator.read('/games/six-deck')).rules,
      sideBets: [],
      maxPayout: 2_800_000,
      paytable: [
        { outcome: 'blackjack', odds: '3:2' },
        { outcome: 'win', odds: '1:1' },
        { outcome: 'insurance', odds: '2:1' },
      ],
    });
    expect(await casino.operator.auditor.read('/tables/roma-1')).toEqual(table);
    expect(await casino.operator.all('/tables')).toContainEqual({ ...table, takesBets: true });
    expect(verdict(await casino.operator.post('/tables', required))).toBe('409 already_exists');
  });

  it.each([
    [{ mode: 'shared' }, { maxSeatsPerPlayer: 1, turnSeconds: 20 }],
    [{ gameId: 'single-deck' }, { seats: 1, maxSeatsPerPlayer: 1 }],
    [{ gameId: 'single-deck', seats: 5 }, { seats: 5 }],
    [{ currency: 'JPY' }, { currencyDecimals: 0 }],
    [{ currency: 'KWD' }, { currencyDecimals: 3 }],
  ])('takes its defaults from %j', async (given, expected) => {
    expect(await casino.operator.createTable(given)).toMatchObject(expected);
  });

  it.each([
    [{ betStep: 1 }, '422 invalid_table', 'betStep'],
    [{ minBet: 101 }, '422 invalid_table', 'minBet'],
    [{ maxBet: 50_001 }, '422 invalid_table', 'maxBet'],
    [{ maxBet: 50 }, '422 invalid_table', 'minBet'],
    [{ chips: [25] }, '422 invalid_table', 'chips'],
    [{ seats: 2, maxSeatsPerPlayer: 3 }, '422 invalid_table', 'maxSeatsPerPlayer'],
    [{ gameId: 'single-deck', seats: 6 }, '422 invalid_table', 'shoe could run out'],
    [{ seats: 8 }, '400 invalid_request', 'seats'],
    [{ id: 'Roma' }, '400 invalid_request', 'id'],
    [{ settings: ['lights'] }, '400 invalid_request', 'settings'],
    [{ gameId: 'poker' }, '404 not_found', 'poker'],
  ])('refuses %j', async (given, expected, cause) => {
    const response = await casino.operator.post('/tables', {
      ...required,
      id: 'refused',
      ...given,
    });
    expect([verdict(response), response.body.detail]).toEqual([
      expected,
      expect.stringContaining(cause),
    ]);
  });

  it('changes for new rounds only, and records who did it and why', async () => {
    const table = await casino.operator.createTable();
    const player = await casino.seatFor(table, '5 9 5');
    const round = ok(await player.bet(100));
    const change = (fields) => casino.operator.patch(`/tables/${table.id}`, fields);

    expect(verdict(await change({ minBet: 200 }))).toBe('400 invalid_request');
    expect(verdict(await change({ minBet: 201, reason: 'Odd' }))).toBe('422 invalid_table');
    const after = ok(await change({ minBet: 200, turnSeconds: 60, reason: 'Weekend' }));
    await player.finish(ok(await player.act(round, 'double')));

    expect(verdict(await player.bet(100))).toBe('422 invalid_bet');
    expect((await casino.operator.read(`/audit/rounds/${round.id}`)).record.terms).toMatchObject({
      minBet: 100,
      turnSeconds: 86_400,
    });
    expect(await casino.operator.all('/audit/changes', { subjectId: table.id })).toMatchObject([
      {
        subject: 'table',
        action: 'changed',
        reason: 'Weekend',
        keyId: expect.any(String),
        before: table,
        after,
      },
      { action: 'created', before: null, after: table },
    ]);
  });

  it('keeps every one of several changes made at once', async () => {
    const { id } = await casino.operator.createTable();
    const changes = [{ minBet: 200 }, { maxBet: 400 }, { turnSeconds: 9 }, { status: 'closed' }];
    await Promise.all(
      changes.map(async (change) =>
        ok(await casino.operator.patch(`/tables/${id}`, { ...change, reason: 'r' })),
      ),
    );

    expect(await casino.operator.read(`/tables/${id}`)).toMatchObject(
      Object.assign({}, ...changes),
    );
  });
});

describe('a game', () => {
  const create = (game) => casino.operator.post('/games', game);

  it('may be the operator’s own, and is then dealt by its rules', async () => {
    const rules = { holeCard: 'peek', surrender: true, blackjackPays: '6:5' };
    const game = ok(await create({ id: 'strip', rules }));
    const table = await casino.operator.createTable({ gameId: 'strip' });
    const player = await casino.seatFor(table, 'T 9 6');
    const round = await player.play(100, () => 'surrender');

    expect(game).toMatchObject({ name: 'strip', seats: 7, rules: { ...rules, decks: 6 } });
    expect([table.betStep, round.paid]).toEqual([10, 50]);
    expect((await casino.operator.all('/games', { limit: 1 })).map(({ id }) => id)).toEqual([
      'strip',
      'six-deck',
      'single-deck',
      'spade-bonus',
    ]);
    expect(verdict(await (await casino.newOperator()).get('/games/strip'))).toBe('404 not_found');
    for (const id of ['strip', 'six-deck'])
      expect(verdict(await create({ id, rules: {} }))).toBe('409 already_exists');
  });

  it('that favours the player is refused with the figure, unless that is allowed', async () => {
    const game = { id: 'generous', basedOn: 'spade-bonus', rules: { splitAces: 'play' } };
    const refused = await create(game);

    expect([verdict(refused), refused.body.detail]).toEqual([
      '422 invalid_rules',
      expect.stringContaining('-0.13'),
    ]);
    expect(verdict(await create({ ...game, allowPlayerAdvantage: true }))).toBe('201');
  });

  it.each([
    [{ decks: 9 }, '400 invalid_request', 'rules.decks'],
    [{ deks: 2 }, '400 invalid_request', 'rules.deks'],
    [{ blackjackPays: '0:1' }, '400 invalid_request', 'rules.blackjackPays'],
    [{ surrender: true }, '422 invalid_rules', 'rules.surrender'],
    [{ doubleMin: 16 }, '422 invalid_rules', 'rules.doubleMin'],
  ])('with %j is refused', async (rules, expected, field) => {
    const response = await create({ id: 'refused', rules });
    expect([verdict(response), response.body.errors[0].field]).toEqual([expected, field]);
  });

  it('has its exact return computed once and stored', async () => {
    const before = await casino.sql('SELECT FROM game_analyses');
    const [analysis, again] = await Promise.all(
      [1, 2].map(() => casino.operator.read('/games/single-deck/analysis')),
    );

    expect(analysis.rtpOfAllStakesPercent).toBeCloseTo(99.59, 2);
    expect(again).toEqual(analysis);
    expect(await casino.sql('SELECT FROM game_analyses')).toHaveLength(before.length + 1);
  });
});
