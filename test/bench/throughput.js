// Committed commands, in turns with an earlier release or with pgbench's TPC-B.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { createDatabase, pgTool } = require('../support/postgres');
const { playFlatOut, seatPunters } = require('./players');
const { withRelease } = require('./release');
const { median, percentile, withRig } = require('./rig');
const { inTurns, reportTurns } = require('./turns');
const { connectWallet } = require('./wallet');

const PLAYERS = 32;
const TURNS = 5;
/** Sums follow play by 30 s, so with these turns they are made in Ventuno's and not in pgbench's. */
const SECONDS = 5;

function pgbench(url, folder, clients, seconds) {
  const prefix = path.join(folder, 'latencies');
  const flags = [
    '-c',
    clients,
    '-M',
    'prepared',
    '-T',
    seconds,
    '-n',
    '-l',
    '--log-prefix',
    prefix,
  ];
  const output = execFileSync(pgTool('pgbench'), [...flags, url], { encoding: 'utf8' });
  const log = path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.startsWith('latencies')),
  );
  const latencies = fs
    .readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' ')[2] / 1000);
  fs.rmSync(log);
  return { perSecond: Number(/tps = ([\d.]+)/.exec(output)[1]), latencies };
}

function reportAll(otherName, busy, lone) {
  const p99 = ({ latencies }) => percentile(latencies, 0.99);
  reportTurns('32 players, commands a second', otherName, busy, ({ perSecond }) => perSecond);
  reportTurns('32 players, p99 in ms', otherName, busy, p99, 1);
  reportTurns('a lone player, median in ms', otherName, lone, (run) => median(run.latencies), 2);
}

const againstRelease = (release) =>
  withRelease(release, {}, async (rigs) => {
    for (const isOutside of [false, true]) {
      console.log(isOutside ? '  With an operator’s wallet:' : '  With the built-in wallet:');
      const punters = [];
      for (const { operator, env } of rigs) {
        if (isOutside) await connectWallet(env, 'acme');
        punters.push(await seatPunters(operator, PLAYERS, isOutside ? { balance: 0 } : {}));
      }
      const play = (clients, seconds) => (side) =>
        playFlatOut(punters[side].slice(0, clients), { seconds });
      await inTurns(rigs, 1, play(PLAYERS, 10));
      const busy = await inTurns(rigs, TURNS, play(PLAYERS, SECONDS));
      reportAll(release, busy, await inTurns(rigs, TURNS, play(1, 1)));
    }
  });

const againstPgbench = () =>
  withRig({}, async ({ cluster, operator }) => {
    const { url } = await createDatabase(cluster.url);
    execFileSync(pgTool('pgbench'), ['-i', '-q', '-s', PLAYERS, url], { stdio: 'ignore' });
    const punters = await seatPunters(operator, PLAYERS);
    const turn = async (clients, seconds) => [
      await playFlatOut(punters.slice(0, clients), { seconds }),
      pgbench(url, cluster.folder, clients, seconds),
    ];

    await playFlatOut(punters, { seconds: 30 });
    const [busy, lone] = [[], []];
    while (busy.length < TURNS) busy.push(await turn(PLAYERS, SECONDS));
    while (lone.length < TURNS) lone.push(await turn(1, 2));

    reportAll('pgbench', busy, lone);
  });

module.exports = ({ against }) => (against ? againstRelease(against) : againstPgbench());
