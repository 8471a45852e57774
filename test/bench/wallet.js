// An operator's wallet that answers at once, as cheaply as can be.
const { once } = require('node:events');
const net = require('node:net');
const { ventuno } = require('../support/program');

const BODY = '{"balance":100000000}';
const ANSWER = `HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: ${BODY.length}\r\n\r\n${BODY}`;

/** Connects one for an operator. It keeps no process alive. Gives its count of balance calls. */
async function connectWallet(env, operatorId) {
  const counts = { balanceCalls: 0 };
  const server = net.createServer({ noDelay: true }, (socket) => {
    socket.unref().on('error', () => undefined);
    socket.on('data', (bytes) => {
      if (bytes.includes('POST /balance')) counts.balanceCalls += 1;
      // A call's body comes in one packet, which ends in a closing brace.
      if (bytes.at(-1) === 0x7d) socket.write(ANSWER);
    });
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const { status, stderr } = await ventuno(
    ['wallet', 'connect', '--operator', operatorId, '--url', url],
    env,
  );
  if (status !== 0) throw new Error(stderr);
  return counts;
}

module.exports = { connectWallet };
