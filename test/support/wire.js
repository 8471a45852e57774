// A relay between servers and their Postgres, which can be slow, cut, or silently dead.
const { once } = require('node:events');
const net = require('node:net');
const { freePort } = require('./ports');

async function relayTo(databaseUrl) {
  const links = new Set();
  const wire = {
    /** Where new connections go. */
    target: databaseUrl,
    /** Added to each round trip. */
    delayMs: 0,
    /** Called with what a server sends and the connection that it took, after it has been passed on. */
    onSend: () => undefined,
    /** Gives what a server gets in place of these bytes from Postgres. */
    alter: (bytes) => bytes,
    /** Connections are closed, in mid-reply if need be. */
    cut: () => links.forEach(({ near, far }) => [near, far].forEach((end) => end.destroy())),
    /** The present connections pass nothing more, not even a goodbye. New ones work. */
    deafen: () => links.forEach((link) => (link.isDead = true)),
  };

  const relay = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: new URL(wire.target).port, host: '127.0.0.1', noDelay: true });
    const link = { near, far, isDead: false };
    links.add(link);
    const pass = (step) => link.isDead || step();
    const later = (step) => pass(() => (wire.delayMs ? setTimeout(step, wire.delayMs) : step()));
    near.on('data', (bytes) => pass(() => [far.write(bytes), wire.onSend(bytes, link)]));
    far.on('data', (bytes) => later(() => near.write(wire.alter(bytes))));
    near.on('error', () => undefined).on('close', () => pass(() => far.end()));
    far.on('error', () => undefined).on('close', () => later(() => near.end()));
    for (const end of [near, far]) {
      end.on('close', () => near.destroyed && far.destroyed && links.delete(link));
    }
  });
  const url = new URL(databaseUrl);
  url.port = await freePort();
  await once(relay.listen(url.port, '127.0.0.1'), 'listening');
  return Object.assign(wire, { url: url.href, close: () => relay.close() && wire.cut() });
}

module.exports = { relayTo };
