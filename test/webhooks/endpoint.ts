import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { eventually, ok } from '../support/client';
import { checkSchema, document } from '../support/contract';

export const ALLOW_LOOPBACK = { VENTUNO_ALLOWED_HOSTS: '127.0.0.1' };

const servers = [];
const breaches = [];
afterEach(() => expect(breaches.splice(0)).toEqual([]));
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

function check(event, body, headers, secret) {
  const { schema } =
    document['x-webhooks'][event.type].post.requestBody.content['application/json'];
  new Webhook(secret).verify(body, headers);
  checkSchema(schema.$ref.split('/').at(-1), event);
  expect(headers['webhook-id']).toBe(event.id);
}

/** A new webhook and its endpoint, which checks each request's signature and payload. `answer` gives the status. */
export async function subscribe(operator, events, more = {}) {
  const endpoint = { events: [], bodies: [], answer: () => 204 };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const event = JSON.parse(body);
    try {
      check(event, body, request.headers, endpoint.secret);
    } catch (error) {
      breaches.push(error.message);
    }
    endpoint.events.push(event);
    endpoint.bodies.push(body);
    response.statusCode = await endpoint.answer(event, response);
    response.end('A PRIVATE PAGE'.repeat(2000));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/hook/?token=t0ken`;
  const { id, keyId, secret } = ok(await operator.post('/webhooks', { url, events, ...more }));
  const path = `/webhooks/${id}`;
  const log = (query = {}) => operator.all(`${path}/deliveries`, query);
  return Object.assign(endpoint, {
    ...{ id, keyId, secret, url },
    path,
    log,
    received: (count = 1) => eventually(() => endpoint.events.length >= count && endpoint.events),
    logged: (matches) => eventually(async () => (await log()).find(matches)),
  });
}
