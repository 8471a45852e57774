import { TokensService } from '../../src/sessions/tokens.service';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';

const casino = useCasino();

const WINS = 'T 9 T T';
const reason = 'A test';
const sessionOf = (player) => player.read('/sessions/current');
const protect = async ({ playerId }, change, by = casino.operator) =>
  ok(await by.patch(`/players/${playerId}`, { ...change, reason }));
const stakeLimit = (period, amount) => ({ kind: 'stake', period, currency: 'EUR', amount });

describe('a launch', () => {
  const launch = {
    lobbyUrl: 'https://casino.example/lobby?tab=kort&navn=Åse#top',
    cashierUrl: 'http://localhost:8080/cashier',
    displayIds: [{ label: 'Sessione', value: '<b>M1A2</b>' }],
    maxBet: 500,
  };

  it('is given back as it was, and has defaults', async () => {
    const table = await casino.operator.createTable();
    const player = await casino.operator.seat(table, launch);
    expect(player.session).toMatchObject(launch);
    expect(await sessionOf(player)).toMatchObject({ ...launch, table: { maxBet: 10_000 } });
    expect((await casino.operator.seat(table)).session).toMatchObject({
      lobbyUrl: null,
      cashierUrl: null,
      displayIds: [],
      maxBet: null,
    });
  });

  it.each([
    ['lobbyUrl', 'javascript:alert(1)'],
    ['lobbyUrl', ' https://casino.example'],
    ['lobbyUrl', 'https:casino.example'],
    ['lobbyUrl', 'https:///casino.example'],
    ['lobbyUrl', 'https://casino.example\\@other.example'],
    ['lobbyUrl', 'https://[::1'],
    ['cashierUrl', '//casino.example'],
    ['cashierUrl', 'https://casino.example/a\nb'],
    ['cashierUrl', `https://casino.example/${'a'.repeat(2048)}`],
    ['displayIds', Array(9).fill({ label: 'a', value: 'b' })],
    ['displayIds', [{ label: 'a' }]],
    ['displayIds', [{ label: ' ', value: 'b' }]],
    ['maxBet', 98],
    ['reference', 'x'.repeat(1025)],
    ['reference', ''],
  ])('refuses a bad %s by name (case %#)', async (field, value) => {
    const { id: tableId } = await casino.operator.createTable();
    const refused = await casino.operator.post('/sessions', {
      playerId: 'p',
      tableId,
      [field]: value,
    });
    expect([verdict(refused), refused.body.errors[0].field]).toEqual([
      '400 invalid_request',
      expect.stringContaining(field),
    ]);
  });

  it('caps each seat’s first bet in that session alone', async () => {
    const table = await casino.operator.createTable();
    const player = await casino.seatFor(table, '5 T 6 T T', { maxBet: 500 });
    const refused = await player.bet({ bets: [{ amount: 100 }, { amount: 502 }] });
    expect([verdict(refused), refused.body.detail]).toEqual([
      '422 invalid_bet',
      expect.stringContaining('500'),
    ]);
    expect(ok(await player.act(ok(await player.bet(500)), 'double')).staked).toBe(1000);
    const free = await casino.operator.seat(table, { playerId: player.playerId });
    expect(verdict(await free.bet(502))).toBe('201');
  });

  it('cannot be changed in the database', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable(), {
      ...launch,
      reference: 'r',
    });
    for (const edit of [
      "cashier_url = 'https://thief.example'",
      'max_bet = NULL',
      'encrypted_reference = NULL',
    ]) {
      await expect(
        casino.sql(`UPDATE sessions SET ${edit} WHERE id = $1`, [player.session.id]),
      ).rejects.toThrow(/refused/);
    }
    await casino.tamper(`UPDATE sessions SET max_bet = NULL WHERE id = '${player.session.id}'`);
    casino.app.get(TokensService).known.clear();
    expect(verdict(await player.bet(502))).toBe('401 unauthenticated');
  });

  it('ends when the player leaves, from any origin, and the round waits for the next', async () => {
    const table = await casino.operator.createTable();
    const wayBack = { lobbyUrl: 'https://casino.example/lobby', locale: 'it' };
    const player = await casino.seatFor(table, WINS, wayBack);
    const round = ok(await player.bet());
    const preflight = await fetch(`${casino.url}/sessions/current`, {
      method: 'OPTIONS',
      headers: { Origin: 'https://casino.example', 'Access-Control-Request-Method': 'DELETE' },
    });
    expect(preflight.headers.get('access-control-allow-methods')).toContain('DELETE');

    expect(verdict(await player.send('delete', '/sessions/current'))).toBe('204');
    expect(verdict(await player.act(round, 'stand'))).toBe('401 session_expired');
    expect(await player.read('/sessions/current/branding')).toMatchObject(wayBack);
    expect(await casino.operator.read(`/sessions/${player.session.id}`)).toMatchObject({
      endedAt: expect.any(String),
      betting: { allowed: false, reason: 'session_expired' },
    });
    const { session } = await casino.operator.seat(table, { playerId: player.playerId });
    expect(session.openRoundId).toBe(round.id);
  });
});

