import { createAdapter } from '../../src/infra/http/adapter';
import { ProblemFilter } from '../../src/infra/http/problem';

const log = { info() {}, warn() {}, error() {} };
const database = { backlog: 0 };
const fastify = createAdapter(database, log, new ProblemFilter(log)).getInstance();
for (const url of ['/games', '/tables']) fastify.get(url, () => ({}));

const READABLE = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'Idempotent-Replayed, Retry-After, X-Request-Id',
};

async function answerTo(method, url, given = {}) {
  const { statusCode, headers } = await fastify.inject({ method, url, headers: given });
  const forBrowsers = Object.entries(headers).filter(([name]) =>
    /^(access-control|vary)/.test(name),
  );
  expect(headers['x-request-id']).toBeDefined();
  return [statusCode, Object.fromEntries(forBrowsers)];
}

afterEach(() => (database.backlog = 0));
afterAll(() => fastify.close());

it("lets any page read a session's routes, and no others", async () => {
  expect(await answerTo('GET', '/games')).toEqual([200, READABLE]);
  expect(await answerTo('GET', '/games/none')).toEqual([404, READABLE]);
  expect(await answerTo('GET', '/tables')).toEqual([200, {}]);
  expect(await answerTo('OPTIONS', '/tables')).toEqual([404, {}]);
});

it('lets a page read that the server is busy, and answers its preflight even then', async () => {
  database.backlog = Infinity;

  expect(await answerTo('GET', '/games')).toEqual([503, READABLE]);
  expect(
    await answerTo('OPTIONS', '/rounds', { 'access-control-request-headers': 'traceparent' }),
  ).toEqual([
    204,
    {
      ...READABLE,
      'access-control-allow-methods': 'GET, POST, DELETE',
      'access-control-allow-headers': 'traceparent',
      'access-control-max-age': '7200',
      vary: expect.stringContaining('Access-Control-Request-Headers'),
    },
  ]);
});
