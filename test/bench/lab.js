// The test lab's speed, by CPU time. Build first, then: node test/bench/lab.js
const { execFileSync } = require('node:child_process');
const { analyze } = require('../../dist/src/game/analysis/analyze');
const { simulateBatch } = require('../../dist/src/game/analysis/simulation');
const { BUILT_IN_GAMES, sixDeck } = require('../../dist/src/game/engine/games');
const { nodeHashes } = require('../../dist/src/infra/crypto/node-hashes');

// The other simulator is bundled for browsers.
globalThis.self = globalThis;
const { Simulator } = require('@blackjacktrainer/blackjack-simulator');

/** Its fastest player, by the number in its own enum. */
const BASIC_STRATEGY = 1;

const ROUNDS = 200_000;
const PASSES = 7;

function cpuSeconds(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function report(line, met) {
  console.log(`${line}${met ? '' : '  MISSED'}`);
  if (!met) process.exitCode = 1;
}

/** Each in a new process, as a user meets it: the time includes the compiler's threads. */
function benchAnalysis() {
  const fourHands = { ...sixDeck, decks: 8, maxHands: 4, doubleMin: 2, doubleMax: 20 };
  const cases = [
    ...BUILT_IN_GAMES.map(({ id, rules }) => [id, rules, 2]),
    ['eight decks, four hands', { ...fourHands, dealerHitsSoft17: true }, 5],
  ];
  for (const [name, rules, limit] of cases) {
    const run = () => Number(execFileSync(process.execPath, [__filename, JSON.stringify(rules)]));
    const seconds = median([run(), run(), run()]);
    report(`analysis of ${name}: ${seconds.toFixed(2)} s (limit ${limit} s)`, seconds <= limit);
  }
}

function benchSimulation() {
  const game = { rules: sixDeck, strategy: analyze(sixDeck).strategy };
  const serverSeed = nodeHashes.sha256(Buffer.from('bench'));
  const ours = (pass) =>
    simulateBatch(nodeHashes, { ...game, serverSeed, first: pass * ROUNDS, rounds: ROUNDS });
  const theirs = () =>
    new Simulator({
      hands: ROUNDS,
      deckCount: 6,
      penetration: 0,
      playerCount: 1,
      playerStrategy: BASIC_STRATEGY,
      playerBetSpread: [1000],
      playerSpots: [1],
      hitSoft17: false,
      allowLateSurrender: false,
      maxHandsAllowed: 2,
    }).run();
  const passes = Array.from({ length: PASSES }, (_, pass) => ({
    ours: ROUNDS / cpuSeconds(() => ours(pass)),
    theirs: ROUNDS / cpuSeconds(theirs),
  }));
  const rate = (side) => Math.round(median(passes.map((pass) => pass[side]))).toLocaleString('en');
  const ratio = median(passes.map((pass) => pass.ours / pass.theirs));
  console.log(`rounds a second: Ventuno ${rate('ours')}, blackjack-simulator ${rate('theirs')}`);
  report(`simulation ratio: ${ratio.toFixed(2)} (at least 1)`, ratio >= 1);
}

if (process.argv[2]) {
  process.stdout.write(String(cpuSeconds(() => analyze(JSON.parse(process.argv[2])))));
} else {
  benchAnalysis();
  benchSimulation();
}
