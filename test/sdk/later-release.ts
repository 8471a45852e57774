// A relay that makes a server look like a later release, whose replies have fields that no client knows.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';

const ADDED = { newText: 'a', newNumber: 1, newNull: null, newObject: { a: 1 }, newList: [1] };
/** These objects are maps, whose keys are data. */
const MAPS = ['name', 'names', 'pays'];

const withAddedFields = (name, value) =>
  value?.constructor.name === 'Object' && !MAPS.includes(name) ? { ...value, ...ADDED } : value;

export async function relayWithAddedFields(url) {
  const relay = createServer((asked, answer) => {
    const { method, headers } = asked;
    const onward = request(url + asked.url, { method, headers }, async (reply) => {
      const body = await text(reply);
      delete reply.headers['content-length'];
      answer.writeHead(reply.statusCode, reply.headers);
      answer.end(body && JSON.stringify(JSON.parse(body, withAddedFields)));
    });
    asked.pipe(onward);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${relay.address().port}`, close: () => relay.close() };
}
