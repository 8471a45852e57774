import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { useCasino } from '../support/casino';
import { keyHeader, ok, verdict } from '../support/client';

const casino = useCasino();
const json = { 'Content-Type': 'application/json' };
let table, player;

beforeAll(async () => {
  table = await casino.operator.createTable({ seats: 5, maxSeatsPerPlayer: 2 });
  player = await casino.operator.seat(table);
});

afterEach(async () => {
  expect(await casino.operator.entries(player.playerId)).toHaveLength(1);
  expect((await player.read('/rounds')).items).toEqual([]);
});

const fieldsIn = ({ body }) => body.errors.map(({ field }) => field);

it.each([0, -100, 1.5, '100', null, 2 ** 53, 10 ** 12 + 1, true, [100], {}])(
  'refuses the amount %j by name',
  async (amount) => {
    const bet = await player.bet({ bets: [{ amount }] });
    const deposit = await casino.operator.deposit(player.playerId, amount);

    expect([verdict(bet), fieldsIn(bet)]).toEqual(['400 invalid_request', ['bets[0].amount']]);
    expect([verdict(deposit), fieldsIn(deposit)]).toEqual(['400 invalid_request', ['amount']]);
  },
);

it.each([
  [{}, 'bets'],
  [{ bets: [] }, 'bets'],
  [{ bets: { amount: 100 } }, 'bets'],
  [{ bets: [null] }, 'bets'],
  [{ bets: [[{ amount: 100 }]] }, 'bets'],
  [{ bets: Array(8).fill({ amount: 100 }) }, 'bets'],
  [{ bets: [{ seat: 8, amount: 100 }] }, 'bets[0].seat'],
  [
    {
      bets: [
        { seat: 1, amount: 100 },
        { seat: 1, amount: 100 },
      ],
    },
    'bets',
  ],
  [{ bets: [{ amount: 100, side: 1 }] }, 'bets[0].side'],
  [{ bets: [{ amount: 100 }], shoe: 'AS KS' }, 'shoe'],
  [{ bets: [{ amount: 100 }], constructor: 1 }, 'constructor'],
  [JSON.parse('{"bets":[{"amount":100}],"__proto__":{}}'), '__proto__'],
  [{ bets: [{ amount: 100 }], clientSeed: 'a,b' }, 'clientSeed'],
  [{ bets: [{ amount: 100 }], clientSeed: '' }, 'clientSeed'],
  [{ bets: [{ amount: 100 }], serverSeedHash: 'abc' }, 'serverSeedHash'],
  [[], 'body'],
])('names the field in %j', async (body, field) => {
  const response = await player.post('/rounds', JSON.stringify(body), { ...json, ...keyHeader() });
  expect([verdict(response), fieldsIn(response)]).toEqual(['400 invalid_request', [field]]);
});

it.each([
  ['a payout that would need rounding', [{ amount: 101 }]],
  ['below the minimum', [{ amount: 98 }]],
  ['above the maximum', [{ amount: 10_002 }]],
  ['a seat that this table lacks', [{ seat: 6, amount: 100 }]],
  ['too many seats', Array(3).fill({ amount: 100 })],
])('refuses a bet that is wrong for the table: %s', async (_, bets) => {
  expect(verdict(await player.bet({ bets }))).toBe('422 invalid_bet');
});

it.each([{}, keyHeader('a b'), keyHeader('k'.repeat(256))])(
  'needs a usable idempotency key: %j',
  async (headers) => {
    const response = await player.post('/rounds', { bets: [{ amount: 100 }] }, headers);
    expect([verdict(response), fieldsIn(response)]).toEqual([
      '400 invalid_request',
      ['Idempotency-Key'],
    ]);
  },
);

it.each([
  ['broken JSON', '{"bets":', json, '400 invalid_request'],
  ['no body', undefined, json, '400 invalid_request'],
  [
    'deep nesting',
    `{"bets":${'['.repeat(30_000)}${']'.repeat(30_000)}}`,
    json,
    '400 invalid_request',
  ],
  [
    'over 64 KiB',
    JSON.stringify({ clientSeed: 'x'.repeat(65_536) }),
    json,
    '413 payload_too_large',
  ],
  [
    'a form',
    'bets=1',
    { 'Content-Type': 'application/x-www-form-urlencoded' },
    '415 unsupported_media_type',
  ],
  ['plain text', '{}', { 'Content-Type': 'text/plain' }, '415 unsupported_media_type'],
])('answers %s with a problem document', async (_, body, headers, expected) => {
  expect(verdict(await player.post('/rounds', body, { ...headers, ...keyHeader() }))).toBe(
    expected,
  );
});

