import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { createGzip } from 'node:zlib';
import { openHouse } from '../faults/house';
import { eventually } from '../support/client';
import { addEntries } from '../support/crowds';
import { startNginx, startProxy } from './daemons';
import { useSite } from './support';

const site = useSite();

/** An nginx as it comes, such as one that ends TLS. It buffers, and speaks HTTP/1.0 to what is behind it. */
const plainNginx = ({ url }, more = '') =>
  startNginx(
    site,
    `events {} http { access_log off; ${more} server { listen 8080; location / { proxy_pass ${url}; } } }`,
  );

const shippedNginx = (server) => startProxy(site, [server]);

/** It compresses as Express's middleware does: all that is not marked `no-transform`, with no flushing. */
async function compressingProxy({ url }) {
  const proxy = createServer((request, response) =>
    get(url + request.url, { headers: request.headers }, (answer) => {
      const isLeftAlone = /no-transform/.test(answer.headers['cache-control']);
      const headers = { ...answer.headers, ...(!isLeftAlone && { 'content-encoding': 'gzip' }) };
      (isLeftAlone ? answer : answer.pipe(createGzip())).pipe(response.writeHead(200, headers));
      response.flushHeaders();
    }),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  site.afterwards(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}` };
}

const CHAINS = {
  'a plain nginx': plainNginx,
  'the shipped nginx': shippedNginx,
  'the shipped nginx and a plain one': async (server) => plainNginx(await shippedNginx(server)),
};

it.each(
  Object.entries({
    ...CHAINS,
    'the shipped nginx and one that compresses': async (server) =>
      plainNginx(await shippedNginx(server), 'gzip on; gzip_types *; gzip_proxied any;'),
    'another proxy that compresses': compressingProxy,
  }),
)('a stream’s events arrive through %s', async (_, chain) => {
  const { server, operator, table } = await openHouse(site);
  const player = await operator.seat(table);
  let stream;
  void player
    .on(await chain(server))
    .stream()
    .then((opened) => (stream = opened));
  await eventually(() => stream?.text.includes('heartbeat'), 10);
  const { id } = await player.play();

  await eventually(() => stream.rounds.some((round) => round.id === id && round.endedAt), 10);
  stream.close();
});

/** Gives curl's verdict, and the file that it would have saved. */
async function download(url, credential) {
  const args = [
    '--silent',
    '--fail',
    '--noproxy',
    '*',
    '-H',
    `Authorization: Bearer ${credential}`,
  ];
  const curl = spawn('curl', [...args, url]);
  let text = '';
  curl.stdout.setEncoding('utf8').on('data', (part) => (text += part));
  const [status] = await once(curl, 'close');
  return { succeeded: status === 0, text };
}

describe.each(Object.entries(CHAINS))('through %s', (_, chain) => {
  async function openWithHistory(entries) {
    const house = await openHouse(site);
    const player = await house.operator.seat(house.table);
    const round = await player.play();
    await house.operator.sealed();
    await addEntries(house.url, entries);
    const { url } = await chain(house.server);
    const fetched = (file) => download(`${url}/audit/${file}`, house.operator.credential);
    return { ...house, round, playerId: player.playerId, fetched };
  }

  it('a download arrives whole, and one that breaks midway is seen to fail', async () => {
    const { operator, tamper, round, playerId, fetched } = await openWithHistory(2000);
    for (const file of ['entries.csv', 'rounds.csv', 'wallet-calls.csv'])
      expect(await fetched(file)).toEqual({
        succeeded: true,
        text: await operator.read(`/audit/${file}`),
      });
    for (const file of ['export', 'books/export', `players/${playerId}/export`])
      expect(await fetched(file)).toEqual({ succeeded: true, text: expect.stringMatching(/}\n$/) });

    await tamper(`UPDATE rounds SET started_at = 'infinity' WHERE id = '${round.id}';
                  UPDATE ledger SET balance_after = 1e17 WHERE number = 2000`);
    for (const file of ['entries.csv', 'export', `players/${playerId}/export`])
      expect([file, (await fetched(file)).succeeded]).toEqual([file, false]);
  });

  it('a download is seen to fail when its server is killed', async () => {
    const { server, sql, fetched } = await openWithHistory(100_000);
    const downloading = fetched('entries.csv');
    const isPastFirstPage = `SELECT FROM pg_stat_activity WHERE datname = current_database()
      AND pid <> pg_backend_pid() AND query LIKE '%ledger%) < ($%'`;
    await eventually(async () => (await sql(isPastFirstPage)).length > 0);
    await server.kill();

    expect((await downloading).succeeded).toBe(false);
  });
});
