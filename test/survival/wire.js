// A relay between the servers and their Postgres, whose connections can be cut mid-reply.
const { once } = require('node:events');
const net = require('node:net');
const { freePort } = require('../support/ports');

async function relayTo(databaseUrl) {
  const sockets = new Set();
  const relay = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: new URL(databaseUrl).port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on('error', () => to.destroy())
        .on('close', () => sockets.delete(from) && to.end())
        .pipe(to);
    }
  });
  const url = new URL(databaseUrl);
  url.port = await freePort();
  await once(relay.listen(url.port, '127.0.0.1'), 'listening');
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return { url: url.href, cut, close: () => relay.close() && cut() };
}

module.exports = { relayTo };
