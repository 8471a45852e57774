// Plays a million rounds through the API. On the way it measures the evidence and the soak, and at
// the end it compares the database with a copy kept at 100,000 rounds, in turns.
const { setTimeout: sleep } = require('node:timers/promises');
const { Operator, Player } = require('../support/client');
const { query } = require('../support/postgres');
const { spawnServer, ventuno } = require('../support/program');
const { measureEvidence } = require('./evidence');
const { playFlatOut, seatPunters } = require('./players');
const { figure, median, memoryOf, NO_LOG, report, withRig } = require('./rig');

const SMALL = 100_000;
const LARGE = 1_000_000;
const SOAK_SECONDS = 600;

async function copyDatabase({ servers, cluster, databaseUrl, env }) {
  const url = new URL(databaseUrl);
  await servers[0].stop();
  await query(cluster.url, `CREATE DATABASE small TEMPLATE ${url.pathname.slice(1)}`);
  servers[0] = await servers[0].respawn();
  url.pathname = 'small';
  const { status, stderr } = await ventuno(['recover', '--copy'], {
    ...env,
    DATABASE_URL: url.href,
  });
  if (status !== 0) throw new Error(stderr);
  return url.href;
}

async function soak({ servers, sql }, play, isDone) {
  const [memory, lags] = [[], []];
  const start = performance.now();
  const lag =
    'SELECT coalesce(extract(epoch FROM now() - min(ended_at)), 0) AS lag FROM seal_queue';
  while (!isDone() || performance.now() - start < SOAK_SECONDS * 1000) {
    const sample = sleep(4000).then(() => sql(lag));
    await play({ seconds: 5 });
    lags.push(Number((await sample)[0].lag));
    memory.push(memoryOf(servers[0].pid));
  }
  const quarters = [0, 1, 2, 3].map((i) =>
    figure(median(memory.slice((i * memory.length) / 4, ((i + 1) * memory.length) / 4))),
  );
  report(
    `soak of ${figure((performance.now() - start) / 60_000)} minutes`,
    `${quarters.join(', ')} MB by quarter, at most ${figure(Math.max(...memory))}`,
  );
  report(
    'oldest round waiting to be sealed',
    `median ${figure(median(lags), 2)} s, at most ${figure(Math.max(...lags), 2)} s`,
  );
}

/** Takes `measure` on the small side and the large in turns. */
async function compare(label, unit, turns, sides, measure) {
  const results = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    for (const [i, side] of sides.entries()) results[i].push(await measure(side, turn));
  }
  const [small, large] = results.map(median);
  const digits = unit === 'ms' ? 1 : 0;
  report(
    label,
    `${figure(small, digits)} then ${figure(large, digits)} ${unit}: ratio ${figure(large / small, 2)}`,
  );
}

async function compareReads(sides, day) {
  const timed = (read) => async (side, turn) => {
    const start = performance.now();
    await read(side, side.roundIds[turn], side.months[turn]);
    return performance.now() - start;
  };
  const reads = {
    'audit search': ({ operator }) => operator.read('/audit/rounds'),
    'audit search by player': ({ operator, punters }) =>
      operator.read('/audit/rounds', { playerId: punters[0].session.playerId }),
    replay: ({ operator }, id) => operator.replay(id),
    proof: ({ operator }, id) => operator.read(`/audit/rounds/${id}/proof`),
    'a player’s history': ({ operator, punters }) =>
      new Player(operator.url, punters[0].session.token).read('/rounds'),
    'a day’s revenue': ({ operator }) => operator.read('/audit/reports/revenue', day),
    'a day’s reconciliation': ({ operator }) => operator.read('/audit/reports/reconciliation', day),
    'revenue of all the rounds': ({ operator }, _, month) =>
      operator.read('/audit/reports/revenue', month),
    'reconciliation of all the rounds': ({ operator }, _, month) =>
      operator.read('/audit/reports/reconciliation', month),
  };
  for (const [label, read] of Object.entries(reads))
    await compare(label, 'ms', 21, sides, timed(read));
  const inFull = ({ operator }) => operator.read('/audit/reports/reconciliation', { full: true });
  await compare('the same with full=true', 'ms', 1, sides, timed(inFull));
}