it.each([
  ['/nowhere', '404 not_found'],
  ['/audit/rounds/undefined', '404 not_found'],
  ['/sessions/undefined', '404 not_found'],
  ['/tables/undefined', '404 not_found'],
  ['/wallets/a%00b/EUR', '400 invalid_request'],
  ['/wallets/%E0%A4%A/EUR', '400 invalid_request'],
  [`/wallets/${'x'.repeat(129)}/EUR`, '400 invalid_request'],
  ['/wallets/p/EURO', '400 invalid_request'],
  ['/wallets/p/ZZZ', '400 invalid_request'],
  ['/games/six-deck?verbose=1', '400 invalid_request'],
  ['/audit/rounds?limit=0', '400 invalid_request'],
  ['/audit/rounds?limit=201', '400 invalid_request'],
  ['/audit/rounds?limit=1&limit=2', '400 invalid_request'],
  ['/audit/rounds?cursor=abc', '400 invalid_request'],
  ['/audit/rounds?playerId=', '400 invalid_request'],
  ['/audit/rounds?player=p', '400 invalid_request'],
  ['/audit/rounds?from=2027-02-30', '400 invalid_request'],
  ['/audit/rounds?from=2027-01-01T10:00:00', '400 invalid_request'],
  ['/audit/rounds?from=2027-01-02&to=2027-01-01', '400 invalid_request'],
  ['/audit/rounds.csv?from=2027-01-02&to=2027-01-01', '400 invalid_request'],
  ['/audit/reports/revenue?timeZone=Canada/East-Saskatchewan', '400 invalid_request'],
  ['/audit/reports/revenue?timeZone=Mars/Olympus', '400 invalid_request'],
  ['/audit/reports/revenue?timeZone=%2B02:00', '400 invalid_request'],
])('GET %s gives %s', async (path, expected) => {
  expect(verdict(await casino.operator.get(path))).toBe(expected);
});

it.each(['a\0b', 'a\nb', '\ud800', '', 7])('refuses the player id %j', async (playerId) => {
  expect(
    fieldsIn(await casino.operator.post('/sessions', { playerId, tableId: table.id })),
  ).toEqual(['playerId']);
});

it.each(["o'brien", 'Åse Ørn/7', '<b>x</b>', '=1+1', '"\\{,}', 'NULL', '🂡'.repeat(128)])(
  'keeps the player id %s as text',
  async (playerId) => {
    const seated = await casino.operator.seat(table, { playerId });
    const round = await seated.play();

    expect(await casino.operator.wallet(playerId)).toMatchObject({
      playerId,
      balance: round.balance,
    });
    expect((await casino.operator.read('/audit/rounds', { playerId })).items).toMatchObject([
      { id: round.id, playerIds: [playerId] },
    ]);
    expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
  },
);

it('refuses fields on a route that takes no body', async () => {
  expect(fieldsIn(await player.post('/sessions/current/reality-check', { seen: true }))).toEqual([
    'seen',
  ]);
  expect(verdict(await player.post('/sessions/current/reality-check', {}))).toBe('204');
});

it('takes null for an optional field as absent', async () => {
  const session = ok(
    await casino.operator.post('/sessions', {
      playerId: 'n',
      tableId: table.id,
      locale: null,
      idleSeconds: null,
    }),
  );
  const other = await casino.operator.seat(table);

  expect(session.locale).toBe('en');
  expect(verdict(await other.bet({ bets: [{ seat: null, amount: 100 }], clientSeed: null }))).toBe(
    '201',
  );
});

it('answers what is not HTTP with a problem document too', async () => {
  const socket = connect(new URL(casino.url).port, '127.0.0.1');
  socket.write('GET / HTTP/1.1\r\nNo colon\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*problem\+json.*"code":"invalid_request"/s);
});

it('gives each request an id that finds it in the log', async () => {
  const { body, headers } = await casino.anyone.send('get', '/tables', undefined, {
    'X-Request-Id': 'trace-1',
  });
  const unsafe = await casino.anyone.send('get', '/tables', undefined, { 'X-Request-Id': '"}<' });

  expect([body.requestId, headers['x-request-id']]).toEqual(['trace-1', 'trace-1']);
  expect(unsafe.body.requestId).toMatch(/^[0-9a-f-]{36}$/);
  expect(casino.logged).toContainEqual(
    expect.objectContaining({ requestId: 'trace-1', route: '/tables', status: 401 }),
  );
});
