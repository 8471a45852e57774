// Receives Ventuno's webhooks, and prints each event once:
//   VENTUNO_WEBHOOK_SECRET=whsec_… node examples/webhooks/receiver.js [port]
const { once } = require('node:events');
const { createServer } = require('node:http');
const { text } = require('node:stream/consumers');
const { Webhook } = require('standardwebhooks');

async function startReceiver({ secret, port = 0, onEvent }) {
  const webhook = new Webhook(secret);
  // An event may arrive twice. A real receiver keeps these ids in its database.
  const seen = new Set();

  async function statusFor(request) {
    let event;
    try {
      // The signature covers the exact text, so verify before you parse. An old timestamp fails too.
      event = webhook.verify(await text(request), request.headers);
    } catch {
      return 401;
    }
    if (!seen.has(event.id)) onEvent(event);
    seen.add(event.id);
    return 204;
  }

  const server = createServer(async (request, response) => {
    response.writeHead(await statusFor(request).catch(() => 500)).end();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

async function main(secret, port = '4100') {
  if (!secret) throw new Error('VENTUNO_WEBHOOK_SECRET is not set');
  const onEvent = (event) => console.log(JSON.stringify(event));
  const { url } = await startReceiver({ secret, port: Number(port), onEvent });
  console.log(`The example receiver is at ${url}`);
}

if (require.main === module)
  main(process.env.VENTUNO_WEBHOOK_SECRET, process.argv[2]).catch(({ message }) => {
    console.error(`It cannot start: ${message}.`);
    process.exitCode = 2;
  });

module.exports = { startReceiver };
