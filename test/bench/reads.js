// The pages and the time of every GET route and of the host's commands, with a history and with ten times as much.
const { paths } = require('../../openapi/openapi.json');
const { fillIn, openLongHistory, SEARCHES } = require('../support/long-history');
const { ventuno } = require('../support/program');
const { figure, median } = require('./rig');

const SIZES = [20_000, 200_000];
const TURNS = 3;

/** A read that takes longer than this is made only once. */
const LONG_MS = 1000;

const STREAM = '/sessions/current/stream';

/** What a route needs in order to answer. The feed would stop at the first copied round. */
const QUERIES = {
  '/audit/consistency': '?fromSize=1',
  '/audit/books/consistency': '?fromSize=1',
  '/audit/feed': '?limit=2',
};

const READS = [
  ...Object.keys(paths)
    .filter((path) => paths[path].get)
    .map((path) => path + (QUERIES[path] ?? '')),
  ...SEARCHES,
  '/sessions/{oldSessionId}',
  '/wallets?minBalance=1000000',
  '/audit/entries.csv?playerId=regular',
  '/audit/rounds?playerId=regular&minStaked=5000',
  '/audit/reports/players?playerId=regular',
];

/** The last commands change the database. */
const COMMANDS = [
  'migrate',
  'keys list',
  'log faults',
  'witness list --operator acme',
  'keys create --operator acme --role operator',
  'keys revoke {newKey}',
  'recover --reason benchmark',
];

/** Gives the size of the answer. A download may be too large to keep, and a stream is read to its first part. */
async function get({ operator, regular }, path) {
  const { url, credential } = /^\/(rounds|sessions\/current)/.test(path) ? regular : operator;
  const response = await fetch(url + path, { headers: { Authorization: `Bearer ${credential}` } });
  // Readiness may fail, because the background jobs are stopped.
  if (!response.ok && path !== '/health/ready')
    throw new Error(`${path}: ${await response.text()}`);
  let bytes = 0;
  for await (const part of response.body) {
    bytes += part.length;
    if (path === STREAM) break;
  }
  return bytes;
}

async function run({ env }, command) {
  const { status, stdout, stderr } = await ventuno(command.split(' '), env);
  if (status !== 0) throw new Error(`${command}: ${stderr}`);
  return stdout;
}

async function measureAll(rounds) {
  const casino = await openLongHistory({ rounds, players: rounds / 10 });
  const { roundId, oldSessionId, regular } = casino;
  const values = {
    ...{ roundId, oldSessionId, sessionId: regular.session.id },
    ...{ playerId: 'regular', currency: 'EUR', gameId: 'six-deck', tableId: 'usual' },
  };
  const figures = new Map();
  try {
    for (const read of READS) {
      const turns = [];
      while (turns.length < TURNS && !(turns[0]?.ms > LONG_MS))
        turns.push(await casino.measure(() => get(casino, fillIn(read, values))));
      const [pages, ms] = ['pages', 'ms'].map((name) => median(turns.map((turn) => turn[name])));
      figures.set(read, { pages, ms, bytes: turns[0].result });
    }
    for (const command of COMMANDS) {
      const { result, pages, ms } = await casino.measure(() =>
        run(casino, fillIn(command, values)),
      );
      if (command.startsWith('keys create')) values.newKey = result.trim();
      figures.set(`ventuno ${command}`, { pages, ms, bytes: result.length });
    }
  } finally {
    await casino.close();
  }
  return figures;
}

function printRow(label, ...cells) {
  console.log(`  ${label.padEnd(54)}${cells.map((cell) => cell.padStart(10)).join('')}`);
}

module.exports = async () => {
  const [small, large] = [await measureAll(SIZES[0]), await measureAll(SIZES[1])];
  console.log(`  At ${figure(SIZES[0])} rounds, and then at ${figure(SIZES[1])}:`);
  printRow('', 'pages', 'then', 'ratio', 'ms', 'then', 'answer ×');
  for (const [label, before] of small) {
    const after = large.get(label);
    const ratio = (name) => (before[name] ? figure(after[name] / before[name], 1) : '');
    const both = (name) => [figure(before[name]), figure(after[name])];
    printRow(label, ...both('pages'), ratio('pages'), ...both('ms'), ratio('bytes'));
  }
};
