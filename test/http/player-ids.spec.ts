import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const reason = 'A test';
const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 1 }];
let table;

beforeAll(async () => {
  table = await casino.operator.createTable();
  await casino.operator.seat(table, { playerId: 'José' });
});

/** Every request that names one player. */
async function usesOf(playerId) {
  const { operator } = casino;
  const id = encodeURIComponent(playerId);
  return [
    await operator.deposit(playerId, 200),
    await operator.withdraw(playerId, 100),
    await operator.post('/sessions', { playerId, tableId: table.id }),
    await operator.patch(`/players/${id}`, { limits, reason }),
    await operator.post(`/players/${id}/exclusions`, { kind: 'self_exclusion', reason }),
    await operator.get(`/players/${id}`),
    await operator.get(`/players/${id}/exclusions`),
    await operator.get(`/wallets/${id}/EUR`),
    await operator.get(`/wallets/${id}/EUR/entries`),
    await operator.get(`/audit/players/${id}/export`),
  ];
}

async function expectRefused(playerId, words) {
  for (const { status, body } of await usesOf(playerId))
    expect([status, body.errors]).toEqual([
      400,
      [{ field: 'playerId', message: expect.stringContaining(words) }],
    ]);
}

it.each([
  ['a decomposed accent', 'Jose\u0301'],
  ['a trailing space', 'José '],
  ['a leading space', ' José'],
  ['a no-break space', 'José\u00a0'],
  ['a zero-width space', 'Jo\u200bsé'],
  ['a byte-order mark', '\ufeffJosé'],
  ['a soft hyphen', 'Jo\u00adsé'],
  ['a direction mark', 'José\u200e'],
  ['a joiner between Latin letters', 'Jo\u200dsé'],
  ['a variation selector', 'José\ufe0f'],
  ['a Hangul filler', 'José\u3164'],
])('refuses an id with %s, whether or not its look-alike has played', async (_, playerId) => {
  await expectRefused(playerId, 'looks like the stored id "Jos\\u00e9"');
  await expectRefused(playerId.replace('J', 'X'), 'must be in Unicode form NFC');
  expect((await casino.operator.all('/players')).map(({ playerId }) => playerId)).toEqual(['José']);
});

it('names every stored id that a new one looks like', async () => {
  await casino.operator.seat(table, { playerId: 'Zoë' });
  await casino.sql(
    "INSERT INTO players (operator_id, id, plain_id) VALUES ('acme', 'Zoë ', 'Zoë')",
  );
  await expectRefused('Zoe\u0308', 'ids "Zo\\u00eb" and "Zo\\u00eb "');
});

it.each(['.', '..', ' ', '\u200b', '\ufff9'])(
  'opens no session for %j, which no path could exclude',
  async (playerId) => {
    const { body } = await casino.operator.post('/sessions', { playerId, tableId: table.id });
    expect(body.errors).toMatchObject([{ field: 'playerId' }]);
  },
);

it.each([
  ['Persian', 'علی\u200cرضا', 'علیرضا'],
  ['Sinhala', 'ශ්\u200dරී', 'ශ්රී'],
  ['Japanese with a wide space', '山田\u3000太郎', '山田 太郎'],
  ['Japanese with a variant', '葛\u{e0100}城', '葛城'],
  ['emoji', '❤\ufe0f\u200d🔥', '❤🔥'],
])('takes an id in %s, and then refuses its look-alike', async (_, playerId, lookAlike) => {
  expect((await usesOf(playerId)).filter(({ status }) => status >= 300)).toEqual([]);
  await expectRefused(lookAlike, 'looks like the stored id');
});

it('knows a look-alike from a deposit alone or an exclusion alone, of the same operator only', async () => {
  const { operator } = casino;
  ok(await operator.deposit('a  b', 100));
  ok(await operator.post('/players/c%20d/exclusions', { kind: 'self_exclusion', reason }));
  await expectRefused('a b', 'looks like the stored id "a  b"');
  await expectRefused('c  d', 'looks like the stored id "c d"');
  expect(verdict(await (await casino.newOperator()).deposit('a b', 100))).toBe('201');
});
