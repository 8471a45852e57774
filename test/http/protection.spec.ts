import { boldly } from '../deploy/workload';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';

const casino = useCasino();
let table;

beforeAll(async () => {
  table = await casino.operator.createTable();
});

const protect = ({ playerId }, change) =>
  casino.operator.patch(`/players/${playerId}`, { reason: 'Asked for', ...change });
const limit = (kind, amount, period = 'day', currency = 'EUR') => ({
  kind,
  period,
  currency,
  amount,
});

describe('new bets are refused, and the round under way is finished', () => {
  it.each([
    [
      'at a closed table',
      () => [`/tables/${table.id}`, { status: 'closed' }, { status: 'open' }],
      '409 table_closed',
    ],
    [
      'for a closed operator',
      () => ['/operator', { status: 'closed' }, { status: 'open' }],
      '409 table_closed',
    ],
  ])('%s', async (_, lever, refusal) => {
    const player = await casino.seatFor(table, '5 9 5');
    const round = ok(await player.bet());
    const [path, on, off] = lever();

    ok(await casino.operator.patch(path, { ...on, reason: 'Stop' }));
    expect(ok(await player.act(round, 'double')).status).toBe('settled');
    expect(verdict(await player.bet())).toBe(refusal);
    expect(await casino.operator.auditor.read(path)).toMatchObject(on);
    expect((await casino.operator.read('/audit/changes')).items[0]).toMatchObject({
      reason: 'Stop',
      before: off,
      after: on,
    });

    ok(await casino.operator.patch(path, { ...off, reason: 'Go' }));
    expect(verdict(await player.bet())).toBe('201');
  });
});

it.each([
  ['double', '5 9 5'],
  ['split', '8 9 8'],
  ['insure', '9 A 9'],
])(
  'refuses to %s for a player who was excluded in mid-hand, who can finish it',
  async (action, cards) => {
    const player = await casino.seatFor(table, cards);
    const round = ok(await player.bet());
    ok(await casino.operator.exclude(player.playerId));

    expect(verdict(await player.act(round, action))).toBe('403 player_blocked');
    expect(await player.finish(round)).toMatchObject({ status: 'settled', staked: 100 });
  },
);

it('lets a token read its player’s rounds anywhere, and play at its own table only', async () => {
  const player = await casino.seatFor(table, '5 9 5');
  const round = ok(await player.bet());
  const free = await casino.operator.createTable({ currency: 'FUN' });
  const stray = await casino.operator.seat(free, { playerId: player.playerId });

  for (const action of ['double', 'hit']) {
    expect(verdict(await stray.act(round, action))).toBe('403 forbidden');
  }
  expect(await stray.read(`/rounds/${round.id}`)).toEqual(round);
});

it('ends a dated exclusion by itself', async () => {
  const player = await casino.operator.seat(table);
  const until = new Date(Date.now() + 3000).toISOString();
  ok(await casino.operator.exclude(player.playerId, { until }));

  expect(verdict(await player.bet())).toBe('403 player_blocked');
  expect((await player.read('/sessions/current')).betting).toEqual({
    allowed: false,
    reason: 'player_blocked',
    until,
  });
  const round = await eventually(async () => (await player.bet()).body.startedAt);
  expect(round >= until).toBe(true);
});

it('excludes a player who has never played', async () => {
  ok(await casino.operator.exclude('newcomer'));
  const player = await casino.operator.seat(table, { playerId: 'newcomer' });
  expect(verdict(await player.bet())).toBe('403 player_blocked');
});

it.each([
  [{ blockedUntil: '2999-01-01' }, 'blockedUntil'],
  [{ blocked: true }, 'blocked'],
  [{ blocked: false }, 'blocked'],
  [{ limits: [] }, 'limits'],
  [{ limits: [limit('stake', 1)], removeLimits: [limit('stake')] }, 'removeLimits'],
  [{ removeLimits: [limit('stake', undefined, 'day', 'ZZZ')] }, 'removeLimits[0].currency'],
  [{ limits: [limit('stake', 1), limit('stake', 2)] }, 'limits'],
  [{ limits: [limit('stake', 1, 'year')] }, 'limits[0].period'],
  [{ timeZone: 'CET' }, 'timeZone'],
])('refuses the change %j', async (change, field) => {
  expect((await protect({ playerId: 'p' }, change)).body.errors).toMatchObject([{ field }]);
});

it('has no block in a player, a search or a session', async () => {
  const { playerId, session } = await casino.operator.seat(table);
  const fields = Object.keys({
    ...session,
    ...(await casino.operator.read(`/players/${playerId}`)),
  });
  expect(fields.filter((field) => /^blocked|nextBetAt/.test(field))).toEqual([]);
  expect(verdict(await casino.operator.get('/players', { blocked: true }))).toBe(
    '400 invalid_request',
  );
});

