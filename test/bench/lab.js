// The test lab's speed. Build first, then: node test/bench/lab.js
const { execFileSync } = require('node:child_process');
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { availableParallelism, tmpdir } = require('node:os');
const path = require('node:path');
const { MAIN } = require('../support/program');
const { analyze } = require('../../dist/src/game/analysis/analyze');
const { simulateBatch } = require('../../dist/src/game/analysis/simulation');
const { BUILT_IN_GAMES, sixDeck } = require('../../dist/src/game/engine/games');
const { nodeHashes } = require('../../dist/src/infra/crypto/node-hashes');
const { fixedKeyHashes } = require('../../dist/src/lab/fixed-key-hashes');

// The other simulator is bundled for browsers.
globalThis.self = globalThis;
const { Simulator } = require('@blackjacktrainer/blackjack-simulator');

/** Its fastest player, by the number in its own enum. */
const BASIC_STRATEGY = 1;

const ROUNDS = 200_000;
const PASSES = 7;
const RAW_MEGABYTES = 50;
const COMMAND_ROUNDS = 5_000_000;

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

/** By the clock and in a new process, as a user meets it. */
function commandSeconds(...args) {
  const start = performance.now();
  execFileSync(process.execPath, [MAIN, ...args], { stdio: 'ignore' });
  return (performance.now() - start) / 1000;
}

function benchAnalysis() {
  const folder = mkdtempSync(path.join(tmpdir(), 'ventuno-bench-'));
  const file = path.join(folder, 'rules.json');
  const rules = { decks: 8, maxHands: 4, doubleMin: 2, doubleMax: 20, dealerHitsSoft17: true };
  writeFileSync(file, JSON.stringify({ rules }));
  const cases = [
    ...BUILT_IN_GAMES.map(({ id }) => [id, id, 1]),
    ['eight decks, four hands', file, 2],
  ];
  for (const [name, game, limit] of cases) {
    const seconds = median([1, 2, 3].map(() => commandSeconds('analyze', game)));
    report(`analysis of ${name}: ${seconds.toFixed(2)} s (limit ${limit} s)`, seconds <= limit);
  }
  rmSync(folder, { recursive: true });
}

function benchSimulation() {
  const game = { rules: sixDeck, strategy: analyze(sixDeck).strategy };
  const serverSeed = nodeHashes.sha256(Buffer.from('bench'));
  const hashes = fixedKeyHashes(serverSeed);
  const ours = (pass) =>
    simulateBatch(hashes, { ...game, serverSeed, first: pass * ROUNDS, rounds: ROUNDS });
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
  const oneHmacEach = () => {
    for (let round = 0; round < ROUNDS; round++) hashes.hmacSha256(serverSeed, `${round}:0`);
  };
  const passes = Array.from({ length: PASSES }, (_, pass) => ({
    ours: ROUNDS / cpuSeconds(() => ours(pass)),
    theirs: ROUNDS / cpuSeconds(theirs),
    hmacs: ROUNDS / cpuSeconds(oneHmacEach),
  }));
  const rate = (side) => median(passes.map((pass) => pass[side]));
  const ratio = (side) => median(passes.map((pass) => pass[side] / pass.theirs));
  const whole = (value) => Math.round(value).toLocaleString('en');
  console.log(
    `rounds a CPU second: Ventuno ${whole(rate('ours'))}, blackjack-simulator ${whole(rate('theirs'))}`,
  );
  console.log(`ratio if a round cost only its HMAC: ${ratio('hmacs').toFixed(2)}`);
  report(`simulation ratio: ${ratio('ours').toFixed(2)} (at least 1)`, ratio('ours') >= 1);

  const seconds = commandSeconds(
    'simulate',
    'six-deck',
    '--seed=bench',
    `--rounds=${COMMAND_ROUNDS}`,
  );
  const commandRate = COMMAND_ROUNDS / seconds;
  console.log(
    `ventuno simulate on ${availableParallelism()} cores: ${whole(commandRate)} rounds a second, ratio ${(commandRate / rate('theirs')).toFixed(2)}`,
  );
}

function benchRawBytes() {
  const seconds = commandSeconds('rng', 'bytes', `--count=${RAW_MEGABYTES * 1e6}`);
  console.log(`ventuno rng bytes: ${(RAW_MEGABYTES / seconds).toFixed(0)} MB a second`);
}

benchAnalysis();
benchSimulation();
benchRawBytes();
