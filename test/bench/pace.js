// What one command costs when players think between their commands, in turns with an earlier release.
const { Crowd } = require('./crowd');
const { withRelease } = require('./release');
const { alone, inTurns, reportTurns } = require('./turns');

const PLAYERS = 1000;
const TURNS = 3;
const SECONDS = 16;

const MEASURES = [
  ['CPU for each command, in ms', ({ serverMs, postgresMs }) => serverMs + postgresMs, 2],
  ['  of that in the server', ({ serverMs }) => serverMs, 2],
  ['  of that in PostgreSQL', ({ postgresMs }) => postgresMs, 2],
  ['transactions for each command', ({ transactions }) => transactions, 2],
  ['balance calls for each command', ({ balanceCalls }) => balanceCalls, 2],
  ['median latency, in ms', ({ median }) => median, 1],
  ['p99 latency, in ms', ({ p99 }) => p99, 1],
  ['p99 to its own stream, in ms', ({ streamP99 }) => streamP99, 1],
];

module.exports = ({ against = '1.1.0' }) =>
  withRelease(against, {}, async (rigs) => {
    const crowds = await Promise.all(rigs.map(Crowd.at));
    for (const [side, crowd] of crowds.entries())
      await alone(rigs, side, () => crowd.growTo(PLAYERS));
    const turns = await inTurns(rigs, TURNS, (side) => crowds[side].measure(SECONDS));
    for (const [label, measure, digits] of MEASURES)
      reportTurns(label, against, turns, measure, digits);
  });
