import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';

const casino = useCasino();
const reason = 'A test';

it('names the built-in games in five languages, and their tables after them', async () => {
  const games = await casino.operator.all('/games');
  for (const { name, names } of games)
    expect(names).toEqual({
      en: name,
      de: expect.any(String),
      es: expect.any(String),
      it: expect.any(String),
      nb: expect.any(String),
    });
  const { names } = games.find(({ id }) => id === 'single-deck');
  expect(new Set(Object.values(names)).size).toBe(5);
  expect(await casino.operator.createTable({ gameId: 'single-deck' })).toMatchObject({
    name: names,
    feltColour: '#0d6543',
  });
});

it('names a table after the operator’s own game', async () => {
  const game = { id: 'own', name: 'Il Nostro', rules: {}, allowPlayerAdvantage: true };
  const { names } = ok(await casino.operator.post('/games', game));
  expect(names).toEqual({
    en: 'Il Nostro',
    de: 'Il Nostro',
    es: 'Il Nostro',
    it: 'Il Nostro',
    nb: 'Il Nostro',
  });
  expect((await casino.operator.createTable({ gameId: 'own' })).name).toEqual(names);
});

it('takes a name in any languages and a colour, and records their change', async () => {
  const { operator } = casino;
  const table = await operator.createTable({
    name: { 'nb-NO': 'Rom', en: 'Rome', sv: 'Rom!' },
    feltColour: '#1A2B3C',
  });
  const first = {
    name: { en: 'Rome', de: 'Rome', es: 'Rome', it: 'Rome', nb: 'Rom', 'nb-NO': 'Rom', sv: 'Rom!' },
    feltColour: '#1a2b3c',
  };
  const change = async (fields) =>
    ok(await operator.patch(`/tables/${table.id}`, { ...fields, reason }));
  expect(await change({ minBet: 200 })).toMatchObject(first);
  expect((await change({ name: { it: 'Roma' } })).name).toEqual({
    en: 'Roma',
    de: 'Roma',
    es: 'Roma',
    it: 'Roma',
    nb: 'Roma',
  });
  expect((await operator.all('/audit/changes'))[0]).toMatchObject({
    before: first,
    after: { name: { en: 'Roma' } },
  });

  const player = await operator.seat(table);
  expect(player.session.table).toMatchObject({ name: { it: 'Roma' }, feltColour: '#1a2b3c' });
  const { record } = await operator.read(`/audit/rounds/${(await player.play(200)).id}`);
  expect(JSON.stringify(record)).not.toMatch(/Roma|1a2b3c/);
});

it.each([
  ['name', 'Rome'],
  ['name', {}],
  ['name', ['Rome']],
  ['name', { English: 'Rome' }],
  ['name', { en: '' }],
  ['name', { en: 'a\0' }],
  ['name', { en: { it: 'Roma' } }],
  ['feltColour', 'red'],
  ['feltColour', '#123456; background: url(x)'],
])('refuses a bad %s (case %#)', async (field, value) => {
  const { id } = await casino.operator.createTable();
  const refused = await casino.operator.patch(`/tables/${id}`, { [field]: value, reason });
  expect([verdict(refused), refused.body.errors[0].field]).toEqual(['400 invalid_request', field]);
});

it('filters tables', async () => {
  const operator = await casino.newOperator();
  await operator.createTable({ id: 'plain' });
  await operator.createTable({ id: 'single', gameId: 'single-deck' });
  await operator.createTable({ id: 'kroner', currency: 'NOK', mode: 'shared' });
  await operator.createTable({ id: 'shut', mode: 'shared' });
  ok(await operator.patch('/tables/shut', { status: 'closed', reason }));
  const find = async (query) =>
    (await operator.all('/tables', { ...query, limit: 1 })).map(({ id }) => id);

  expect(await find({ gameId: 'single-deck' })).toEqual(['single']);
  expect(await find({ currency: 'nok' })).toEqual(['kroner']);
  expect(await find({ mode: 'shared' })).toEqual(['shut', 'kroner']);
  expect(await find({ status: 'open', currency: 'EUR' })).toEqual(['single', 'plain']);
});

it('gives a shared table’s free seats, and none that cannot be had', async () => {
  const operator = await casino.newOperator();
  await operator.createTable();
  const table = await operator.createTable({
    mode: 'shared',
    seats: 4,
    maxSeatsPerPlayer: 2,
    bettingSeconds: 600,
  });
  const free = async () => (await operator.all('/tables')).map(({ freeSeats }) => freeSeats);
  expect(await free()).toEqual([[1, 2, 3, 4], undefined]);

  const bets = [1, 3].map((seat) => ({ seat, amount: 100 }));
  const round = ok(await (await operator.seat(table)).bet({ bets }));
  expect(await free()).toEqual([[2, 4], undefined]);
  ok(await operator.post(`/rounds/${round.id}/void`, { reason }));
  expect(await free()).toEqual([[1, 2, 3, 4], undefined]);
  ok(await operator.patch('/operator', { status: 'closed', reason }));
  expect(await free()).toEqual([[], undefined]);
  expect(await operator.all('/tables')).toMatchObject([{ takesBets: false }, { takesBets: false }]);
});

it('says that a shared table takes no bets in the middle of a hand', async () => {
  const table = await casino.operator.createTable({
    mode: 'shared',
    seats: 2,
    bettingSeconds: 1,
    turnSeconds: 600,
  });
  const player = await casino.seatFor(table, 'T 9 T T');
  const read = async () => (await casino.operator.all('/tables')).find(({ id }) => id === table.id);
  expect(await read()).toMatchObject({ takesBets: true });
  ok(await player.bet());
  await eventually(async () => !(await read()).takesBets);
  expect((await read()).freeSeats).toEqual([2]);
});

it('lets a watcher read the shared round that has just ended, and no other table’s or long past', async () => {
  const { operator } = casino;
  const table = await operator.createTable({ mode: 'shared', seats: 1 });
  const [player, watcher] = [await operator.seat(table), await operator.seat(table)];
  const { id, events, receipt } = await player.play();
  const seen = await watcher.get(`/rounds/${id}`);
  expect(seen.body).toMatchObject({
    status: 'settled',
    events,
    receipt,
    staked: 0,
    paid: 0,
    seats: [{ mine: false }],
  });
  expect(seen.text).not.toContain(player.playerId);
  expect(verdict(await watcher.get(`/rounds/${id}/evidence`))).toBe('403 forbidden');
  expect(verdict(await (await operator.seat(table)).get(`/rounds/${id}`))).toBe('200');

  const elsewhere = await operator.seat(await operator.createTable({ mode: 'shared' }));
  expect(verdict(await elsewhere.get(`/rounds/${id}`))).toBe('404 not_found');
  await casino.tamper(
    `UPDATE rounds SET ended_at = ended_at - interval '6 minutes' WHERE id = '${id}'`,
  );
  expect(verdict(await watcher.get(`/rounds/${id}`))).toBe('404 not_found');
});
