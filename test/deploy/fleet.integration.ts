import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { useFolders } from '../sdk/tools';
import { eventually, verdict } from '../support/client';
import { ventuno } from '../support/program';
import { startPooler, startProxy } from './daemons';
import { errorsOf, operatorAt, useSite } from './support';
import { boldly, playShared } from './workload';

const BALANCE = 10_000_000;
const site = useSite();
const newFolder = useFolders();
let servers, operator;

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

beforeAll(async () => {
  const role = await site.role();
  const owner = await site.database();
  await ventuno(['migrate', '--grant', role.name], owner);
  const env = await startPooler(site, owner, role);
  servers = await times(3, () => site.server(env));
  operator = await operatorAt(await startProxy(site, servers), env);
});

/** Follows a table as a front-end does, connecting again whenever its server stops. */
function watch(player) {
  const watcher = { streams: [], isWatching: true };
  const follow = async () => {
    while (watcher.isWatching) {
      const stream = await player.stream();
      watcher.streams.push(stream);
      await stream.ended;
    }
  };
  return Object.assign(watcher, { done: follow() });
}

// No request is sent twice here: any refusal or broken connection fails the test.
it('three servers behind nginx and PgBouncer fail no round through a rolling restart', async () => {
  const seat = (table) => operator.seat(table, { balance: BALANCE });
  const solo = await operator.createTable();
  const loners = await times(6, () => seat(solo));
  // One table deals when it is full, and the other when its betting time is up.
  const parties = await times(2, async (_, spare) => {
    const table = await operator.createTable({
      mode: 'shared',
      seats: 3 + spare,
      bettingSeconds: 2,
    });
    return times(3, () => seat(table));
  });
  const watcher = watch(parties[0][0]);

  let isPlaying = true;
  const loops = [
    ...loners.map((player) => async () => [await player.play(100, boldly)]),
    ...parties.map((party) => () => playShared(party)),
  ].map((play) => ({ play, rounds: [] }));
  const playing = Promise.all(
    loops.map(async ({ play, rounds }) => {
      for (; isPlaying; await sleep(20)) rounds.push(await play());
    }),
  );
  const everyonePlaysOn = () => {
    const before = loops.map(({ rounds }) => rounds.length);
    return eventually(() => loops.every(({ rounds }, index) => rounds.length > before[index] + 1));
  };
  const restartEach = async () => {
    for (const [index, server] of servers.entries()) {
      await everyonePlaysOn();
      expect((await server.stop()).status).toBe(0);
      expect(errorsOf(server)).toEqual([]);
      servers[index] = await server.respawn();
      site.afterwards(servers[index].kill);
    }
    await everyonePlaysOn();
  };
  await Promise.race([playing, restartEach()]).finally(() => (isPlaying = false));
  await playing;

  const views = loops.flatMap(({ rounds }) => rounds.flat());
  const stored = await operator.all('/audit/rounds');
  expect(new Set(stored.map(({ id }) => id))).toEqual(new Set(views.map(({ id }) => id)));
  expect(new Set(stored.map(({ status }) => status))).toEqual(new Set(['settled']));
  expect(views.flatMap(({ events }) => events).filter(({ by }) => by === 'timeout')).toEqual([]);
  const wallets = await Promise.all(
    [...loners, ...parties.flat()].map(({ playerId }) => operator.wallet(playerId)),
  );
  expect(wallets.reduce((sum, { balance }) => sum + balance - BALANCE, 0)).toBe(
    views.reduce((sum, { paid, staked }) => sum + paid - staked, 0),
  );

  // Unbuffered: the last round's end arrives while its stream is still open.
  const [last] = loops[loners.length].rounds.at(-1);
  const isLast = ({ id, endedAt }) => id === last.id && endedAt;
  await eventually(() => watcher.streams.at(-1).rounds.some(isLast));
  expect(watcher.streams.length).toBeGreaterThan(1);
  watcher.isWatching = false;
  watcher.streams.at(-1).close();
  await watcher.done;

  const { verifierKey } = await operator.sealed();
  const log = join(newFolder(), 'log.ndjson');
  writeFileSync(log, await operator.read('/audit/export'));
  expect(await ventuno(['verify', log, '--key', verifierKey])).toMatchObject({ status: 0 });
  expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
  expect(servers.flatMap(errorsOf)).toEqual([]);
});

it('the proxy’s own refusals take the API’s form', async () => {
  const body = { id: 'x'.repeat(1.1 * 2 ** 20) };
  expect(verdict(await operator.post('/tables', body))).toBe('413 payload_too_large');
  await Promise.all(servers.map((server) => server.stop()));
  expect(verdict(await operator.get('/tables'))).toBe('503 unavailable');
  expect(verdict(await operator.get('/audit/rounds.csv'))).toBe('503 unavailable');
});
