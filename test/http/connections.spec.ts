import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReconciliationService } from '../../src/reports/reconciliation.service';
import { MetricsService } from '../../src/ops/health/metrics.service';
import { StreamsService } from '../../src/sessions/streams/streams.service';
import { openCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { freePort } from '../support/ports';

const [ASSET] = readdirSync(`${__dirname}/../../dist/web/assets`);
const BUNDLE = '/docs/swagger-ui-bundle.js';
let casino, api, metrics, player;
const clients = [];

beforeAll(async () => {
  casino = await openCasino({ VENTUNO_METRICS_PORT: String(await freePort()) });
  [api, metrics] = [casino.app.getHttpServer(), casino.app.get(MetricsService).server];
  player = await casino.operator.seat(await casino.operator.createTable());
});

afterEach(() => {
  for (const client of clients.splice(0)) client.destroy();
  jest.restoreAllMocks();
});

afterAll(() => casino.close());

const get = (path, credential = 'none') =>
  `GET ${path} HTTP/1.1\r\nHost: casino\r\nAuthorization: Bearer ${credential}\r\n\r\n`;

/** Sends requests on one connection and reads nothing. Gives both ends, and the server's responses. */
async function pipeline(server, requests) {
  const client = connect(server.address().port, '127.0.0.1').on('error', () => undefined);
  clients.push(client);
  const [socket] = await once(server, 'connection');
  const responses = [];
  const note = (request, response) => request.socket === socket && responses.push(response);
  server.on('request', note);
  socket.once('close', () => server.off('request', note));
  client.write(requests.join(''));
  return { client, socket, responses };
}

/** Runs `work` with the limit on stalled connections cut short. */
async function withShortTimeout(server, work) {
  const { timeout } = server;
  expect(timeout).toBe(60_000);
  server.timeout = 100;
  await work().finally(() => (server.timeout = timeout));
}

it.each([
  '/openapi.json',
  '/docs',
  '/docs/swagger-ui-init.js',
  BUNDLE,
  `/assets/${ASSET}`,
  '/play',
  '/no-such-route',
  '/games',
  '/sessions/current/stream',
  '/metrics',
])('closes a connection that sends GET %s 300 times, and answers one at most', async (path) => {
  const server = path === '/metrics' ? metrics : api;
  const { socket, responses } = await pipeline(
    server,
    Array(300).fill(get(path, player.credential)),
  );

  await eventually(() => socket.destroyed, 5);
  expect(responses.filter(({ headersSent }) => headersSent).length).toBeLessThanOrEqual(1);
});

it('makes no answer to a pipelined request until the answer before it has been sent', async () => {
  const requests = [get('/sessions/current/stream', player.credential), get('/openapi.json')];
  const { client, responses } = await pipeline(api, [...requests, ...requests]);
  await eventually(() => responses[0]?.headersSent);
  ok(await player.get('/sessions/current'));

  expect(responses.map(({ headersSent }) => headersSent)).toEqual([true, false, false, false]);
  client.destroy();
  await eventually(() => casino.app.get(StreamsService).all.length === 0);
});

it('answers a few pipelined requests in order, bodies included', async () => {
  const body = JSON.stringify({ amount: 7 });
  const deposit = (key) =>
    `POST /wallets/piped/EUR/deposits HTTP/1.1\r\nHost: casino\r\nAuthorization: Bearer ${casino.operator.credential}\r\n` +
    `Idempotency-Key: ${key}\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const requests = [get('/openapi.json'), deposit('a'), get('/%'), deposit('b'), get('/games')];
  const { client } = await pipeline(api, requests);
  let text = '';
  client.on('data', (chunk) => (text += chunk));
  const statuses = () => [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => status);

  await eventually(() => statuses().length === requests.length);
  expect(statuses()).toEqual(['200', '201', '400', '201', '401']);
  expect(await casino.operator.wallet('piped')).toMatchObject({ balance: 14 });
});

it.each(['/openapi.json', '/docs/swagger-ui-init.js'])(
  'sends one copy of %s to all connections',
  async (path) => {
    const bodies = [];
    const note = (_, response) => bodies.push(jest.spyOn(response, 'end').mock.calls);
    api.prependListener('request', note);
    for (let count = 0; count < 2; count++) await (await fetch(casino.url + path)).text();
    api.off('request', note);

    const [[[first]], [[second]]] = bodies;
    expect(Buffer.isBuffer(first) && first === second).toBe(true);
  },
);

it('drops a client that never reads', () =>
  withShortTimeout(api, async () => {
    const { socket, responses } = await pipeline(api, Array(30).fill(get(BUNDLE)));
    await eventually(() => socket.destroyed);
    expect(responses.at(-1).headersSent).toBe(false);
  }));

it('has the same limit on the metrics port', () => {
  expect(metrics.timeout).toBe(api.timeout);
});

it('keeps a client that waits for a slow answer', () =>
  withShortTimeout(api, async () => {
    const reports = casino.app.get(ReconciliationService);
    const report = reports.report.bind(reports);
    jest
      .spyOn(reports, 'report')
      .mockImplementation((...given) => sleep(400).then(() => report(...given)));

    expect(await casino.operator.read('/audit/reports/reconciliation')).toMatchObject({
      balanced: true,
    });
  }));
