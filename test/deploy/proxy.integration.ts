import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, eventually, verdict } from '../support/client';
import { alterDatabase, makeReadOnly } from '../support/postgres';
import { startPooler, startProxy } from './daemons';
import { operatorAt, useSite } from './support';

const site = useSite();

/** nginx before two servers that take each request and lose its reply. */
async function proxyOfMutes() {
  const received = [];
  const servers = [];
  while (servers.length < 2) {
    const server = createServer(({ url, socket }) => received.push(url) && socket.destroy());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.afterwards(() => server.close());
    servers.push({ url: `http://127.0.0.1:${server.address().port}` });
  }
  return { ...(await startProxy(site, servers)), received };
}

it.each([
  ['/sessions', 1],
  ['/tables', 1],
  ['/rounds', 2],
  ['/rounds/p-17/actions', 2],
  ['/wallets/p-17%2Fa/EUR/deposits', 2],
])('nginx sends POST %s %d times when replies are lost, and logs no URL', async (path, count) => {
  const proxy = await proxyOfMutes();
  expect(verdict(await new Client(proxy.url).post(path, {}))).toBe('503 unavailable');
  expect(proxy.received).toEqual(Array(count).fill(path));
  await eventually(() => proxy.logs().includes('POST 503'), 5);
  expect(proxy.logs()).not.toContain(path);
});

it('behind PgBouncer, awkward defaults do no harm and a read-only spell passes', async () => {
  const role = await site.role('SUPERUSER');
  const direct = await site.database();
  for (const setting of [
    "datestyle = 'SQL, DMY'",
    'bytea_output = escape',
    'array_nulls = off',
    "default_transaction_isolation = 'repeatable read'",
  ]) {
    await alterDatabase(direct.DATABASE_URL, `SET ${setting}`);
  }
  const env = await startPooler(site, direct, role);
  const server = await site.server(env);
  const operator = await operatorAt(server, env);
  const player = await operator.seat(await operator.createTable());
  const ready = async () => verdict(await new Client(server.url).get('/health/ready'));

  const makeWritable = await makeReadOnly(direct.DATABASE_URL);
  await eventually(async () => (await player.bet()).body.detail.includes('read-only'));
  expect(await ready()).toBe('503 unavailable');
  await makeWritable();
  await eventually(async () => (await ready()) === '200');

  const { id, startedAt } = await player.play();
  expect(Math.abs(Date.parse(startedAt) - Date.now())).toBeLessThan(600_000);
  await operator.sealed();
  expect(await operator.replay(id)).toMatchObject({ verified: true, sealed: true });
});
