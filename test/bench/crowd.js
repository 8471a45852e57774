// Players at a human pace: each has a stream, three limits and the operator's wallet.
const { once } = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');
const { limit, playFlatOut, seatPunters } = require('./players');
const { cpuSecondsOf, percentile } = require('./rig');
const { connectWallet } = require('./wallet');

const THINKING_MS = 4000;
const LATE_CALLS = `SELECT FROM wallet_calls WHERE status = 'pending' AND created_at >= '-infinity' AND created_at < now() - interval '1 second'`;
const TRANSACTIONS = 'SELECT sum(xact_commit + xact_rollback)::int AS count FROM pg_stat_database';

const sleepUntil = (time) => sleep(Math.max(time - performance.now(), 0));

/** It follows rounds and the session, as the browser table does, and notes how long each command took to show. */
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
async function play(punter, run) {
  await sleep(Math.random() * THINKING_MS);
  await punter.connect();
  const stream = await listen(punter, run.delays);
  for (let due = performance.now() + THINKING_MS; due < run.endsAt; due += THINKING_MS) {
    await sleepUntil(due);
    if (stream.destroyed) throw new Error('a stream was lost');
    punter.awaitedSince ||= performance.now();
    const { status } = await punter.command();
    run.latencies.push(status < 300 ? performance.now() - due : Infinity);
  }
  await sleepUntil(run.endsAt);
  punter.awaitedSince = 0;
  stream.destroy();
  punter.connection.close();
}

class Crowd {
  punters = [];

  static async at(rig) {
    return Object.assign(new Crowd(), { rig, wallet: await connectWallet(rig.env, 'acme') });
  }

  async growTo(count) {
    const { operator, sql } = this.rig;
    const more = await seatPunters(operator, count - this.punters.length, {
      balance: 0,
      reference: 'a token',
    });
    await limit(operator, more);
    this.punters.push(...more);
    // The server's code is then compiled, as it would be after some minutes of play.
    await playFlatOut(more.slice(0, 32), { seconds: 5 });
    // Autovacuum would do this within a minute.
    await sql('ANALYZE');
  }

  /** Measures `seconds` of play, after a warm-up. The costs are for each command. */
  async measure(seconds) {
    const warmUpMs = 3 * THINKING_MS;
    const run = {
      latencies: [],
      delays: [],
      endsAt: performance.now() + warmUpMs + seconds * 1000 + 500,
    };
    const playing = Promise.all(this.punters.map((punter) => play(punter, run)));
    await Promise.race([playing, sleep(warmUpMs)]);
    const before = await this.readCounters();
    for (const samples of [run.latencies, run.delays]) samples.length = 0;
    await Promise.race([playing, sleep(seconds * 1000)]);
    const commands = run.latencies.length;
    const after = await this.readCounters();
    const lateCalls = (await this.rig.sql(LATE_CALLS)).length;
    await playing;
    const costs = Object.keys(after).map((name) => [name, (after[name] - before[name]) / commands]);
    return {
      ...Object.fromEntries(costs),
      median: percentile(run.latencies, 0.5),
      p99: percentile(run.latencies, 0.99),
      streamP99: percentile(run.delays, 0.99),
      lateCalls,
    };
  }

  async readCounters() {
    const { servers, cluster, sql } = this.rig;
    return {
      serverMs: 1000 * cpuSecondsOf(servers[0].pid),
      postgresMs: 1000 * cpuSecondsOf(cluster.pid()),
      balanceCalls: this.wallet.balanceCalls,
      transactions: (await sql(TRANSACTIONS))[0].count,
    };
  }
}

module.exports = { Crowd };
