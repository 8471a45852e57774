import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { openCasino, useCasino } from '../support/casino';
import { Client, eventually, ok, Player, verdict } from '../support/client';
import { operations } from '../support/contract';

const casino = useCasino();
let table, player;

beforeAll(async () => {
  table = await casino.operator.createTable();
  player = await casino.seatFor(table, '2 9 3');
});

describe('every guarded route', () => {
  // A sandbox has every route.
  const casino = useCasino({ isSandbox: true });
  let player;
  beforeAll(async () => (player = await casino.operator.seat(await casino.operator.createTable())));
  const guarded = operations.filter(({ security }) => security.length > 0);

  it.each(guarded)(
    '$method $template admits only its callers',
    async ({ method, template, security }) => {
      const path = template.replace(/\{\w+\}/g, randomUUID());
      const callers = {
        operatorKey: casino.operator,
        auditorKey: casino.operator.auditor,
        sessionToken: player,
      };
      const admitted = security.flatMap(Object.keys);

      for (const credential of [undefined, 'vk_unknown', 'vs_unknown']) {
        expect(verdict(await new Client(casino.url, credential).send(method, path))).toBe(
          '401 unauthenticated',
        );
      }
      for (const [scheme, caller] of Object.entries(callers)) {
        if (!admitted.includes(scheme))
          expect(verdict(await caller.send(method, path))).toBe('403 forbidden');
      }
      if (method !== 'get') expect(admitted).not.toContain('auditorKey');
    },
  );
});

it('hides one operator’s things from another, and one player’s from another', async () => {
  const round = ok(await player.bet());
  const rival = await casino.newOperator();
  const namesake = await rival.seat(await rival.createTable({ id: table.id }), {
    playerId: player.playerId,
    balance: 0,
  });
  const neighbour = await casino.operator.seat(table);

  const attempts = await Promise.all([
    ...['', '/replay', '/proof'].map((part) => rival.get(`/audit/rounds/${round.id}${part}`)),
    rival.get('/audit/export', { roundId: round.id }),
    rival.post(`/rounds/${round.id}/void`, { reason: 'Mine' }),
    rival.get(`/sessions/${player.session.id}`),
    rival.send('delete', `/sessions/${player.session.id}`),
    ...[namesake, neighbour].flatMap((other) => [
      other.get(`/rounds/${round.id}`),
      other.act(round, 'stand'),
    ]),
  ]);
  expect(new Set(attempts.map(verdict))).toEqual(new Set(['404 not_found']));
  expect(await rival.wallet(player.playerId)).toMatchObject({ balance: 0, inPlay: 0 });
  for (const list of ['/audit/rounds', '/audit/entries']) expect(await rival.all(list)).toEqual([]);
  expect(await rival.all('/audit/rounds', { sessionId: player.session.id })).toEqual([]);
  expect(await player.read(`/rounds/${round.id}`)).toEqual(round);
});

describe('a session', () => {
  it('shows its token once, in the fragment of the launch URL', async () => {
    const { token, launchUrl, id } = player.session;
    expect(launchUrl).toBe(`${casino.url}/play#${token}`);
    expect(JSON.stringify(await casino.operator.auditor.read(`/sessions/${id}`))).not.toContain(
      token,
    );
  });

  it('needs a table that exists', async () => {
    expect(
      verdict(await casino.operator.post('/sessions', { playerId: 'p', tableId: 'none' })),
    ).toBe('404 not_found');
  });

  it('leaves its open round to the next one when it is ended', async () => {
    const first = await casino.seatFor(table, '2 9 3');
    const round = ok(await first.bet(200, 'key'));
    expect(verdict(await casino.operator.send('delete', `/sessions/${first.session.id}`))).toBe(
      '204',
    );
    expect(verdict(await first.act(round, 'stand'))).toBe('401 session_expired');

    const second = await casino.operator.seat(table, { playerId: first.playerId, balance: 0 });
    expect(second.session).toMatchObject({
      openRoundId: round.id,
      lastBets: [{ seat: 1, amount: 200 }],
    });
    expect(ok(await second.bet(200, 'key'))).toEqual(round);
    await second.finish(round);

    expect((await casino.operator.entries(first.playerId)).map(({ kind }) => kind)).toEqual([
      'deposit',
      'bet',
      'payout',
    ]);
    for (const { session } of [first, second]) {
      expect(await casino.operator.all('/audit/rounds', { sessionId: session.id })).toMatchObject([
        { id: round.id },
      ]);
    }
  });

  it('lives on while it is used, and expires when idle', async () => {
    const idler = await casino.operator.seat(table, { idleSeconds: 3 });
    await sleep(200);
    expect((await idler.read('/sessions/current')).expiresAt > idler.session.expiresAt).toBe(true);

    await eventually(
      async () => (await casino.operator.read(`/sessions/${idler.session.id}`)).endedAt,
    );
    expect(verdict(await idler.get('/sessions/current'))).toBe('401 session_expired');
  });
});

it('lets any origin call session routes, and only those', async () => {
  const preflight = await fetch(`${casino.url}/rounds`, { method: 'OPTIONS' });
  const refused = await casino.anyone.get('/sessions/current');

  expect(preflight.status).toBe(204);
  expect(preflight.headers.get('access-control-allow-headers')).toContain('Idempotency-Key');
  expect(refused.headers['access-control-allow-origin']).toBe('*');
  expect(refused.headers['access-control-expose-headers']).toContain(
    'Idempotent-Replayed, Retry-After',
  );
  expect(
    (await casino.operator.get('/tables')).headers['access-control-allow-origin'],
  ).toBeUndefined();
});

it('has no demo unless asked', async () => {
  expect(verdict(await casino.anyone.post('/demo/sessions', { tableId: 'six-deck' }))).toBe(
    '404 not_found',
  );
});

it('seats demo players with play money, and limits each token’s rate apart', async () => {
  const demo = await openCasino({ VENTUNO_DEMO: 'true', VENTUNO_RATE_LIMIT: '3' });
  try {
    const seat = async (tableId) => ok(await demo.anyone.post('/demo/sessions', { tableId }));
    const [flooder, other] = [await seat('six-deck-shared'), await seat('single-deck')];
    expect(flooder).toMatchObject({ balance: 100_000, table: { currency: 'FUN', mode: 'shared' } });

    const flood = (client) =>
      Promise.all(Array.from({ length: 30 }, () => client.get('/games').then(verdict)));
    expect(new Set(await flood(new Player(demo.url, flooder.token)))).toEqual(
      new Set(['200', '429 rate_limited']),
    );
    expect(verdict(await new Player(demo.url, other.token).get('/games'))).toBe('200');
    expect(new Set(await flood(demo.operator))).toEqual(new Set(['200']));
  } finally {
    await demo.close();
  }
});
