// How many people one server carries: each with a stream, three limits and the operator's wallet.
const { once } = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');
const { limit, seatPunters } = require('./players');
const { figure, percentile, report, withRig } = require('./rig');
const { connectWallet } = require('./wallet');

const THINKING_MS = 4000;
const P99_MS = 100;
const ON_STREAM_MS = 1000;
const LATE_CALLS = `SELECT FROM wallet_calls WHERE status = 'pending' AND created_at < now() - interval '1 second'`;
const STEP = Number(process.env.BENCH_STEP ?? 250);
const SECONDS = 20;

/** It follows rounds and the session, as the browser table does, and notes when each round last came. */
async function listen(punter, delays) {
  const socket = net.connect({ port: new URL(punter.url).port, host: '127.0.0.1' });
  const head = `Host: bench\r\nAuthorization: Bearer ${punter.session.token}`;
  socket.write(`GET /sessions/current/stream?events=round,session HTTP/1.1\r\n${head}\r\n\r\n`);
  const [first] = await once(socket, 'data');
  if (!first.includes(' 200 ')) throw new Error(`a stream was refused: ${first}`);
  return socket
    .on('error', () => undefined)
    .on('data', (bytes) => {
      if (!punter.awaitedSince || !bytes.includes('event: round')) return;
      delays.push(performance.now() - punter.awaitedSince);
      punter.awaitedSince = 0;
    });
}

/** Latency counts from when a command was due, so a slow server cannot hide behind a slowed load. */
async function live(punter, run) {
  await punter.connect();
  const stream = await listen(punter, run.delays);
  for (let due = performance.now() + Math.random() * THINKING_MS; !run.isOver; due += THINKING_MS) {
    await sleep(due - performance.now());
    if (stream.destroyed) throw new Error('a stream was lost');
    punter.awaitedSince ||= performance.now();
    const { status } = await punter.command();
    run.latencies.push(status < 300 ? performance.now() - due : Infinity);
  }
  stream.destroy();
  punter.connection.close();
}

async function measure(run) {
  await sleep(2 * THINKING_MS);
  for (const samples of [run.latencies, run.delays]) samples.length = 0;
  await sleep(SECONDS * 1000);
  return [
    percentile(run.latencies, 0.5),
    percentile(run.latencies, 0.99),
    percentile(run.delays, 0.99),
  ];
}

module.exports = () =>
  withRig({}, async ({ operator, env, sql }) => {
    await connectWallet(env, 'acme');
    const run = { latencies: [], delays: [], isOver: false };
    const lives = [];
    let carried = 0;
    for (let isQuick = true; isQuick;) {
      const punters = await seatPunters(operator, STEP, { balance: 0, reference: 'a token' });
      await limit(operator, punters);
      // As autovacuum would within a minute.
      await sql('ANALYZE');
      lives.push(...punters.map((punter) => live(punter, run)));
      const [median, p99, onStream] = await measure(run);
      const late = await sql(LATE_CALLS);
      report(
        `${figure(lives.length)} players`,
        `median ${figure(median)} ms, p99 ${figure(p99)}; on the stream, p99 ${figure(onStream)}; ${late.length} late wallet calls`,
      );
      isQuick = p99 < P99_MS && onStream < ON_STREAM_MS && late.length === 0;
      if (isQuick) carried = lives.length;
    }
    run.isOver = true;
    await Promise.all(lives);
    report('one server carries', `${figure(carried)} players`);
  });
