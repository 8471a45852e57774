// Compares two rigs in turns, so that a change in the machine's speed affects both alike.
const { figure, median, report } = require('./rig');

/** Runs `work` while the servers of the other rigs are stopped, so that their polls cost nothing. */
async function alone(rigs, side, work) {
  const others = rigs.flatMap(({ servers }, index) => (index === side ? [] : servers));
  for (const { pid } of others) process.kill(pid, 'SIGSTOP');
  try {
    return await work(side);
  } finally {
    for (const { pid } of others) process.kill(pid, 'SIGCONT');
  }
}

/** Gives a pair of results for each turn. */
async function inTurns(rigs, count, work) {
  const turns = [];
  while (turns.length < count) turns.push([await alone(rigs, 0, work), await alone(rigs, 1, work)]);
  return turns;
}

/** Prints the median of each side, and the first side's ratio to the second in each turn. */
function reportTurns(label, otherName, turns, measure, digits = 0) {
  const [ours, theirs] = [0, 1].map((side) =>
    figure(median(turns.map((turn) => measure(turn[side]))), digits),
  );
  const ratios = turns.map(([a, b]) => measure(a) / measure(b));
  const each = ratios.map((ratio) => figure(ratio, 2)).join(', ');
  report(label, `${ours}, ${otherName} ${theirs}: ratio ${figure(median(ratios), 2)} (${each})`);
}

module.exports = { alone, inTurns, reportTurns };
