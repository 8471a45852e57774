import { REFUSALS } from '../../src/infra/common/refusal';
import { useCasino } from '../support/casino';
import { keyHeader, ok, Operator, Player } from '../support/client';
import { checkSchema, document, operations } from '../support/contract';

const { schemas, examples } = document.components;
const bodyOf = ({ requestBody }) =>
  schemas[requestBody.content['application/json'].schema.$ref.split('/').at(-1)];

const isExact = ({ $ref, allOf, type, format, items }) => {
  if (type === 'array') return isExact(items);
  return Boolean(['integer', 'number'].includes(type) ? format : ($ref ?? allOf ?? type));
};

it('gives each operation a short id of its own, a summary and its callers', () => {
  for (const operation of operations) {
    expect(operation).toMatchObject({
      operationId: expect.stringMatching(/^[a-z][A-Za-z]{2,24}$/),
      summary: expect.stringMatching(/\w/),
      description: expect.stringMatching(/^Needs .+\.$/m),
      security: expect.any(Array),
    });
  }
  expect(new Set(operations.map((each) => each.operationId)).size).toBe(operations.length);
});

it('gives each field a description and an exact type', () => {
  const vague = Object.entries(schemas).flatMap(([name, { properties = {} }]) =>
    Object.entries(properties)
      .filter(([, field]) => !field.description || !isExact(field))
      .map(([field]) => `${name}.${field}`),
  );
  expect(vague).toEqual([]);
});

/** The names of the schemas that `part` refers to, at any depth. */
function namesIn(part, found = new Set()) {
  for (const [, name] of JSON.stringify(part).matchAll(/"#\/components\/schemas\/(\w+)"/g))
    if (!found.has(name)) namesIn(schemas[name], found.add(name));
  return [...found];
}

it('lets each optional field of a request be null, and no parameter', () => {
  const names = namesIn(operations.map((each) => each.requestBody));
  const notNullable = names.flatMap((name) => {
    const { properties = {}, required = [] } = schemas[name];
    return Object.keys(properties)
      .filter((field) => !required.includes(field) && !properties[field].nullable)
      .map((field) => `${name}.${field}`);
  });
  expect(names).toEqual(expect.arrayContaining(['Bet', 'RuleChanges', 'Policy']));
  expect(notNullable).toEqual([]);
  expect(JSON.stringify(operations.map((each) => each.parameters))).not.toContain('nullable');
});

it('says of each object in a response that it may gain fields', () => {
  const names = namesIn(operations.map((each) => each.responses));
  const closed = Object.keys(schemas).filter(
    (name) => schemas[name].properties && schemas[name].additionalProperties !== true,
  );
  expect(names).toEqual(expect.arrayContaining(['Problem', 'RoundEvent']));
  expect(closed.filter((name) => names.includes(name))).toEqual([]);
  expect(closed).toContain('NewRound');
});

it('has an example of each request body and each refusal', () => {
  const bare = operations.filter((each) => each.requestBody && !bodyOf(each).example);
  expect(bare.map((each) => each.operationId)).toEqual([]);
  expect([...Object.keys(examples), 'internal_error'].sort()).toEqual(Object.keys(REFUSALS).sort());
  for (const { value } of Object.values(examples)) checkSchema('Problem', value);
  checkSchema('Round', schemas.Round.example);
});

describe('the examples of requests', () => {
  const casino = useCasino({ VENTUNO_DEMO: 'true' });

  async function send(caller, id, values = {}) {
    const operation = operations.find((each) => each.operationId === id);
    const exampleOf = (name) =>
      values[name] ?? operation.parameters.find((each) => each.name === name).schema.example;
    const path = operation.template.replace(/\{(\w+)\}/g, (_, name) => exampleOf(name));
    return ok(await caller.send(operation.method, path, bodyOf(operation).example, keyHeader()));
  }

  it('are accepted as they stand', async () => {
    const { anyone, url } = casino;
    const operator = new Operator(url, casino.demoKeys.operator);
    await send(anyone, 'openDemoSession');
    const table = await send(operator, 'createTable');
    for (const id of ['createGame', 'changeTable', 'changeOperator', 'changePlayer']) {
      await send(operator, id);
    }
    for (const id of ['deposit', 'withdraw', 'deposit']) await send(operator, id);
    const player = new Player(url, (await send(operator, 'openSession')).token);
    expect(await send(player, 'bet')).toMatchObject({ staked: 500 });

    const dealt = async () => {
      const seated = await casino.seatFor(table, 'T 7 9', {}, operator);
      return [seated, { roundId: ok(await seated.bet()).id }];
    };
    const [stander, stood] = await dealt();
    expect(await send(stander, 'act', stood)).toMatchObject({ status: 'settled' });
    const [, voided] = await dealt();
    expect((await send(operator, 'voidRound', voided)).record.status).toBe('void');
  });
});
