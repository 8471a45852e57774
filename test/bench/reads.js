// The pages and the time of every GET route, of the writes that could read history, and of the host's commands, with a history and with ten times as much.
const { paths } = require('../../openapi/openapi.json');
const { fillIn, openLongHistory, SEARCHES } = require('../support/long-history');
const { ok } = require('../support/client');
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

/** These need a sandbox, a partner, a theme or a webhook. The partner's report repeats the revenue report, and the rest read no rounds. */
const LEFT_OUT = /^\/(sandbox|operators|operator\/wallet|partner|themes\/|webhooks\/)/;

const READS = [
  ...Object.keys(paths)
    .filter((path) => paths[path].get && !LEFT_OUT.test(path))
    .map((path) => path + (QUERIES[path] ?? '')),
  ...SEARCHES,
  '/sessions/{oldSessionId}',
  '/wallets?minBalance=1000000',
  '/audit/entries.csv?playerId=regular',
  '/audit/rounds?playerId=regular&minStaked=5000',
  '/audit/reports/players?playerId=regular',
];

const reason = 'A benchmark';
const LIMITS = [{ kind: 'loss', period: 'month', currency: 'EUR', amount: 1_000_000 }];
const POLICY = { oneOpenRound: true, sessionLossCaps: [{ currency: 'EUR', amount: 1_000_000 }] };

/** Each concerns the player who has half of the history. They run once, in this order. */
const WRITES = {
  'a deposit': ({ operator }) => operator.deposit('regular', 1000),
  'a withdrawal': ({ operator }) => operator.withdraw('regular', 1000),
  'setting a limit': ({ operator }) =>
    operator.patch('/players/regular', { limits: LIMITS, reason }),
  'setting the policy': ({ operator }) => operator.patch('/operator', { policy: POLICY, reason }),
  'changing a table': ({ operator }) => operator.patch('/tables/usual', { maxBet: 20_000, reason }),
  'a grant': ({ operator }) => operator.grant(['regular']),
  'opening a session': ({ operator }) =>
    operator.post('/sessions', { playerId: 'regular', tableId: 'usual' }),
  'a bet and its void': async ({ operator, regular }) => {
    const round = ok(await regular.bet());
    return round.endedAt
      ? WRITES['a bet and its void']({ operator, regular })
      : operator.post(`/rounds/${round.id}/void`, { reason });
  },
  'ending a session': ({ regular }) => regular.send('delete', '/sessions/current'),
  'an exclusion': ({ operator }) => operator.exclude('regular'),
};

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
  const { items } = ok(await casino.operator.grant(['regular']));
  const values = {
    grantId: items[0].id,
    locale: 'de',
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
    for (const [label, write] of Object.entries(WRITES)) {
      const { pages, ms } = await casino.measure(async () => ok(await write(casino)));
      figures.set(label, { pages, ms });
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
