// 100 full shared tables on two servers: how long an action takes to reach each stream.
const { randomUUID } = require('node:crypto');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const { lastOption } = require('../support/client');
const { Connection } = require('./connection');
const { figure, percentile, report, withRig } = require('./rig');

const TABLES = 100;
const SEATS = 7;
const SECONDS = 20;
const THINKING_MS = 500;
/** Moved rounds, the viewers' balances, and the sessions' versions. */
const STREAM_QUERIES = 'seen\\.version|SELECT ordinal, |AS instance_version';

/** Calls `onRound` with each round that arrives. Resolves, once open, to the request. */
function listen(player, onRound) {
  const headers = { Authorization: `Bearer ${player.credential}` };
  return new Promise((resolve) => {
    const request = http.get(
      `${player.url}/sessions/current/stream`,
      { headers, agent: false },
      (response) => {
        let pending = '';
        response.on('error', () => undefined);
        response.setEncoding('utf8').on('data', (chunk) => {
          const messages = (pending + chunk).split('\n\n');
          pending = messages.pop();
          for (const message of messages)
            if (message.startsWith('event'))
              onRound(JSON.parse(message.slice(message.indexOf('{'))));
        });
        resolve(request);
      },
    );
  });
}

/** One command at a time, with a pause for thought, noting when each action was sent. */
async function play(table, until) {
  await sleep(Math.random() * THINKING_MS);
  for (; performance.now() < until; await sleep(THINKING_MS)) {
    const { round, connections } = table;
    if (round?.turn) {
      for (const waiting of table.listeners)
        waiting.push({ id: round.id, seq: round.events.length, sent: performance.now() });
      const action = { action: lastOption(round.turn), step: round.turn.step };
      table.round = (
        await connections[round.turn.seat - 1].post(`/rounds/${round.id}/actions`, action)
      ).body;
    } else {
      for (const connection of connections)
        table.round = (
          await connection.post('/rounds', { bets: [{ amount: 100 }] }, randomUUID())
        ).body;
    }
  }
}

async function measure(tables, streamsEach, sql) {
  const delays = [];
  const requests = [];
  for (const table of tables) {
    table.listeners = [];
    for (const player of table.players.slice(0, streamsEach)) {
      const waiting = [];
      table.listeners.push(waiting);
      const onRound = ({ id, events }) => {
        while (waiting[0]?.id === id && waiting[0].seq < events.length)
          delays.push(performance.now() - waiting.shift().sent);
      };
      requests.push(await listen(player, onRound));
    }
  }
  await sql('SELECT pg_stat_statements_reset()');
  const until = performance.now() + SECONDS * 1000;
  await Promise.all(tables.map((table) => play(table, until)));
  const [{ calls, feeding }] = await sql(
    'SELECT sum(calls) AS calls, sum(calls) FILTER (WHERE query ~ $1) AS feeding FROM pg_stat_statements',
    [STREAM_QUERIES],
  );
  await sleep(1000);
  for (const request of requests) request.destroy();

  const lost = tables.flatMap(({ listeners }) => listeners.flat()).length;
  const [p50, p95] = [0.5, 0.95].map((share) => figure(percentile(delays, share)));
  report(
    `${requests.length} streams`,
    `median ${p50} ms, 95% within ${p95} ms; ${figure(delays.length)} arrivals, ${lost} lost; ${figure(feeding / SECONDS)} queries a second for streams, of ${figure(calls / SECONDS)} with play's`,
  );
}

module.exports = () =>
  withRig(
    { servers: 2, postgres: { shared_preload_libraries: 'pg_stat_statements' } },
    async ({ servers, operator, sql }) => {
      await sql('CREATE EXTENSION pg_stat_statements');
      const tables = [];
      while (tables.length < TABLES) {
        const table = await operator.createTable({ mode: 'shared', turnSeconds: 600 });
        const seat = async (_, i) =>
          (await operator.seat(table, { balance: 10 ** 9 })).on(servers[i % 2]);
        tables.push({ players: await Promise.all(Array.from({ length: SEATS }, seat)) });
      }
      for (const streamsEach of [2, SEATS]) {
        for (const table of tables)
          table.connections = await Promise.all(
            table.players.map(({ url, credential }) => Connection.open(url, credential)),
          );
        await measure(tables, streamsEach, sql);
        for (const connection of tables.flatMap((table) => table.connections)) connection.close();
      }
    },
  );
