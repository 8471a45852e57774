// A seeded workload on two servers while things break. `npm run survival -- SECONDS SEED` runs a long one.
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { Auditor } = require('../support/auditor');
const { distribute, startCitus } = require('../support/citus');
const { ok, Operator } = require('../support/client');
const { startCluster } = require('../support/postgres');
const { createKey, settingsFor, spawnServer } = require('../support/program');
const { relayTo } = require('../support/wire');
const { breakThings } = require('./faults');
const { Gambler } = require('./gambler');
const { backUp, restore } = require('./restore');

async function startDatabase() {
  if (!process.env.TEST_CITUS) return startCluster();
  const citus = await startCitus();
  await distribute(citus.url);
  return citus;
}

function randomFrom(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed}:${count++}`).digest().readUInt32BE() / 2 ** 32;
}

async function checkAgainstModel(operator, gambler) {
  const { player, rounds, transfers } = gambler;
  const entries = await operator.entries(player.playerId);
  const stored = await player.read('/sessions/current');
  const history = await player.all('/rounds');

  assert.equal(stored.balance, gambler.balance);
  assert.equal(stored.freeChips[0].remaining, gambler.grant.count - gambler.chipsUsed);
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

function assertQuiet({ status, discrepancies, warnings }) {
  // The gamblers void at random, which one run in a hundred looks like a habit. Each crash of Postgres replaces seeds.
  const unexpected = warnings.filter(({ check }) => !['voids', 'seeds'].includes(check));
  assert.deepEqual([status, discrepancies, unexpected], [0, [], []]);
}

class Drill {
  faults = {};
  gamblers = [];
  audits = 0;

  /** `start` gives the database. */
  async open(seed, start = startDatabase) {
    this.random = randomFrom(seed);
    this.cluster = await start();
    this.relays = [await relayTo(this.cluster.url), await relayTo(this.cluster.url)];
    const servers = (this.servers = await Promise.all(
      this.relays.map(({ url }) => spawnServer(settingsFor(url, { LOG_LEVEL: 'error' }))),
    ));
    const key = await createKey(settingsFor(this.cluster.url), 'acme', 'operator');
    const operator = (this.operator = new Operator(servers[0].url, key));
    this.auditors = [await Auditor.of(operator), await Auditor.of(operator)];

    const timers = { turnSeconds: 1, bettingSeconds: 1 };
    const solo = [
      await operator.createTable(timers),
      await operator.createTable({ ...timers, gameId: 'single-deck' }),
    ];
    const shared = await operator.createTable({ ...timers, mode: 'shared', seats: 3 });
    for (const table of [...solo, ...solo, ...solo, shared, shared, shared, shared]) {
      const player = await operator.seat(table, { balance: 0 });
      const random = randomFrom(`${seed}/${this.gamblers.length}`);
      const [grant] = ok(await operator.grant([player.playerId], { count: 10_000 })).items;
      this.gamblers.push(new Gambler({ player, grant, operator, servers, random }));
    }
  }

  /** Everyone plays until `work` is done. */
  async playDuring(work) {
    let isDone = false;
    await Promise.all([
      work().finally(() => (isDone = true)),
      ...this.gamblers.map((gambler) => gambler.live(() => isDone)),
    ]);
  }

  /** With an `auditor`, who comes by again and again in the thick of it. */
  weather(seconds, auditor) {
    const end = Date.now() + seconds * 1000;
    const isOver = () => Date.now() > end;
    const visit = async () => {
      for (; auditor && !isOver(); await sleep(5000)) {
        const { status, stdout } = await auditor.runAudit('--json');
        // It could not reach the server, which is no finding.
        if (status === 2) continue;
        assertQuiet({ status, ...JSON.parse(stdout) });
        this.audits += 1;
      }
    };
    return this.playDuring(() => Promise.all([breakThings(this, this.faults, isOver), visit()]));
  }

  /** Gives the number of rounds. */
  async check(auditor) {
    const { operator, gamblers } = this;
    for (const gambler of gamblers) await checkAgainstModel(operator, gambler);
    const { size } = await operator.sealed();
    assert.equal((await operator.read('/audit/reports/reconciliation')).balanced, true);
    const receipts = gamblers.flatMap((gambler) => gambler.receipts);
    const verified = await auditor.verify({ ...(await auditor.fetch()), receipts }, '--whole');
    assertQuiet(verified);
    assertQuiet(await auditor.audit());
    assert.equal(verified.receipts.agreed, receipts.length);
    return size;
  }

  /** One auditor last came before the backup, and must see nothing amiss. The other must see the fork, once. */
  async weatherWithRestore(seconds) {
    const [early, late] = this.auditors;
    await this.weather(seconds * 0.4, early);
    await this.playDuring(async () => {
      await sleep(3000);
      for (const gambler of this.gamblers) gambler.noteBackup();
      await backUp(this.cluster);
    });
    await this.weather(seconds * 0.2, late);
    await this.check(late);

    await restore(this);
    for (const gambler of this.gamblers) await gambler.returnToBackup();
    await this.weather(seconds * 0.4, early);
    assert.deepEqual((await late.audit()).failed, ['consistency']);
    assert.deepEqual((await late.audit('--accept', 'Restored')).failed, ['consistency']);
    assertQuiet(await late.audit());
    return this.check(early);
  }

  async close() {
    await Promise.all((this.servers ?? []).map((server) => server.stop()));
    for (const relay of this.relays ?? []) relay.close();
    this.cluster?.remove();
    for (const auditor of this.auditors ?? []) auditor.remove();
  }
}

async function drill({ seconds, seed, withRestore }) {
  const run = new Drill();
  try {
    await run.open(seed);
    const rounds = await (withRestore
      ? run.weatherWithRestore(seconds)
      : run.weather(seconds).then(() => run.check(run.auditors[0])));
    const commands = run.gamblers.reduce((sum, each) => sum + each.acknowledged, 0);
    return { rounds, commands, audits: run.audits, faults: run.faults };
  } catch (error) {
    // A server's log is written a moment late.
    await sleep(500);
    for (const { output } of run.servers ?? [])
      console.error(output.stdout.match(/.*request failed.*/g)?.slice(-3));
    throw error;
  } finally {
    await run.close();
  }
}

if (require.main === module) {
  const [seconds = 600, seed = 1] = process.argv.slice(2).map(Number);
  drill({ seconds, seed, withRestore: true }).then((result) =>
    console.log('Nothing was lost or doubled, but what came after the backup.', result),
  );
}

module.exports = { Drill, drill };
