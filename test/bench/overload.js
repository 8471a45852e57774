// Ten times what the server can serve, sent on a schedule that does not wait for answers.
const { setTimeout: sleep } = require('node:timers/promises');
const { playFlatOut, seatPunters } = require('./players');
const { figure, percentile, report, watching, withRig } = require('./rig');

const CONNECTIONS = 1000;
const SECONDS = 10;

async function flood(punters, perSecond) {
  for (const punter of punters) await punter.connect();
  const idle = [...punters];
  const times = { served: [], refused: [] };
  const send = async (punter) => {
    const sent = performance.now();
    const { status, head } = await punter.command();
    const isRefusal = status === 503 && /retry-after/i.test(head);
    if (status >= 300 && !isRefusal) throw new Error(`unexpected answer: ${head}`);
    times[isRefusal ? 'refused' : 'served'].push(performance.now() - sent);
    idle.push(punter);
  };
  const start = performance.now();
  for (let sent = 0, elapsed = 0; elapsed < SECONDS; elapsed = (performance.now() - start) / 1000) {
    for (; sent < elapsed * perSecond && idle.length > 0; sent++) void send(idle.shift());
    await sleep(1);
  }
  while (idle.length < punters.length) await sleep(5);
  for (const { connection } of punters) connection.close();
  return times;
}

module.exports = () =>
  withRig({}, async ({ servers, operator }) => {
    const punters = await seatPunters(operator, CONNECTIONS);
    const capacity = async () =>
      (await playFlatOut(punters.slice(0, 32), { seconds: 5 })).perSecond;
    await capacity();
    const before = await capacity();
    const { served, refused, peak } = await watching(servers[0].pid, () =>
      flood(punters, 10 * before),
    );
    const after = await capacity();

    const summary = (times) =>
      `${figure(times.length / SECONDS)} a second, median ${figure(percentile(times, 0.5))} ms, p99 ${figure(percentile(times, 0.99))} ms`;
    report(
      'load reached, of ten times',
      `${figure((served.length + refused.length) / SECONDS / before, 1)} times ${figure(before)} a second`,
    );
    report('served', summary(served));
    report('503 with Retry-After', summary(refused));
    report('memory at most', `${figure(peak)} MB`);
    report('throughput straight after', `${figure(after / before, 2)} of that before`);
  });
