// What Citus costs, in turns with plain PostgreSQL. It needs Citus among PostgreSQL's extensions.
const { Operator } = require('../support/client');
const { addOperators } = require('../support/crowds');
const { playFlatOut, seatPunters } = require('./players');
const { figure, median, report, withRig } = require('./rig');

const TURNS = 5;

async function compare(sides) {
  const punters = [];
  for (const { operator, databaseUrl } of sides) {
    const own = await seatPunters(operator, 32);
    const names = own.map((_, index) => `casino-${index}`);
    for (const key of await addOperators(databaseUrl, names))
      own.push(...(await seatPunters(new Operator(operator.url, key), 1)));
    punters.push(own);
  }
  // The other side's server is stopped, so that its polls cost nothing.
  async function play(side, players, seconds) {
    const { pid } = sides[1 - side].servers[0];
    process.kill(pid, 'SIGSTOP');
    return playFlatOut(punters[side].slice(...players), { seconds }).finally(() =>
      process.kill(pid, 'SIGCONT'),
    );
  }
  for (const side of [0, 1]) await play(side, [0, 32], 10);
  for (const [label, players, measure, digits] of [
    ['32 players, commands a second', [0, 32], ({ perSecond }) => perSecond, 0],
    ['one at each of 32 operators', [32, 64], ({ perSecond }) => perSecond, 0],
    ['a lone player, median in ms', [0, 1], ({ latencies }) => median(latencies), 1],
  ]) {
    const turns = [];
    while (turns.length < TURNS)
      turns.push([measure(await play(0, players, 3)), measure(await play(1, players, 3))]);
    const [plain, citus] = [0, 1].map((side) =>
      figure(median(turns.map((turn) => turn[side])), digits),
    );
    report(
      label,
      `${citus}, plain ${plain}: ratio ${figure(median(turns.map(([a, b]) => b / a)), 2)}`,
    );
  }
}

module.exports = () =>
  withRig({}, (plain) =>
    withRig({ onCitus: true, postgres: { 'citus.shard_count': 32 } }, (citus) =>
      compare([plain, citus]),
    ),
  );
