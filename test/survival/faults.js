const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { moveOperator } = require('../support/citus');
const { Client, eventually, verdict } = require('../support/client');
const { makeReadOnly } = require('../support/postgres');

/** Each fault in turn, at seeded moments, and at least once. */
async function breakThings({ cluster, relays, servers, random }, counts, isOver) {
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
  if (cluster.workers) {
    faults['each worker killed'] = async () => {
      for (const worker of cluster.workers) {
        worker.crash();
        await allReady('503 unavailable');
        worker.start();
        await allReady('200');
        await sleep(500 + random() * 1000);
      }
    };
    faults['the operator moved'] = () => moveOperator(cluster.url, 'acme');
  }
  do {
    for (const [name, fault] of Object.entries(faults)) {
      await sleep(500 + random() * 1500);
      await fault();
      counts[name] = (counts[name] ?? 0) + 1;
    }
  } while (!isOver());
}

module.exports = { breakThings };
