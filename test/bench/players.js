const { randomUUID } = require('node:crypto');
const { ok } = require('../support/client');
const { Connection } = require('./connection');

const LIMITS = [
  ['stake', 'day'],
  ['loss', 'week'],
  ['loss', 'month'],
].map(([kind, period]) => ({ kind, period, currency: 'EUR', amount: 10 ** 11 }));

/** Near enough to basic strategy to give its mix of commands. */
function decide({ turn, seats, dealer }) {
  const { total } = seats.find(({ seat }) => seat === turn.seat).hands[turn.hand];
  const offered = (action) => turn.options.some((option) => option.action === action);
  if (offered('decline')) return 'decline';
  if (offered('split') && total === 16) return 'split';
  if (offered('double') && total === 11) return 'double';
  return total < (dealer.total < 7 ? 12 : 17) ? 'hit' : 'stand';
}

/** A solo player who sends the next command, or the last again if that was turned away. */
class Punter {
  static async seat(operator, table, options) {
    const { session } = await operator.seat(table, {
      balance: 10 ** 12,
      idleSeconds: 86_400,
      ...options,
    });
    return Object.assign(new Punter(), { url: operator.url, session, key: randomUUID() });
  }

  async connect() {
    this.connection = await Connection.open(this.url, this.session.token);
  }

  async command() {
    const { round, connection, key } = this;
    const reply = await (round?.turn
      ? connection.post(`/rounds/${round.id}/actions`, {
          action: decide(round),
          step: round.turn.step,
        })
      : connection.post('/rounds', { bets: [{ amount: 100 }], clientSeed: key }, key));
    if (reply.status < 300) Object.assign(this, { round: reply.body, key: randomUUID() });
    return reply;
  }
}

async function seatPunters(operator, count, options) {
  const table = await operator.createTable();
  const punters = [];
  while (punters.length < count) punters.push(await Punter.seat(operator, table, options));
  return punters;
}

/** Gives each three limits, which they will never reach. */
async function limit(operator, punters) {
  for (const { session } of punters)
    ok(
      await operator.patch(`/players/${session.playerId}`, { reason: 'Benchmark', limits: LIMITS }),
    );
}

/** Each plays as fast as it is answered, until `seconds` pass or `rounds` have ended. */
async function playFlatOut(punters, { seconds, rounds = Infinity }) {
  await Promise.all(punters.map((punter) => punter.connect()));
  const start = performance.now();
  const latencies = [];
  let ended = 0;
  await Promise.all(
    punters.map(async (punter) => {
      for (
        let sent = start;
        sent < start + seconds * 1000 && ended < rounds;
        sent = performance.now()
      ) {
        const { status, body } = await punter.command();
        if (status >= 300) throw new Error(`a command failed: ${JSON.stringify(body)}`);
        latencies.push(performance.now() - sent);
        if (body.endedAt) ended += 1;
      }
      punter.connection.close();
    }),
  );
  return {
    perSecond: latencies.length / ((performance.now() - start) / 1000),
    latencies,
    rounds: ended,
  };
}

module.exports = { seatPunters, limit, playFlatOut };
