// A seeded workload on two servers while things break. `npm run survival -- SECONDS SEED` runs a long one.
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { Auditor } = require('../support/auditor');
const { Client, Operator, eventually, verdict } = require('../support/client');
const { makeReadOnly, startCluster } = require('../support/postgres');
const { createKey, settingsFor, spawnServer } = require('../support/program');
const { relayTo } = require('../support/wire');
const { Gambler } = require('./gambler');

function randomFrom(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed}:${count++}`).digest().readUInt32BE() / 2 ** 32;
}

/** Each fault in turn, at seeded moments, and at least once. */
async function breakThings({ cluster, relays, servers, random }, isOver) {
  const ready = (server) => new Client(server.url).get('/health/ready').then(verdict);
  const allReady = (expected) =>
    Promise.all(
      servers.map((server) => eventually(async () => (await ready(server)) === expected)),
    );
  const faults = {
    async 'a server killed'() {
      const i = Math.floor(random() * servers.length);
      await servers[i].kill();
      servers[i] = await servers[i].respawn();
    },
    async 'Postgres crashed'() {
      cluster.crash();
      for (const server of servers) {
        assert.equal(await ready(server), '503 unavailable');
        assert.equal(
          verdict(await new Client(server.url, 'vk_any').get('/tables')),
          '503 unavailable',
        );
        assert.equal(verdict(await new Client(server.url).get('/health/live')), '200');
      }
      cluster.start();
      await allReady('200');
    },
    async 'Postgres read-only'() {
      const makeWritable = await makeReadOnly(cluster.url);
      await allReady('503 unavailable');
      await sleep(random() * 2000);
      await makeWritable();
      await allReady('200');
    },
    async 'Postgres frozen'() {
      const thaw = await cluster.freeze();
      try {
        await allReady('503 unavailable');
        await sleep(random() * 8000);
      } finally {
        thaw();
      }
      await allReady('200');
    },
    /** Its connections stay open, in mid-transaction or not, and Postgres hears no more of them. */
    async 'a server vanished'() {
      const i = Math.floor(random() * servers.length);
      await new Promise((resolve) => {
        relays[i].onSend = (bytes) => bytes.includes('ledger') && resolve(relays[i].deafen());
        setTimeout(resolve, 3000);
      });
      relays[i].onSend = relays[i].deafen;
      await servers[i].kill();
      relays[i].onSend = () => undefined;
      servers[i] = await servers[i].respawn();
    },
    async 'connections dropped in silence'() {
      for (const relay of relays) relay.deafen();
      await allReady('200');
    },
    async 'connections cut'() {
      for (let i = 0; i < 5; i++)
        await sleep(random() * 200).then(() => relays.forEach((relay) => relay.cut()));
    },
  };
  const counts = {};
  do {
    for (const [name, fault] of Object.entries(faults)) {
      await sleep(500 + random() * 1500);
      await fault();
      counts[name] = (counts[name] ?? 0) + 1;
    }
  } while (!isOver());
  return counts;
}

async function checkAgainstModel(operator, gambler) {
  const { player, rounds, transfers } = gambler;
  const entries = await operator.entries(player.playerId);
  const stored = await player.read('/sessions/current');
  const history = await player.all('/rounds');

  assert.equal(stored.balance, gambler.balance);
  assert.equal((await operator.wallet(player.playerId)).inPlay, 0);
  assert.deepEqual(
    entries
      .filter(({ roundId }) => !roundId)
      .map(({ id }) => id)
      .sort(),
    [...transfers].sort(),
  );
  assert.deepEqual(history.map(({ id }) => id).sort(), [...rounds.keys()].sort());
  for (const { id, staked, paid, events } of history) {
    const model = rounds.get(id);
    assert.equal(
      JSON.stringify([staked, paid, events.slice(0, model.events.length)]),
      JSON.stringify([model.staked, model.paid, model.events]),
    );
  }
}

async function drill({ seconds, seed }) {
  const cluster = await startCluster();
  const relays = [await relayTo(cluster.url), await relayTo(cluster.url)];
  const servers = await Promise.all(
    relays.map(({ url }) => spawnServer(settingsFor(url, { LOG_LEVEL: 'error' }))),
  );
  const operator = new Operator(
    servers[0].url,
    await createKey(settingsFor(cluster.url), 'acme', 'operator'),
  );
  const auditor = await Auditor.of(operator);
  try {
    const timers = { turnSeconds: 1, bettingSeconds: 1 };
    const solo = [
      await operator.createTable(timers),
      await operator.createTable({ ...timers, gameId: 'single-deck' }),
    ];
    const shared = await operator.createTable({ ...timers, mode: 'shared', seats: 3 });
    const gamblers = [];
    for (const table of [...solo, ...solo, ...solo, shared, shared, shared, shared]) {
      const player = await operator.seat(table, { balance: 0 });
      gamblers.push(
        new Gambler({
          player,
          operator,
          servers,
          random: randomFrom(`${seed}/${gamblers.length}`),
        }),
      );
    }

    const end = Date.now() + seconds * 1000;
    let isCalm = false;
    const [faults] = await Promise.all([
      breakThings(
        { cluster, relays, servers, random: randomFrom(seed) },
        () => Date.now() > end,
      ).finally(() => (isCalm = true)),
      ...gamblers.map((gambler) => gambler.live(() => isCalm)),
    ]);

    for (const gambler of gamblers) await checkAgainstModel(operator, gambler);
    const { size } = await operator.sealed();
    assert.equal((await operator.read('/audit/reports/reconciliation')).balanced, true);
    const receipts = gamblers.flatMap((gambler) => gambler.receipts);
    const verified = await auditor.verify({ ...(await auditor.fetch()), receipts }, '--whole');
    for (const { status, said } of [verified, await auditor.audit()]) {
      // The gamblers void at random, which one run in a hundred looks like a habit.
      assert.deepEqual([status, said.replace(/^The voids of.*/m, '')], [0, '']);
    }
    assert.equal(verified.receipts.agreed, receipts.length);
    return {
      rounds: size,
      commands: gamblers.reduce((sum, each) => sum + each.acknowledged, 0),
      faults,
    };
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    for (const relay of relays) relay.close();
    cluster.remove();
    auditor.remove();
  }
}

if (require.main === module) {
  const [seconds = 600, seed = 1] = process.argv.slice(2).map(Number);
  drill({ seconds, seed }).then((result) => console.log('Nothing was lost or doubled.', result));
}

module.exports = { drill };
