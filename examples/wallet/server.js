// The four routes of an operator's wallet, on loopback.
const { once } = require('node:events');
const { createServer } = require('node:http');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { Accounts, refusal } = require('./accounts');
const { FAULTS, JSON_TYPE } = require('./faults');
const { Gate } = require('./gate');

const MAX_BODY_BYTES = 16 * 1024;
/** Longer than Ventuno waits, so that a late debit meets its own rollback. */
const LATE_MS = 6000;

const reply = (response, { status, body }) =>
  response.writeHead(status, JSON_TYPE).end(JSON.stringify(body));

/**
 * `faultFor(call, request)` may give a `{ kind, effect }` from faults.js, and `onAnswer(call, answer)`
 * hears of each call once it has taken effect. Both may be async, and the caller waits for them.
 */
async function startWallet({ secrets, port = 0, balance = 100_000, bonus, ...hooks }) {
  const { faultFor = () => undefined, onAnswer = () => undefined } = hooks;
  const wallet = { accounts: new Accounts(balance, bonus), gate: new Gate(secrets) };
  let late;

  async function apply(call) {
    const answer = wallet.accounts.answer(call);
    await onAnswer(call, answer);
    return answer;
  }

  async function serve(incoming, response) {
    const { method, url: path, headers } = incoming;
    const isSmall = Number(headers['content-length']) <= MAX_BODY_BYTES;
    if (method !== 'POST' || !isSmall) return reply(response, refusal(400, 'invalid_request'));

    const request = { path, headers, body: await text(incoming) };
    const { call, refused } = wallet.gate.admit(request);
    if (refused) return reply(response, refused);

    const fault = await faultFor(call, request);
    if (!fault) return reply(response, await apply(call));
    if (fault.effect === 'first') await apply(call);
    if (fault.effect === 'late') late = sleep(LATE_MS, call, { ref: false }).then(apply);
    FAULTS[fault.kind](response);
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => response.destroy(error)),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(wallet, {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Resolves once every late call so far has taken effect. */
    lateCalls: () => late,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}

module.exports = { startWallet };
