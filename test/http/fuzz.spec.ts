import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { document, operations } from '../support/contract';

// A sandbox has every route.
const casino = useCasino({ isSandbox: true });
const RUNS = Number(process.env.FUZZ_RUNS ?? 40);

/** Things that exist, by the name of the field that takes them, so that requests get past the first check. */
const known = {};
let player;

beforeAll(async () => {
  const table = await casino.operator.createTable({ id: 'fuzzed' });
  player = await casino.operator.seat(table, { playerId: 'p', balance: 10 ** 9 });
  const spare = await casino.seatFor(table, '2 9 3');
  const roundId = [(await player.play()).id, ok(await spare.bet()).id, ok(await player.bet()).id];
  Object.assign(known, {
    roundId,
    tableId: ['fuzzed'],
    gameId: ['six-deck'],
    playerId: ['p'],
    sessionId: [spare.session.id],
    currency: ['EUR', 'fun'],
  });
});

const resolved = (node) =>
  node.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], document)
    : node;

const awkward = fc.oneof(
  fc.constantFrom(
    '\0',
    '\ud800',
    "'; --",
    '%',
    '\\',
    '{"}',
    'undefined',
    '0000-00-00',
    '0001-01-01',
    '9999-12-31',
    '9999-12-31T23:59:59.9999-23:59',
    'Etc/GMT+12',
    'US/Pacific-New',
    'SystemV/AST4',
    -1,
    0,
    2 ** 31,
    2 ** 53,
    1e308,
  ),
  fc.string({ unit: 'binary' }),
  fc.jsonValue({ maxDepth: 3 }),
);

/** Mostly what the schema allows, and now and then anything at all. */
function valueOf(name, node) {
  const schema = resolved(node.allOf?.[0] ?? node);
  const likely = [
    ...(known[name] ?? []),
    ...(schema.enum ?? []),
    ...[schema.example ?? schema['x-example'] ?? []].flat(),
  ];
  const choices = [
    { arbitrary: awkward, weight: 1 },
    { arbitrary: shaped(name, schema), weight: likely.length > 0 ? 2 : 9 },
  ];
  if (likely.length > 0 && schema.type !== 'array' && schema.type !== 'object')
    choices.push({ arbitrary: fc.constantFrom(...likely), weight: 7 });
  return fc.oneof(...choices);
}

function shaped(name, schema) {
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer') return fc.integer({ min: schema.minimum, max: schema.maximum });
  if (schema.type === 'array') return fc.array(valueOf(name, schema.items), { maxLength: 3 });
  if (schema.properties) return fieldsOf(Object.entries(schema.properties), schema.required);
  if (schema.pattern) return fc.stringMatching(new RegExp(schema.pattern));
  if (schema.format === 'uuid') return fc.uuid();
  return fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
  );
}

const fieldsOf = (fields, requiredKeys = []) =>
  fc.record(Object.fromEntries(fields.map(([name, schema]) => [name, valueOf(name, schema)])), {
    requiredKeys,
    noNullPrototype: true,
  });

const asText = (value) =>
  (typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed();

// A stream that opens never ends; its refusals are in the tests of access.
it.each(operations.filter(({ operationId }) => operationId !== 'streamRounds'))(
  '$method $template answers anything within the document',
  async ({ method, template, parameters, requestBody, security }) => {
    const parametersIn = (place) => {
      const given = parameters.map(resolved).filter((parameter) => parameter.in === place);
      return fieldsOf(
        given.map(({ name, schema }) => [name, schema]),
        given.filter((each) => each.required).map(({ name }) => name),
      );
    };
    const body = requestBody
      ? valueOf('', requestBody.content['application/json'].schema)
      : fc.constant(undefined);
    const caller = security.some(({ operatorKey }) => operatorKey) ? casino.operator : player;

    const property = fc.asyncProperty(
      parametersIn('path'),
      parametersIn('query'),
      body,
      async (path, query, payload) => {
        const segment = (_, name) =>
          encodeURIComponent(asText(path[name])).replace(/^\.{0,2}$/, '-');
        const search = new URLSearchParams(
          Object.entries(query).map(([name, value]) => [name, asText(value)]),
        );
        // A game that is not analysed is created in a moment.
        const sent =
          template.startsWith('/games') && payload?.rules
            ? { ...payload, allowPlayerAdvantage: true }
            : payload;
        const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': randomUUID() };

        const { status } = await caller.send(
          method,
          `${template.replace(/\{(\w+)\}/g, segment)}?${search}`,
          JSON.stringify(sent),
          headers,
        );
        expect(status).toBeLessThan(500);
      },
    );
    await fc.assert(property, { seed: 21, numRuns: RUNS });
  },
  60_000 + 200 * RUNS,
);
