// What Citus costs, in turns with plain PostgreSQL. It needs Citus among PostgreSQL's extensions.
const { Operator } = require('../support/client');
const { addOperators } = require('../support/crowds');
const { playFlatOut, seatPunters } = require('./players');
const { median, withRig } = require('./rig');
const { inTurns, reportTurns } = require('./turns');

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
  const play = (players, seconds) => (side) =>
    playFlatOut(punters[side].slice(...players), { seconds });
  await inTurns(sides, 1, play([0, 32], 10));
  for (const [label, players, measure, digits] of [
    ['32 players, commands a second', [0, 32], ({ perSecond }) => perSecond, 0],
    ['one at each of 32 operators', [32, 64], ({ perSecond }) => perSecond, 0],
    ['a lone player, median in ms', [0, 1], ({ latencies }) => median(latencies), 1],
  ]) {
    reportTurns(label, 'plain', await inTurns(sides, TURNS, play(players, 3)), measure, digits);
  }
}

module.exports = () =>
  withRig({}, (plain) =>
    withRig({ onCitus: true, postgres: { 'citus.shard_count': 32 } }, (citus) =>
      compare([citus, plain]),
    ),
  );
