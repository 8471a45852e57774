import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { useCasino } from '../support/casino';
import { Client, eventually, ok, verdict } from '../support/client';

const casino = useCasino();
let table, player;

beforeAll(async () => {
  table = await casino.operator.createTable();
  player = await casino.operator.seat(table);
});

it.each([
  ['XCG', 2, 'real'],
  ['XAD', 2, 'real'],
  ['ANG', 2, 'real'],
  ['BGN', 2, 'real'],
  ['XXX', 0, 'play'],
  ['XTS', 0, 'play'],
])('deals in %s, with %d decimals, as %s money', async (currency, currencyDecimals, money) => {
  const operator = await casino.newOperator();
  const own = await operator.createTable({ currency });
  await (await operator.seat(own)).play();

  expect(own).toMatchObject({ currencyDecimals });
  expect((await operator.read('/audit/reports/revenue'))[money].totals).toMatchObject([
    { currency },
  ]);
  expect((await operator.read('/audit/reports/reconciliation'))[money]).toMatchObject([
    { currency },
  ]);
});

it('takes an empty body whatever its label, and no other that is not JSON', async () => {
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const confirm = (body) => player.post('/sessions/current/reality-check', body, form);
  expect(verdict(await confirm(''))).toBe('204');
  expect(verdict(await confirm('a=1'))).toBe('415 unsupported_media_type');
});

it('lets a browser send any header to a session’s routes', async () => {
  const asked = 'authorization,cache-control,traceparent';
  const { status, headers } = await fetch(`${casino.url}/sessions/current/stream`, {
    method: 'OPTIONS',
    headers: {
      Origin: 'https://casino.example',
      'Access-Control-Request-Method': 'GET',
      'Access-Control-Request-Headers': asked,
    },
  });
  expect([status, headers.get('access-control-allow-headers')]).toEqual([204, asked]);
});

describe('as people type them, it reads', () => {
  const period = (query) => casino.operator.get('/audit/reports/revenue', query);

  it.each([
    '2027-01-02 10:00:00Z',
    '2027-01-02 10:00Z',
    '2027-01-02t10:00:00,000z',
    '2027-01-02 10:00:00 UTC',
    '2027-01-02 11:00:00+01',
    '2027-01-02 11:00:00 +0100',
    '2027-01-02T11:00 01:00',
    ' 2027-01-02T04:30:00-05:30 ',
  ])('the time %j', async (from) => {
    expect(ok(await period({ from })).from).toBe('2027-01-02T10:00:00.000Z');
    expect(verdict(await casino.operator.get('/audit/rounds', { from }))).toBe('200');
  });

  it('a time of day in the report’s zone', async () => {
    const { from } = ok(await period({ from: '2027-01-02 11:00', timeZone: 'Europe/Rome' }));
    expect(from).toBe('2027-01-02T10:00:00.000Z');
  });

  it.each([
    { from: '2027-01-02 10:00' },
    { from: '01/02/2027' },
    { from: '2027-10-31 02:30', timeZone: 'Europe/Rome' },
    { from: '2027-03-28 02:30', timeZone: 'Europe/Rome' },
  ])('but not the ambiguous %j', async (query) => {
    expect((await period(query)).body.errors).toMatchObject([{ field: 'from' }]);
  });

  it.each([
    ['utc', 'UTC'],
    ['GMT', 'UTC'],
    ['europe/rome', 'Europe/Rome'],
    ['America/New York ', 'America/New_York'],
    ['japan', 'Japan'],
  ])('the zone %j', async (timeZone, name) => {
    expect(ok(await period({ timeZone })).timeZone).toBe(name);
  });

  it.each([
    ['nb_NO', 'nb-NO'],
    ['it_IT.UTF-8', 'it-IT'],
    [' en ', 'en'],
  ])('the locale %j', async (locale, tag) => {
    expect((await casino.operator.seat(table, { locale })).session.locale).toBe(tag);
  });
});

it('closes an unused connection in silence, and answers half a request with 408', async () => {
  const http = casino.app.getHttpServer();
  const { headersTimeout } = http;
  http.headersTimeout = 200;
  const answerTo = async (sent) => {
    const socket = connect(new URL(casino.url).port, '127.0.0.1');
    await once(socket, 'connect');
    socket.write(sent);
    return text(socket);
  };
  const answers = await Promise.all([answerTo(''), answerTo('GET /tables HTTP/1.1\r\n')]);
  http.headersTimeout = headersTimeout;

  expect(answers).toEqual(['', expect.stringMatching(/^HTTP\/1.1 408 /)]);
});

describe('unknown tokens', () => {
  const limited = useCasino({ VENTUNO_RATE_LIMIT: '50' });

  it('meet a limit, which valid keys and tokens pass, new ones too', async () => {
    const own = await limited.operator.createTable();
    const guess = (n) =>
      new Client(limited.url, `vs_guess${n}`).get('/sessions/current').then(verdict);
    const verdicts = [];
    for (let n = 0; n < 12; n++) verdicts.push(await guess(n));
    const newcomer = await limited.newOperator();

    expect(verdicts).toEqual([
      ...Array(10).fill('401 unauthenticated'),
      '429 rate_limited',
      '429 rate_limited',
    ]);
    const [flood, seated, listed] = await Promise.all([
      Promise.all(Array.from({ length: 40 }, (_, n) => guess(100 + n))),
      limited.operator.seat(own).then((fresh) => fresh.play()),
      newcomer.get('/tables'),
    ]);
    expect([new Set(flood), seated.status, verdict(listed)]).toEqual([
      new Set(['429 rate_limited']),
      'settled',
      '200',
    ]);
    await eventually(
      async () =>
        (await guess(Math.random())) === '401 unauthenticated' ||
        new Promise((wait) => setTimeout(wait, 1000)),
    );
  });
});