describe('a refusal has its facts as fields', () => {
  it('for the round and its step', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), WINS);
    const round = ok(await player.bet());
    const roundId = round.id;
    expect((await player.bet()).body).toMatchObject({ code: 'round_in_progress', roundId });
    expect((await player.act(round, 'stand', 3)).body).toMatchObject({
      code: 'stale_step',
      roundId,
      step: 0,
    });
    expect((await player.act(round, 'insure')).body).toMatchObject({
      code: 'action_not_allowed',
      roundId,
      step: 0,
    });
    expect(
      (await casino.operator.post(`/rounds/${roundId}/finish`, { reason })).body,
    ).toMatchObject({
      code: 'not_idle',
      roundId,
      retryAt: new Date(Date.parse(round.startedAt) + 600_000).toISOString(),
    });
    await player.finish(round);
    expect((await player.act(round, 'hit')).body).toMatchObject({ code: 'round_over', roundId });
  });

  it('for the money', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), '5 T 6', {
      balance: 150,
    });
    expect((await player.bet(200)).body).toMatchObject({ balance: 150, cost: 200 });
    expect((await player.act(ok(await player.bet()), 'double')).body).toMatchObject({
      balance: 50,
      cost: 100,
    });
  });

  it('for the limit that leaves least, and when all will allow the stake', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), WINS);
    await player.play(200);
    const { limits } = await protect(player, {
      limits: [stakeLimit('month', 500), stakeLimit('day', 400)],
    });
    const [month, day] = limits.map(({ resetsAt }) => resetsAt);
    const limit = { kind: 'stake', period: 'day', amount: 400, remaining: 200, resetsAt: day };
    expect((await player.bet(300)).body).toMatchObject({ limit, cost: 300, retryAt: day });
    expect((await player.bet(400)).body).toMatchObject({ limit, retryAt: month });
    expect((await player.bet(402)).body).not.toHaveProperty('retryAt');
  });
});

describe('`betting` says what a bet would be told', () => {
  const until = '2100-01-01T00:00:00.000Z';
  const shared = { mode: 'shared', seats: 1 };
  const changeTable = ({ operator, table }, change) =>
    operator.patch(`/tables/${table.id}`, { ...change, reason });

  it.each([
    ['player_blocked', {}, ({ player, operator }) => operator.exclude(player.playerId)],
    [
      'player_blocked',
      { isTimed: true },
      ({ player, operator }) => operator.exclude(player.playerId, { until }),
    ],
    ['table_closed', {}, (at) => changeTable(at, { status: 'closed' })],
    [
      'table_closed',
      {},
      ({ operator }) => operator.patch('/operator', { status: 'closed', reason }),
    ],
    ['round_in_progress', {}, ({ player }) => player.bet()],
    [
      'round_in_progress',
      { terms: shared },
      async ({ operator, table }) => (await operator.seat(table)).bet(),
    ],
    ['invalid_bet', { session: { maxBet: 100 } }, (at) => changeTable(at, { minBet: 200 })],
    [
      'reality_check_due',
      {},
      ({ player }) =>
        casino.sql(
          "UPDATE sessions SET reality_check_due_at = now() - interval '1 s' WHERE id = $1",
          [player.session.id],
        ),
    ],
    ['too_soon', { terms: { minRoundSeconds: 600 }, isTimed: true }, ({ player }) => player.play()],
    ['insufficient_funds', {}, ({ operator, player }) => operator.withdraw(player.playerId, 9902)],
    [
      'limit_exceeded',
      { isTimed: true },
      async ({ player, operator }) => {
        await protect(player, { limits: [stakeLimit('week', 150)] }, operator);
        await player.play();
        await casino.sql('DELETE FROM limit_tallies WHERE player_id = $1', [player.playerId]);
      },
    ],
  ])(
    '%s, in the session and on its stream (case %#)',
    async (code, { terms, session, isTimed = false }, cause) => {
      const operator = await casino.newOperator();
      const table = await operator.createTable(terms);
      const player = await casino.seatFor(table, WINS, session, operator);
      const stream = await player.stream('session');
      expect((await eventually(() => stream.sessions[0])).betting).toEqual({
        allowed: true,
        reason: null,
        until: null,
      });

      await cause({ operator, table, player });
      const { betting, table: now } = await sessionOf(player);
      await eventually(
        () => JSON.stringify(stream.sessions.at(-1).betting) === JSON.stringify(betting),
      );
      stream.close();
      const { body } = await player.bet(now.minBet);
      expect([body.code, 'retryAt' in body, stream.rounds]).toEqual([code, isTimed, []]);
      expect(betting).toEqual({
        allowed: false,
        reason: code,
        until: body.retryAt ?? null,
        limit: body.limit,
      });
    },
  );

  it('on the terms that a shared round opened with', async () => {
    const { operator } = casino;
    const table = await operator.createTable({ mode: 'shared', bettingSeconds: 600 });
    const [first, second] = [
      await operator.seat(table),
      await operator.seat(table, { balance: 100 }),
    ];
    ok(await first.bet());
    ok(await changeTable({ operator, table }, { minBet: 200 }));
    expect((await sessionOf(second)).betting.allowed).toBe(true);
    expect(verdict(await second.bet(100))).toBe('201');
  });
});