/** Periods of nearly all the rounds. Their edges fall anywhere in a stretch, as a month's would. */
async function monthsOf(databaseUrl) {
  const [starts, ends] = await Promise.all(
    ['ASC', 'DESC'].map((order) =>
      query(
        databaseUrl,
        `SELECT at FROM (SELECT at FROM ledger ORDER BY at ${order} LIMIT 5000) edge ORDER BY random() LIMIT 21`,
      ),
    ),
  );
  return starts.map(({ at }, turn) => ({
    from: at.toISOString(),
    to: ends[turn].at.toISOString(),
  }));
}

async function untilSummed(databaseUrl) {
  const unsummed = `SELECT FROM ledger WHERE at > (SELECT coalesce(max(ends_at), 'epoch') FROM stretches) OFFSET 5000 LIMIT 1`;
  const until = performance.now() + 600_000;
  while ((await query(databaseUrl, unsummed)).length > 0) {
    if (performance.now() > until) throw new Error('the sums did not catch up');
    await sleep(2000);
  }
}

/** Both sides are vacuumed and analysed, as a database of that age would have been. */
async function sideOf(databaseUrl, operator) {
  await query(databaseUrl, 'VACUUM ANALYZE');
  await untilSummed(databaseUrl);
  const months = await monthsOf(databaseUrl);
  const sample = await query(
    databaseUrl,
    'SELECT round_id FROM log_leaves ORDER BY random() LIMIT 21',
  );
  return {
    operator,
    months,
    punters: await seatPunters(operator, 32),
    roundIds: sample.map((row) => row.round_id),
  };
}

module.exports = () =>
  withRig({}, async (rig) => {
    const { operator, sql, env, databaseUrl } = rig;
    // More players make larger batches, and so a shorter wait.
    const punters = await seatPunters(operator, 128);
    let rounds = 0;
    const play = async (limits) =>
      (rounds += (await playFlatOut(punters, { seconds: 3600, ...limits })).rounds);
    const playUpTo = (total) => play({ rounds: total - rounds }).then(() => sleep(1000));

    await playUpTo(20_000);
    // The same 20,000 rounds stand for a day on both sides.
    const day = { from: '2000-01-01', to: new Date().toISOString() };
    await measureEvidence(rig);
    await playUpTo(SMALL);
    const smallUrl = await copyDatabase(rig);
    await playUpTo(200_000);
    await measureEvidence(rig);
    await soak(rig, play, () => rounds >= LARGE);

    const [{ bytes }] = await sql('SELECT pg_database_size(current_database()) AS bytes');
    report(
      'stored, with indexes',
      `${figure(bytes / rounds)} bytes a round over ${figure(rounds)} rounds`,
    );
    const [{ lag }] = await sql(
      'SELECT extract(epoch FROM now() - max(ends_at)) AS lag FROM stretches',
    );
    report('kept sums as play ends', `${figure(Number(lag))} s behind`);
    await rig.servers[0].stop();
    rig.servers[0] = await rig.servers[0].respawn();
    rig.servers.push(await spawnServer({ ...env, DATABASE_URL: smallUrl }, { stdout: NO_LOG }));
    const sides = [
      await sideOf(smallUrl, new Operator(rig.servers[1].url, operator.credential)),
      await sideOf(databaseUrl, operator),
    ];
    await sql('CHECKPOINT');
    console.log(`  From ${figure(SMALL)} rounds to ${figure(rounds)}:`);
    await compareReads(
      sides.map((side) => ({ ...side, punters })),
      day,
    );
    await compare(
      'throughput',
      'a second',
      7,
      sides,
      async (side) => (await playFlatOut(side.punters, { seconds: 5 })).perSecond,
    );
  });
