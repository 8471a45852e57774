// What a player's history costs under three limits, and what a round takes on disk.
const { setTimeout: sleep } = require('node:timers/promises');
const { limit, playFlatOut, seatPunters } = require('./players');
const { figure, median, report, withRig } = require('./rig');

const ROUNDS = 30_000;
const TURNS = 9;

/** One player at many tables at once, which is the quickest way to a long history. */
async function playHistory(operator, playerId) {
  const seats = [];
  while (seats.length < 8) seats.push(...(await seatPunters(operator, 1, { playerId })));
  return (await playFlatOut(seats, { seconds: 1800, rounds: ROUNDS })).rounds;
}

module.exports = () =>
  withRig({}, async ({ operator, sql }) => {
    const stored = async () => {
      await sleep(1000);
      await sql('VACUUM ANALYZE');
      return Number((await sql('SELECT pg_database_size(current_database()) AS bytes'))[0].bytes);
    };
    const empty = await stored();
    const rounds = await playHistory(operator, 'regular');
    report('stored, with indexes', `${figure(((await stored()) - empty) / rounds)} bytes a round`);

    const sides = [];
    for (const playerId of ['newcomer', 'regular']) {
      sides.push(await seatPunters(operator, 1, { playerId }));
      await limit(operator, sides.at(-1));
    }
    const latency = async (side) => median((await playFlatOut(side, { seconds: 0.5 })).latencies);
    const turns = [];
    while (turns.length < TURNS) turns.push([await latency(sides[0]), await latency(sides[1])]);
    const [none, long] = [0, 1].map((side) => figure(median(turns.map((turn) => turn[side])), 2));
    report(
      `three limits, ${figure(rounds)} rounds`,
      `${long} ms, and ${none} for a newcomer: ratio ${figure(median(turns.map(([a, b]) => b / a)), 2)}`,
    );
  });