describe('a limit', () => {
  it('stays when another is set or removed, and goes only when it is named', async () => {
    const player = await casino.operator.seat(table);
    const change = async (fields) => ok(await protect(player, fields)).limits;
    const [loss, stake] = [limit('loss', 50), limit('stake', 900)];
    await change({ limits: [loss] });
    expect(await change({ limits: [limit('stake', 500)] })).toMatchObject([loss, { amount: 500 }]);
    expect(await change({ limits: [stake] })).toMatchObject([loss, stake]);
    const absent = [limit('loss', undefined, 'week'), limit('loss', undefined, 'day', 'NOK')];
    expect(await change({ removeLimits: absent })).toMatchObject([loss, stake]);
    expect(verdict(await player.bet())).toBe('422 limit_exceeded');

    const removeLimits = [limit('loss', undefined, 'day', 'eur')];
    expect(await change({ removeLimits })).toMatchObject([stake]);
    expect(verdict(await player.bet())).toBe('201');
  });

  it('is refused past 60 for one player', async () => {
    const limits = 'EUR NOK SEK DKK USD GBP CHF CAD AUD JPY'
      .split(' ')
      .flatMap((currency) =>
        ['day', 'week', 'month'].flatMap((period) =>
          ['stake', 'loss'].map((kind) => limit(kind, 1, period, currency)),
        ),
      );
    const player = { playerId: 'careful' };
    ok(await protect(player, { limits }));
    const { body } = await protect(player, { limits: [limit('loss', 1, 'day', 'PLN')] });
    expect(body.errors).toMatchObject([{ field: 'limits' }]);
  });

  it.each([
    ['stake', 'day', 'double', '5 9 5'],
    ['loss', 'week', 'split', '8 9 8'],
    ['stake', 'month', 'insure', '9 A 9'],
  ])(
    'on %s by %s counts the open bet against a %s, and leaves the hand playable',
    async (kind, period, action, cards) => {
      const player = await casino.seatFor(table, cards);
      await protect(player, {
        limits: [limit(kind, 140, period), limit('stake', 0, 'day', 'NOK')],
      });
      const round = ok(await player.bet(100));

      expect(verdict(await player.act(round, action))).toBe('422 limit_exceeded');
      expect((await casino.operator.read(`/players/${player.playerId}`)).limits).toMatchObject([
        { used: 100 },
        { used: 0 },
      ]);
      expect((await player.finish(round)).status).toBe('settled');
    },
  );

  it('on losses is eased by a win, and one on stakes is not', async () => {
    const player = await casino.seatFor(table, 'A 9 T');
    await protect(player, { limits: [limit('loss', 100)] });
    expect(verdict(await player.bet(102))).toBe('422 limit_exceeded');
    await player.play(100);
    expect(verdict(await player.bet(252))).toBe('422 limit_exceeded');

    await protect(player, { limits: [limit('loss', 100), limit('stake', 348)] });
    expect(verdict(await player.bet(250))).toBe('422 limit_exceeded');
    expect(verdict(await player.bet(248))).toBe('201');
  });

  it('does not count a void round', async () => {
    const player = await casino.seatFor(table, '2 9 3');
    await protect(player, { limits: [limit('stake', 100), limit('loss', 100)] });
    await casino.operator.post(`/rounds/${ok(await player.bet(100)).id}/void`, { reason: 'Fault' });
    expect(verdict(await player.bet(100))).toBe('201');
  });

  it('refuses at exactly what the ledger says is left, after wins, losses, splits and voids', async () => {
    const player = await casino.operator.seat(table, { balance: 10 ** 6 });
    const [max, path] = [10 ** 7, `/players/${player.playerId}`];
    await player.play();
    await protect(player, { limits: [limit('stake', max), limit('loss', max, 'month')] });
    for (let played = 0; played < 30; played++) {
      const round = ok(await player.bet(200));
      if (round.turn && played % 5 === 0)
        await casino.operator.post(`/rounds/${round.id}/void`, { reason: 'Fault' });
      else await player.finish(round, boldly);
    }
    const { limits } = await casino.operator.read(path);

    // Set behind the server's back, since a PATCH would count the ledger again.
    for (const { used, kind, period } of limits) {
      const tight = JSON.stringify([limit(kind, used + 100, period)]);
      await casino.sql('UPDATE players SET limits = $1 WHERE id = $2', [tight, player.playerId]);
      expect((await player.bet(102)).body.detail).toContain('leaves 100 until');
    }
  });
});

it('holds bets for a reality check until the player has seen it', async () => {
  const player = await casino.seatFor(table, '2 9 3', { realityCheckSeconds: 3 });
  const round = ok(await player.bet());
  const due = await eventually(async () => {
    const session = await player.read('/sessions/current');
    return session.now >= session.realityCheckDueAt && session;
  });

  expect(due.secondsPlayed).toBeGreaterThanOrEqual(3);
  await player.finish(round);
  expect(verdict(await player.bet())).toBe('409 reality_check_due');
  expect(verdict(await player.post('/sessions/current/reality-check'))).toBe('204');
  expect(verdict(await player.bet())).toBe('201');
});

it('keeps the pace of a table, in a new session too', async () => {
  const slow = await casino.operator.createTable({ minRoundSeconds: 3 });
  const player = await casino.operator.seat(slow);
  const { startedAt } = await player.play();
  const again = await casino.operator.seat(slow, { playerId: player.playerId });
  const refused = await again.bet();

  expect([verdict(refused), refused.headers['retry-after']]).toEqual([
    '409 too_soon',
    expect.stringMatching(/^[123]$/),
  ]);
  expect(Date.parse(again.session.betting.until) - Date.parse(startedAt)).toBe(3000);
  expect(
    (await eventually(async () => (await again.bet()).body.startedAt)) >=
      again.session.betting.until,
  ).toBe(true);
});
