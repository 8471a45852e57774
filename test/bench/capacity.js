// How many players one server carries at a human pace. With a release to compare with, the two take turns at each step.
const { Crowd } = require('./crowd');
const { withRelease } = require('./release');
const { figure, report, withRig } = require('./rig');
const { alone } = require('./turns');

const STEP = Number(process.env.BENCH_STEP ?? 500);
const SECONDS = 20;
const P99_MS = 100;
const ON_STREAM_MS = 1000;

async function passesOnce(crowd, players, name) {
  const { median, p99, streamP99, lateCalls } = await crowd.measure(SECONDS);
  report(
    `${name}, ${figure(players)} players`,
    `median ${figure(median)} ms, p99 ${figure(p99)}; on the stream, p99 ${figure(streamP99)}; ${lateCalls} late wallet calls`,
  );
  return p99 < P99_MS && streamP99 < ON_STREAM_MS && lateCalls === 0;
}

/** One stall of the machine can decide a measurement, so two of three must agree. */
async function isCarried(crowd, players, name) {
  await crowd.growTo(players);
  const passes = () => passesOnce(crowd, players, name);
  const [first, second] = [await passes(), await passes()];
  return first === second ? first : passes();
}

async function findCapacities(rigs, names) {
  const crowds = await Promise.all(rigs.map(Crowd.at));
  const carried = rigs.map(() => 0);
  for (let players = STEP; carried.includes(players - STEP); players += STEP) {
    for (const [side, crowd] of crowds.entries()) {
      if (carried[side] < players - STEP) continue;
      if (await alone(rigs, side, () => isCarried(crowd, players, names[side])))
        carried[side] = players;
    }
  }
  names.forEach((name, side) => report(`${name} carries`, `${figure(carried[side])} players`));
}

module.exports = ({ against }) =>
  against
    ? withRelease(against, {}, (rigs) => findCapacities(rigs, ['this build', against]))
    : withRig({}, (rig) => findCapacities([rig], ['this build']));