describe('the stream', () => {
  it('tells of the session only on request', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), WINS);
    const [plain, both] = [await player.stream(), await player.stream('session,round')];
    await player.play();
    await eventually(
      () =>
        plain.rounds.at(-1)?.endedAt &&
        both.rounds.at(-1)?.endedAt &&
        both.sessions.at(-1)?.lastRoundId,
    );
    ok(await player.send('delete', '/sessions/current'));
    await Promise.all([plain.ended, both.ended]);
    expect(plain.text).not.toContain('event: session');
    expect(both.sessions.at(-1)).toMatchObject({
      endedAt: expect.any(String),
      balance: 10_100,
      totals: { rounds: 1 },
    });
    for (const events of ['', 'rounds', 'round,'])
      expect(
        verdict(
          await (
            await casino.operator.seat(player.session.table)
          ).get('/sessions/current/stream', { events }),
        ),
      ).toBe('400 invalid_request');
  });

  it('tells of a deposit, of what the clock ends, and of nothing twice', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable());
    const stream = await player.stream('session');
    const told = (count) => eventually(() => stream.sessions.length >= count);
    await told(1);
    ok(await casino.operator.deposit(player.playerId, 500));
    await told(2);
    await sessionOf(player);
    const until = new Date(Date.now() + 4000).toISOString();
    ok(await casino.operator.exclude(player.playerId, { until }));
    await told(4);
    stream.close();
    await stream.ended;
    expect(stream.sessions.map(({ balance, betting }) => [balance, betting.reason])).toEqual([
      [10_000, null],
      [10_500, null],
      [10_500, 'player_blocked'],
      [10_500, null],
    ]);
  });

  it('does not keep a session alive, and tells of its expiry', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable(), {
      idleSeconds: 3,
    });
    const stream = await player.stream('session');
    await stream.ended;
    expect(stream.sessions.at(-1).betting.reason).toBe('session_expired');
  });
});

describe('history', () => {
  it('takes a period, and gives its totals by currency', async () => {
    const { operator } = casino;
    const [euros, kroner] = [
      await operator.createTable(),
      await operator.createTable({ currency: 'NOK' }),
    ];
    casino.stack(euros, WINS, WINS, 'T T 9 T', WINS);
    const player = await operator.seat(euros);
    const [before, won, lost] = [
      await player.play(),
      await player.play(200),
      await player.play(400),
    ];
    ok(await operator.post(`/rounds/${ok(await player.bet()).id}/void`, { reason }));
    await (await casino.seatFor(kroner, WINS, { playerId: player.playerId })).play(600);

    const page = await player.read('/rounds', { from: won.endedAt, limit: 1 });
    expect(page.totals).toEqual([
      { currency: 'EUR', rounds: 2, staked: 600, paid: 400 },
      { currency: 'NOK', rounds: 1, staked: 600, paid: 1200 },
    ]);
    expect(await player.read('/rounds', { to: lost.endedAt, tableId: euros.id })).toMatchObject({
      items: [{ id: won.id }, { id: before.id }],
      totals: [{ rounds: 2, staked: 300, paid: 600 }],
    });
    expect(await player.read('/rounds', { to: '2020-01-01' })).toEqual({
      items: [],
      nextCursor: null,
      totals: [],
    });
    expect(await player.read('/rounds')).not.toHaveProperty('totals');
    expect(verdict(await player.get('/rounds', { from: '2030-01-02', to: '2030-01-01' }))).toBe(
      '400 invalid_request',
    );
  });

  it('says how much of the open round its balance is without, and which limit leaves least', async () => {
    const operator = await casino.newOperator();
    const player = await casino.seatFor(await operator.createTable(), '8 9 8 2 2', {}, operator);
    expect(player.session.openStake).toBe(0);
    expect(player.session).not.toHaveProperty('tightestLimit');
    const round = ok(await player.act(ok(await player.bet(200)), 'split'));
    await protect(
      player,
      { limits: [stakeLimit('day', 2000), stakeLimit('week', 1000)] },
      operator,
    );
    expect(await sessionOf(player)).toMatchObject({
      balance: 9600,
      openStake: 400,
      tightestLimit: { period: 'week', amount: 1000, remaining: 600 },
    });
    ok(
      await operator.patch('/operator', {
        policy: { sessionLossCaps: [{ currency: 'EUR', amount: 500 }] },
        reason,
      }),
    );
    expect((await sessionOf(player)).tightestLimit).toMatchObject({
      period: 'session',
      remaining: 100,
    });
    await player.finish(round);
    expect((await sessionOf(player)).openStake).toBe(0);
  });

  it('leads a new session to the last round at its table', async () => {
    const { operator } = casino;
    const [here, there] = [await operator.createTable(), await operator.createTable()];
    const player = await operator.seat(here);
    const { playerId } = player;
    expect(player.session.lastRoundId).toBeNull();
    await player.play();
    const last = await player.play();
    await (await operator.seat(there, { playerId })).play();
    expect((await operator.seat(here, { playerId })).session.lastRoundId).toBe(last.id);
  });
});
