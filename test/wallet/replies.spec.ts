import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { newSecret } from '../../src/infra/http/signing';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { connect, WINS } from './outside';

const casino = useCasino();
const BALANCE = '{"balance":5000}';

/** A player whose first round wins, at a wallet that answers each call as `answer` does. */
async function seatAt(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push(JSON.parse(await text(request)));
    answer(response, calls.at(-1));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  servers.push(server);
  const operator = await casino.newOperator();
  await connect(casino, operator, {
    url: `http://127.0.0.1:${server.address().port}`,
    secret: newSecret(),
  });
  const player = await casino.seatFor(await operator.createTable(), WINS, { balance: 0 }, operator);
  return { player, calls, stored: (type) => operator.all('/audit/wallet-calls', type && { type }) };
}

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

it.each([
  ['sends 100 Continue first', (response) => [response.writeContinue(), response.end(BALANCE)]],
  [
    'gzips its answer',
    (response) => response.setHeader('Content-Encoding', 'gzip').end(gzipSync(BALANCE)),
  ],
  ['begins with a byte-order mark', (response) => response.end(`\uFEFF${BALANCE}`)],
  ['writes the balance with a decimal point', (response) => response.end('{"balance":5000.0}')],
])('plays with a wallet that %s', async (_, answer) => {
  const { player } = await seatAt(answer);
  expect(await player.play()).toMatchObject({ paid: 200, balance: 5000, owed: 0 });
});

it('bounds a gzipped answer by its size when unpacked', async () => {
  const bomb = gzipSync(BALANCE.padEnd(1_000_000));
  const { player, stored } = await seatAt((response) =>
    response.setHeader('Content-Encoding', 'gzip').end(bomb),
  );
  expect(verdict(await player.bet())).toBe('503 wallet_unavailable');
  expect(await stored('debit')).toMatchObject([{ lastError: 'a reply of more than 16384 bytes' }]);
});

it('plays and pays when the balance is past 2^53, and keeps a long numeric id exactly', async () => {
  const { player, stored } = await seatAt((response) =>
    response.end('{"balance":25000000000000000001,"walletTransactionId":9007199254740993}'),
  );
  expect(await player.play()).toMatchObject({ paid: 200, balance: null, owed: 0 });
  const walletTransactionId = '9007199254740993';
  expect(await stored()).toMatchObject([
    { type: 'credit', status: 'delivered', balanceAfter: null, walletTransactionId },
    { type: 'debit', status: 'applied', walletTransactionId },
  ]);
});

describe.each([
  ['seconds', () => '600'],
  ['a date', () => new Date(Date.now() + 600_000).toUTCString()],
])('a wallet that gives 429 with Retry-After as %s', (_, retryAfter) => {
  const throttling = (type) => (response, call) =>
    call.type === type
      ? response.writeHead(429, { 'Retry-After': retryAfter() }).end()
      : response.end(BALANCE);
  const waitOf = (call) => (Date.parse(call.nextAttemptAt) - Date.parse(call.createdAt)) / 1000;

  it('is not sent the credit again until then', async () => {
    const { player, stored } = await seatAt(throttling('credit'));
    await player.play();
    const credit = await eventually(async () =>
      (await stored('credit')).find((call) => call.lastError),
    );
    expect(waitOf(credit)).toBeGreaterThan(590);
  });

  it('is not sent the rollback until then, and the player is told to wait', async () => {
    const { player, calls, stored } = await seatAt(throttling('debit'));
    const refused = await player.bet();
    expect(verdict(refused)).toBe('503 wallet_unavailable');
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(590);
    expect(waitOf((await stored('rollback'))[0])).toBeGreaterThan(590);
    expect(calls.filter(({ type }) => type === 'rollback')).toEqual([]);
    ok(await player.get('/sessions/current'));
  });
});
