import { Refusal } from '../../src/infra/common/refusal';
import { SelfCheck } from '../../src/infra/integrity/self-check';
import { TablesService } from '../../src/tables/tables.service';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';

describeOnPostgres('an operator’s policy', () => {
  const casino = useCasino({}, installClock);
  const reason = 'A test';
  const [WINS, LOSES, DOUBLES] = ['T 9 T T', 'T T 9 T', '5 T 6 T T'];

  /** The table and the session are older than the policy, which they must obey all the same. */
  async function open(...rounds) {
    const operator = await casino.newOperator();
    const table = await operator.createTable();
    casino.stack(table, ...rounds);
    const player = await operator.seat(table);
    const set = async (policy, more) =>
      ok(await operator.patch('/operator', { policy, ...more, reason }));
    return { operator, table, player, set, session: () => player.read('/sessions/current') };
  }

  it('is off by default, keeps the fields that a change leaves out, and leaves the status alone', async () => {
    const { operator, set } = await open();
    expect(await operator.read('/operator')).toMatchObject({ status: 'open', policy: {} });
    await set({ oneOpenRound: true });
    expect(ok(await operator.patch('/operator', { status: 'closed', reason })).policy).toEqual({
      oneOpenRound: true,
    });
    expect(await set({ maxIdleSeconds: 60 })).toEqual({
      id: operator.name,
      status: 'closed',
      suspended: false,
      policy: { oneOpenRound: true, maxIdleSeconds: 60 },
    });
    const turnOff = async (...removePolicy) => (await set(undefined, { removePolicy })).policy;
    expect(await turnOff('oneOpenRound', 'haltOnFault')).toEqual({ maxIdleSeconds: 60 });
    expect(await turnOff('maxIdleSeconds')).toEqual({});
    expect((await operator.all('/audit/changes'))[0].before.policy).toEqual({ maxIdleSeconds: 60 });

    const cap = { currency: 'EUR', amount: 1 };
    for (const policy of [
      undefined,
      {},
      { oneOpenRound: null },
      { sessionLossCaps: [] },
      { minRoundSeconds: 0 },
      { fast: true },
      { sessionLossCaps: [cap, cap] },
      { sessionLossCaps: [{ ...cap, currency: 'ZZZ' }] },
    ])
      expect(verdict(await operator.patch('/operator', { policy, reason }))).toBe(
        '400 invalid_request',
      );
  });

  it('keeps each currency’s session cap until that cap is removed', async () => {
    const { player, set } = await open();
    const [euros, kroner] = ['EUR', 'NOK'].map((currency) => ({ currency, amount: 50 }));
    await set({ sessionLossCaps: [{ ...euros, amount: 70 }] });
    await set({ sessionLossCaps: [kroner] });
    await set({ sessionLossCaps: [euros] });
    expect((await set({ haltOnFault: true })).policy.sessionLossCaps).toEqual([euros, kroner]);
    expect(verdict(await player.bet())).toBe('422 limit_exceeded');

    const remove = async (currency) =>
      (await set(undefined, { removeSessionLossCaps: [{ currency }] })).policy;
    expect(await remove('eur')).toEqual({ haltOnFault: true, sessionLossCaps: [kroner] });
    expect(verdict(await player.bet())).toBe('201');
    expect(await remove('NOK')).toEqual({ haltOnFault: true });
  });

  it.each([
    [{ removePolicy: ['fast'] }, 'removePolicy'],
    [{ policy: { oneOpenRound: true }, removePolicy: ['oneOpenRound'] }, 'removePolicy'],
    [{ removeSessionLossCaps: [{ currency: 'ZZZ' }] }, 'removeSessionLossCaps[0].currency'],
    [
      {
        policy: { sessionLossCaps: [{ currency: 'EUR', amount: 1 }] },
        removeSessionLossCaps: [{ currency: 'EUR' }],
      },
      'removeSessionLossCaps',
    ],
  ])('refuses %j', async (change, field) => {
    const { body } = await casino.operator.patch('/operator', { ...change, reason });
    expect(body.errors).toMatchObject([{ field }]);
  });

  it('keeps both of two changes that race', async () => {
    const { operator, set } = await open();
    await Promise.all([set({ oneOpenRound: true }), set({ maxIdleSeconds: 600 })]);
    expect((await operator.read('/operator')).policy).toEqual({
      oneOpenRound: true,
      maxIdleSeconds: 600,
    });
  });

  it('minRoundSeconds refuses a bet that comes too soon', async () => {
    const { player, set, session } = await open();
    await set({ minRoundSeconds: 60 });
    await player.play();
    expect(verdict(await player.bet())).toBe('409 too_soon');
    expect(await session()).toMatchObject({
      table: { minRoundSeconds: 60 },
      betting: { reason: 'too_soon' },
    });
    await set(undefined, { removePolicy: ['minRoundSeconds'] });
    expect(verdict(await player.bet())).toBe('201');
  });

  it('noSpeedControl takes the setting away, and refuses a table that offers it', async () => {
    const { operator, table, set, session } = await open();
    await set({ noSpeedControl: true });
    for (const { settings } of [
      (await session()).table,
      await operator.createTable(),
      ...(await operator.all('/tables')),
    ])
      expect(settings).toEqual(['sound', 'effects', 'music']);
    expect(
      verdict(await operator.patch(`/tables/${table.id}`, { settings: ['speed'], reason })),
    ).toBe('422 invalid_table');
  });

  it('oneOpenRound refuses a bet at another table, of any kind or currency, and in a race', async () => {
    const { operator, player, set } = await open(WINS);
    const { playerId } = player;
    const shared = await operator.createTable({
      mode: 'shared',
      currency: 'NOK',
      bettingSeconds: 600,
    });
    const [second, stranger] = [
      await operator.seat(shared, { playerId }),
      await operator.seat(shared),
    ];
    await set({ oneOpenRound: true });

    const replies = await Promise.all([player.bet(), second.bet()]);
    expect(replies.map(verdict).sort()).toEqual(['201', '409 round_in_progress']);
    const { id } = replies.find(({ status }) => status === 201).body;
    expect(replies.find(({ status }) => status === 409).body.roundId).toBe(id);
    ok(await operator.post(`/rounds/${id}/void`, { reason }));

    ok(await stranger.bet());
    expect((await player.read('/sessions/current')).betting.allowed).toBe(true);
    ok(await second.bet());
    expect(verdict(await player.bet())).toBe('409 round_in_progress');
  });

  it('limitLooseningSeconds keeps a limit that was raised or removed, and tightens at once', async () => {
    const { operator, player, set, table } = await open();
    const { playerId } = player;
    const limit = (kind, amount) => ({ kind, period: 'month', currency: 'EUR', amount });
    const patch = async (fields) =>
      ok(await operator.patch(`/players/${playerId}`, { ...fields, reason })).limits;
    const change = (...limits) => patch({ limits });
    const remove = (kind) => patch({ removeLimits: [limit(kind)] });
    await set({ limitLooseningSeconds: 86_400 });
    await change(limit('stake', 500), limit('loss', 50));

    const waiting = await patch({ limits: [limit('stake', 900)], removeLimits: [limit('loss')] });
    const { at } = waiting[0].loosens;
    expect(waiting).toMatchObject([
      { amount: 500, loosens: { amount: 900, at } },
      { amount: 50, loosens: { amount: null, at } },
    ]);
    expect(verdict(await player.bet())).toBe('422 limit_exceeded');
    await casino.prepared.step('23 hours');
    expect(await change(limit('stake', 900))).toMatchObject([
      { loosens: { at } },
      { loosens: { at } },
    ]);
    expect(await remove('loss')).toMatchObject([{ loosens: { at } }, { loosens: { at } }]);
    await casino.prepared.step('1 hour');
    const later = await operator.seat(table, { playerId });
    expect((await later.bet(902)).body.limit).toMatchObject({ kind: 'stake', amount: 900 });
    expect(verdict(await later.bet(600))).toBe('201');

    await remove('stake');
    expect(await operator.all('/players', { limited: true })).toHaveLength(1);
    expect((await change(limit('stake', 100)))[0]).not.toHaveProperty('loosens');
    await remove('stake');
    await casino.prepared.step('25 hours');
    expect(await operator.all('/players', { limited: true })).toEqual([]);
  });

  it('maxIdleSeconds ends sessions sooner, old and new', async () => {
    const { operator, table, player, set } = await open();
    await set({ maxIdleSeconds: 600 });
    const [long, short] = [
      await operator.seat(table, { idleSeconds: 86_400 }),
      await operator.seat(table, { idleSeconds: 60 }),
    ];
    const lifeOf = ({ session }) => Date.parse(session.expiresAt) - Date.parse(session.startedAt);
    expect([lifeOf(long), lifeOf(short)]).toEqual([600_000, 60_000]);
    await casino.prepared.step('9 minutes');
    ok(await long.get('/sessions/current'));
    await casino.prepared.step('2 minutes');
    expect([verdict(await player.bet()), verdict(await long.bet())]).toEqual([
      '401 session_expired',
      '201',
    ]);
  });

  it('minReturnPercent closes tables below it, and refuses them and their games', async () => {
    const { operator, player, set } = await open();
    const game = { rules: { blackjackPays: '6:5' }, basedOn: 'single-deck' };
    ok(await operator.post('/games', { ...game, id: 'poor' }));
    const poor = await operator.createTable({ gameId: 'poor' });
    const seated = await operator.seat(poor);
    // The floor is never in force beside an open table below it.
    const failing = jest.spyOn(casino.app.get(TablesService), 'changeIn');
    failing.mockRejectedValueOnce(new Refusal('unavailable', 'A crash'));
    await expect(set({ minReturnPercent: 99 })).rejects.toThrow('A crash');
    expect((await operator.read('/operator')).policy).toEqual({});
    await set({ minReturnPercent: 99 });

    expect([verdict(await seated.bet()), verdict(await player.bet())]).toEqual([
      '409 table_closed',
      '201',
    ]);
    const refusals = [
      await operator.patch(`/tables/${poor.id}`, { status: 'open', reason }),
      await operator.post('/tables', {
        id: 'again',
        gameId: 'poor',
        currency: 'EUR',
        minBet: 100,
        maxBet: 1000,
      }),
      await operator.post('/games', { ...game, id: 'twin', allowPlayerAdvantage: true }),
    ];
    expect(refusals.map(verdict)).toEqual([
      '422 invalid_table',
      '422 invalid_table',
      '422 invalid_rules',
    ]);
    for (const { body } of refusals) expect(body.detail).toMatch(/returns 98\.\d+%.* 99/);
  });

  it('sessionLossCaps refuses a stake that could take a session past its cap', async () => {
    const { operator, table, player, set, session } = await open(LOSES, WINS, WINS, DOUBLES);
    await player.play(400);
    await set({ sessionLossCaps: [{ currency: 'EUR', amount: 1000 }] });
    const left = async () => (await player.bet(10_000)).body.limit;
    expect(await left()).toEqual({ kind: 'loss', period: 'session', amount: 1000, remaining: 600 });
    await player.play(200);
    ok(await operator.post(`/rounds/${ok(await player.bet(800)).id}/void`, { reason }));
    expect((await left()).remaining).toBe(800);

    const round = ok(await player.bet(750));
    expect((await player.act(round, 'double')).body).toMatchObject({
      code: 'limit_exceeded',
      limit: { remaining: 50 },
    });
    ok(await player.act(round, 'stand'));
    expect((await session()).betting).toMatchObject({ reason: 'limit_exceeded', until: null });
    expect(
      verdict(await (await operator.seat(table, { playerId: player.playerId })).bet(1000)),
    ).toBe('201');
  });

  it('sessionLossCaps counts each session’s own losses to the cent, though it is set in mid-play', async () => {
    const { operator, table, player, set } = await open(LOSES);
    const idle = await operator.seat(table, { playerId: player.playerId });
    const waiting = ok(await player.bet(900));
    const busy = await Promise.all(
      Array.from({ length: 12 }, () => operator.seat(table, { balance: 10 ** 7 })),
    );
    let [isDone, played] = [false, 0];
    const loops = busy.map(async (each) => {
      for (; !isDone; played++) await each.play(1000);
    });
    await eventually(() => played > 24);
    await set({ sessionLossCaps: [{ currency: 'EUR', amount: 10 ** 6 }] }).finally(
      () => (isDone = true),
    );
    await Promise.all(loops);
    await player.finish(waiting);

    for (const each of [player, idle, ...busy]) {
      const { id, netResult } = await each.read('/sessions/current');
      const [{ lost }] = await casino.sql('SELECT lost FROM sessions WHERE id = $1', [id]);
      expect(Number(lost) + netResult).toBe(0);
    }
  });

  it('haltOnFault refuses new bets while the log is stopped, or the self-check fails', async () => {
    const { operator, player, set, session } = await open(WINS, WINS, WINS);
    const selfCheck = casino.app.get(SelfCheck);
    expect(selfCheck.hasPassed).toBe(true);
    await set({ haltOnFault: true });
    const round = ok(await player.bet());
    selfCheck.hasPassed = false;
    await player.finish(round);
    expect((await player.bet()).body).toMatchObject({
      code: 'table_closed',
      detail: expect.stringContaining('self-check'),
    });
    expect(
      (await (await casino.operator.seat(await casino.operator.createTable())).bet()).status,
    ).toBe(201);
    const inLobby = async () => (await operator.all('/tables')).map(({ takesBets }) => takesBets);
    expect(await inLobby()).toEqual([false]);
    selfCheck.hasPassed = true;
    expect(await inLobby()).toEqual([true]);

    await operator.sealed();
    const own = `operator_id = '${operator.name}'`;
    await casino.tamper(`UPDATE checkpoints SET note = 'x' || note WHERE ${own}`);
    await player.play();
    await eventually(async () => (await session()).betting.reason === 'table_closed');
    expect((await player.bet()).body.detail).toContain('logs are stopped');
    expect(await inLobby()).toEqual([false]);
    await casino.tamper(`UPDATE checkpoints SET note = substr(note, 2) WHERE ${own}`);
    await eventually(async () => (await session()).betting.allowed);
  });
});
