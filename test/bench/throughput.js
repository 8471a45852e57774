// Committed commands against pgbench's TPC-B, in turns on one cluster.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { createDatabase, pgTool } = require('../support/postgres');
const { playFlatOut, seatPunters } = require('./players');
const { figure, median, percentile, report, withRig } = require('./rig');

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

function compare(label, turns, measure, digits) {
  const [ours, theirs] = [0, 1].map((side) =>
    figure(median(turns.map((turn) => measure(turn[side]))), digits),
  );
  const ratios = turns.map(([a, b]) => measure(a) / measure(b));
  const each = ratios.map((ratio) => figure(ratio, 2)).join(', ');
  report(label, `${ours}, pgbench ${theirs}: ratio ${figure(median(ratios), 2)} (${each})`);
}

module.exports = () =>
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

    compare('32 players, commands a second', busy, ({ perSecond }) => perSecond, 0);
    compare('32 players, p99 in ms', busy, ({ latencies }) => percentile(latencies, 0.99), 1);
    compare('a lone player, median in ms', lone, ({ latencies }) => median(latencies), 2);
  });
