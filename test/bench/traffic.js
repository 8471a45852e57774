// Play as casinos have it, each case in turns with plain play.
const { setTimeout: sleep } = require('node:timers/promises');
const { Operator } = require('../support/client');
const { addOperators } = require('../support/crowds');
const { createDatabase } = require('../support/postgres');
const { startServers } = require('../support/servers');
const { relayTo } = require('../support/wire');
const { limit, playFlatOut, seatPunters } = require('./players');
const { beside } = require('./readers');
const { figure, median, NO_LOG, report, withRig } = require('./rig');
const { connectWallet } = require('./wallet');

const PLAYERS = 32;
const TURNS = 5;
const SECONDS = 3;

const flatOut = (punters) => (seconds) => playFlatOut(punters, { seconds });

/** Each case sets itself up, and gives the function that plays it for some seconds. */
const CASES = {
  async 'three limits and history'({ newOperator }) {
    const operator = await newOperator('limited');
    const punters = await seatPunters(operator, PLAYERS);
    await playFlatOut(punters, { seconds: 60, rounds: 10_000 });
    await limit(operator, punters);
    return flatOut(punters);
  },

  async 'an operator’s wallet'({ newOperator, env }) {
    const operator = await newOperator('outside');
    await connectWallet(env, 'outside');
    return flatOut(await seatPunters(operator, PLAYERS, { balance: 0 }));
  },

  async 'one player at each of 32 operators'({ newOperator }) {
    const punters = [];
    while (punters.length < PLAYERS)
      punters.push(...(await seatPunters(await newOperator(`casino-${punters.length}`), 1)));
    return flatOut(punters);
  },

  async 'beside ten exports'({ newOperator, operator }) {
    const play = flatOut(await seatPunters(await newOperator('neighbour'), PLAYERS));
    return (seconds) => beside(operator, '/audit/export', () => play(seconds));
  },

  /** Its server is stopped between its turns, so that its polls cost the others nothing. */
  async '256 on a wallet, 20 ms away'({ cluster, afterwards }) {
    const wire = await relayTo((await createDatabase(cluster.url)).url);
    const {
      env,
      operator,
      servers: [server],
    } = await startServers(wire.url, 1, { stdout: NO_LOG });
    afterwards.push(() => server.kill().then(wire.close));
    await connectWallet(env, 'acme');
    const play = flatOut(await seatPunters(operator, 256, { balance: 0 }));
    wire.delayMs = 20;
    return async (seconds) => {
      process.kill(server.pid, 'SIGCONT');
      await play(1);
      const result = await play(seconds);
      await sleep(300);
      process.kill(server.pid, 'SIGSTOP');
      return result;
    };
  },
};

async function measure(rig, names) {
  const plain = flatOut(await seatPunters(rig.operator, PLAYERS));
  await plain(15);
  for (const name of names) {
    const play = await CASES[name](rig);
    await play(5);
    // As autovacuum would within a minute.
    await rig.sql('ANALYZE');
    const turns = [];
    while (turns.length < TURNS) turns.push([await plain(SECONDS), await play(SECONDS)]);
    const ratios = turns.map(([a, b]) => b.perSecond / a.perSecond);
    const [rate, megabytes, served] = ['perSecond', 'megabytes', 'served'].map((field) =>
      median(turns.map(([, b]) => b[field] ?? 0)),
    );
    report(
      name,
      `${figure(rate)} a second: ratio ${figure(median(ratios), 2)} (${ratios.map((each) => figure(each, 2)).join(', ')})` +
        ('served' in turns[0][1]
          ? `; ${served} of the exports moved in a turn, by ${figure(megabytes / SECONDS, 1)} MB a second`
          : ''),
    );
  }
}

/** `BENCH_CASES` is a pattern for the cases to run. */
module.exports = () =>
  withRig({}, async (rig) => {
    const afterwards = [];
    const newOperator = async (name) =>
      new Operator(rig.operator.url, (await addOperators(rig.databaseUrl, [name]))[0]);
    const names = Object.keys(CASES).filter((name) => name.match(process.env.BENCH_CASES));
    try {
      await measure({ ...rig, newOperator, afterwards }, names);
    } finally {
      for (const step of afterwards) await step();
    }
  });
