import { KeysService } from '../../src/operators/keys/keys.service';
import { SCOPES } from '../../src/operators/keys/scopes';
import { useCasino } from '../support/casino';
import { ok, Operator, verdict } from '../support/client';
import { operations } from '../support/contract';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const casino = useCasino();
let admin, table;

beforeAll(async () => {
  const key = await casino.app.get(KeysService).create('acme', { scopes: SCOPES });
  admin = new Operator(casino.url, key);
  table = await admin.createTable();
});

const twice = async (send) => [await send(), await send()];

it('has every write route in the manual’s table of retries', () => {
  const manual = readFileSync(join(__dirname, '../../docs/reference/api.md'), 'utf8');
  const retries = manual.slice(manual.indexOf('## Retries'), manual.indexOf('## Rate limits'));
  const writes = operations.filter(({ method }) => method !== 'get');
  const routes = writes.map(({ method, template }) => `\`${method.toUpperCase()} ${template}\``);
  expect(routes.length).toBeGreaterThan(20);
  expect(routes.filter((route) => !retries.includes(route))).toEqual([]);
});

it('makes a second key or session', async () => {
  for (const [path, body] of [
    ['/keys', { name: 'Site', scopes: ['read'] }],
    ['/sessions', { playerId: 'p-1', tableId: table.id }],
  ]) {
    const [first, second] = (await twice(() => admin.post(path, body))).map(ok);
    expect(second.id).not.toBe(first.id);
  }
});

it('refuses a second table, game or currency', async () => {
  for (const [path, body] of [
    ['/tables', { id: 'once', gameId: 'six-deck', currency: 'EUR', minBet: 2, maxBet: 2 }],
    ['/games', { id: 'once', rules: {}, allowPlayerAdvantage: true }],
    ['/currencies', { code: 'ONCE', decimals: 2 }],
  ])
    expect((await twice(() => admin.post(path, body))).map(verdict)).toEqual([
      '201',
      '409 already_exists',
    ]);
});

it('gives the same result for a second PATCH, and records both', async () => {
  const limits = [{ kind: 'loss', period: 'month', currency: 'EUR', amount: 1 }];
  for (const [path, change] of [
    [`/tables/${table.id}`, { maxBet: 5000 }],
    ['/operator', { policy: { oneOpenRound: true } }],
    ['/players/p-1', { limits, timeZone: 'Europe/Rome' }],
  ]) {
    const [first, second] = (await twice(() => admin.patch(path, { ...change, reason: path }))).map(
      ok,
    );
    expect(second).toEqual(first);
    const changes = await admin.all('/audit/changes');
    expect(changes.filter((each) => each.reason === path)).toHaveLength(2);
  }
});

it('ends a session once, after which its own token is refused', async () => {
  const player = await admin.seat(table);
  const path = `/sessions/${player.session.id}`;
  const replies = [
    ...(await twice(() => player.send('delete', '/sessions/current'))),
    await admin.send('delete', path),
    await admin.send('delete', `${path}?reason=Again`),
  ];
  expect(replies.map(verdict)).toEqual(['204', '401 session_expired', '204', '204']);
});

it.each([
  ['', null],
  ['?reason=A%20bot', 'A bot'],
])('records once that a key ended a session, with %j', async (query, recorded) => {
  const { session, playerId } = await admin.seat(table);
  await twice(() => admin.send('delete', `/sessions/${session.id}${query}`));

  expect(await admin.all('/audit/changes', { subjectId: playerId })).toMatchObject([
    {
      action: 'session_ended',
      reason: recorded,
      keyId: expect.any(String),
      after: { sessionId: session.id },
    },
  ]);
});
