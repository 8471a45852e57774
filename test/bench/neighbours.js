// What one operator's heavy reads, one locked wallet, a flood of credits and many logs cost everyone else.
const { once } = require('node:events');
const { createServer } = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const { Operator, eventually } = require('../support/client');
const { addOperators, oweCredits } = require('../support/crowds');
const { whileLocked } = require('../support/postgres');
const { spawnServer, ventuno } = require('../support/program');
const { relayTo } = require('../support/wire');
const { playFlatOut, seatPunters } = require('./players');
const { beside } = require('./readers');
const { NO_LOG, figure, median, percentile, report, watching, withRig } = require('./rig');

const TURNS = 3;
const CREDITS = 20_000;

async function heavyReads(busy, punters) {
  const play = () => playFlatOut(punters, { seconds: 4 });
  for (const path of [
    'export',
    'entries.csv',
    'rounds?limit=200',
    'reports/reconciliation',
    'reports/returns',
  ]) {
    const turns = [];
    while (turns.length < TURNS)
      turns.push([await play(), await beside(busy, `/audit/${path}`, play)]);
    const ratios = turns.map(([alone, crowded]) => crowded.perSecond / alone.perSecond);
    const moved = median(turns.map(([, { megabytes }]) => megabytes / 4));
    report(
      `beside ten ${path}`,
      `ratio ${figure(median(ratios), 2)}, and they got ${figure(moved, 1)} MB a second`,
    );
  }
}

async function lockedWallet(url, operator, punters) {
  const stuck = await operator.seat(await operator.createTable());
  const p99 = async () => percentile((await playFlatOut(punters, { seconds: 10 })).latencies, 0.99);
  const free = await p99();
  await whileLocked(
    url,
    `SELECT FROM wallets WHERE player_id = '${stuck.playerId}' FOR UPDATE`,
    async () => {
      const resent = [];
      const resending = setInterval(() => resent.push(stuck.bet(100, 'same')), 200);
      const locked = await p99().finally(() => clearInterval(resending));
      await Promise.all(resent);
      report(
        'p99 beside a locked wallet',
        `${figure(locked, 1)} ms, and ${figure(free, 1)} without`,
      );
    },
  );
}

async function credits({ env, databaseUrl, sql }, wire, server) {
  let calls = 0;
  const wallet = createServer((_, response) => (calls += 1) && response.end('{"balance":0}'));
  await once(wallet.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${wallet.address().port}`;
  await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', url], env);
  wire.delayMs = 10;
  await oweCredits(databaseUrl, CREDITS);
  const isPaid = async () => (
    await sleep(500),
    (await sql("SELECT FROM wallet_calls WHERE status = 'pending' AND type <> 'debit' LIMIT 1"))
      .length === 0
  );
  const { peak, seconds } = await watching(server.pid, () => eventually(isPaid, 300));
  wallet.close().closeAllConnections();
  report(
    `${figure(CREDITS)} credits, 5 ms away`,
    `${figure(calls)} calls in ${figure(seconds)} s, in ${figure(peak)} MB`,
  );
}

async function sealing({ sql }, wire, punters) {
  wire.delayMs = 40;
  const lags = [];
  const age = 'SELECT extract(epoch FROM now() - min(ended_at))::float8 AS lag FROM seal_queue';
  const timer = setInterval(async () => lags.push((await sql(age))[0].lag ?? 0), 200);
  await playFlatOut(punters, { seconds: 20 }).finally(() => clearInterval(timer));
  report(
    'sealing for 50, 20 ms away',
    `${figure(median(lags), 2)} s behind at the median, ${figure(Math.max(...lags), 2)} at worst`,
  );
}

module.exports = () =>
  withRig({}, async (rig) => {
    const { databaseUrl, env, operator, servers } = rig;
    const others = (
      await addOperators(
        databaseUrl,
        Array.from({ length: 50 }, (_, i) => `casino-${i + 1}`),
      )
    ).map((key) => new Operator(operator.url, key));
    await playFlatOut(await seatPunters(operator, 32), { seconds: 120, rounds: 20_000 });
    const punters = await seatPunters(others[0], 32);
    await heavyReads(operator, punters);
    await lockedWallet(databaseUrl, others[0], punters);

    const loners = [];
    for (const other of others) loners.push(...(await seatPunters(other, 1)));
    await servers[0].stop();
    const wire = await relayTo(databaseUrl);
    const PORT = new URL(operator.url).port;
    servers[0] = await spawnServer({ ...env, PORT, DATABASE_URL: wire.url }, { stdout: NO_LOG });
    try {
      await credits(rig, wire, servers[0]);
      await sealing(rig, wire, loners);
    } finally {
      await servers[0].stop();
      wire.close();
    }
  });
