import { readFileSync } from 'node:fs';
import {
  arrangeForPage,
  requestInterceptor,
  responseInterceptor,
} from '../../src/server/docs-page';
import { seedDealing, useCasino } from '../support/casino';
import { Client, Operator, verdict } from '../support/client';

const document = arrangeForPage(JSON.parse(readFileSync('openapi/openapi.json', 'utf8')));
const casino = useCasino({ isSandbox: true });

/** As `/docs` lists them. */
const operations = document.tags.flatMap(({ name }) =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) =>
      operation.tags.includes(name) ? { path, method, ...operation } : [],
    ),
  ),
);

function requestOf({ path, parameters, requestBody }) {
  const given = (place) =>
    parameters.flatMap(({ name, schema, in: where }) =>
      where === place && schema.example !== undefined ? [[name, `${schema.example}`]] : [],
    );
  const url = new URL(
    casino.url +
      given('path').reduce((text, [name, value]) => text.replace(`{${name}}`, value), path),
  );
  url.search = `${new URLSearchParams(given('query'))}`;
  const json = requestBody?.content['application/json'];
  const body =
    json &&
    (json.example ?? document.components.schemas[json.schema.$ref.split('/').pop()].example);
  return {
    url: url.href,
    headers: Object.fromEntries(given('header')),
    body: JSON.stringify(body),
  };
}

const seedsSent = new Set();

/** The page has put in a random client seed. A known one takes its place, so that the cards can be chosen. */
function withKnownSeed(clientSeed, request) {
  const body = JSON.parse(request.body ?? '{}');
  if (!body.clientSeed) return request;
  seedsSent.add(body.clientSeed);
  return { ...request, body: JSON.stringify({ ...body, clientSeed }) };
}

it('has examples that work on the demo, as given and in order', async () => {
  const credentials = { operatorKey: casino.demoKeys.operator };
  // The window of the page, in the realm of the built program.
  const page = Object.assign(requestInterceptor.constructor('return globalThis')(), {
    location: new URL(`${casino.url}/docs`),
    ui: { preauthorizeApiKey: (scheme, value) => (credentials[scheme] = value) },
  });
  const operator = new Operator(casino.url, credentials.operatorKey);

  async function execute(operation) {
    const { operationId, method, security = [] } = operation;
    const credential = security.map((each) => credentials[Object.keys(each)[0]]).find(Boolean);
    const { url, headers, body } = withKnownSeed(
      '1-1-1-1',
      requestInterceptor(requestOf(operation)),
    );
    // Cards that ask for a decision, in the round that this commits to.
    if (['openSession', 'openDemoSession', 'bet'].includes(operationId))
      casino.plant(seedDealing('T 9 7', 6, ['1-1-1-1']));
    if (operationId === 'streamRounds') {
      const response = await fetch(url, { headers: { Authorization: `Bearer ${credential}` } });
      await response.body.cancel();
      return response;
    }
    const answer = await new Client(casino.url, credential).send(
      method,
      url.slice(casino.url.length),
      body && JSON.parse(body),
      headers,
    );
    return responseInterceptor({ url, ...answer });
  }

  const [refused, empty, bets] = [{}, [], new Set()];
  try {
    for (const operation of operations) {
      const { operationId } = operation;
      if (operationId === 'finishRound')
        bets.add((await execute(operations.find((each) => each.operationId === 'bet'))).body.id);
      if (['getEvidence', 'getCheckpoint'].includes(operationId)) await operator.sealed();
      const answer = await execute(operation);
      if (answer.status >= 300) refused[operationId] = verdict(answer);
      if (operationId === 'bet') bets.add(answer.body.id);
      const { items, play } = answer.body ?? {};
      if ((items ?? play?.rows ?? play)?.length === 0) empty.push(operationId);
    }
  } finally {
    for (const name of ['location', 'ui', 'madeIds']) delete page[name];
  }

  // As the document says, the demo has no operator's wallet, and a finish waits for ten idle minutes.
  expect(refused).toEqual({
    finishRound: '409 not_idle',
    readRoundDocument: '404 not_found',
    retryWalletCall: '404 not_found',
    retryWalletCalls: '404 not_found',
    resolveWalletCall: '404 not_found',
    createWebhook: '400 invalid_request',
    ...Object.fromEntries(
      operations
        .filter(({ path }) => path.includes('{webhookId}'))
        .map(({ operationId }) => [operationId, '404 not_found']),
    ),
    ...Object.fromEntries(
      operations
        .filter(({ tags }) => tags.includes('Partners'))
        .map(({ operationId }) => [operationId, '403 forbidden']),
    ),
  });
  expect(empty).toEqual([
    'listThemes',
    'listStuckWalletCalls',
    'searchWalletCalls',
    'listWebhooks',
  ]);
  // The first bet is by the player whom the page funded, in the session that the page opened.
  expect((await operator.read(`/audit/rounds/${[...bets][0]}`)).record.players).toMatchObject([
    { playerId: 'p-17' },
  ]);
  expect(bets.size).toBe(2);
  expect(seedsSent.size).toBe(2);
  expect(operations).toHaveLength(Object.values(document.paths).flatMap(Object.keys).length);
});

it('has no heading for the sandbox’s routes on a server without them', () => {
  const paths = Object.entries(document.paths).filter(([path]) => !path.includes('sandbox'));
  const headings = ({ tags }) => tags.map(({ name }) => name);
  const served = arrangeForPage({ ...document, paths: Object.fromEntries(paths) });

  expect(headings(document)).toContain('Sandbox');
  expect(headings(served)).not.toContain('Sandbox');
});
