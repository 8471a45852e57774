import { randomUUID } from 'node:crypto';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { document } from '../support/contract';

const casino = useCasino();
const reason = 'A test';
const required = { gameId: 'six-deck', currency: 'EUR', minBet: 100, maxBet: 10_000 };
// A game that is not analysed is created in a moment.
const unchecked = { allowPlayerAdvantage: true };

const faultsOf = (reply) => [verdict(reply), ...reply.body.errors.map(({ field }) => field)];
const changesOf = async (operator, subjectId) =>
  (await operator.all('/audit/changes', { subjectId })).map(({ action }) => action);

it.each([
  ['Table', 'TableSetup'],
  ['NewTable', 'TableSetup'],
  ['TableChange', 'TableSetup'],
  ['Game', 'GameSetup'],
  ['NewGame', 'GameSetup'],
])('accepts each field of %s in %s', (source, setup) => {
  const fieldsOf = (name) => Object.keys(document.components.schemas[name].properties);
  expect(fieldsOf(setup)).toEqual(expect.arrayContaining(fieldsOf(source)));
});

describe('PUT of a table', () => {
  it('creates, updates, and records nothing for a repeat', async () => {
    const { operator } = casino;
    const put = (more) => operator.put('/tables/roma', { ...required, ...more });
    const first = await Promise.all([put(), put(), put()]);
    expect(first.map(verdict).sort()).toEqual(['200', '200', '201']);
    const change = {
      maxBet: 500,
      chips: [200, 100],
      name: { it: 'Roma' },
      status: 'closed',
      reason,
    };
    const [changed, again] = [await put(change), await put(change)];
    expect([changed.status, again.body]).toEqual([200, changed.body]);
    expect(changed.body).toMatchObject({ maxBet: 500, chips: [100, 200], maxPayout: 28_000 });
    expect(await operator.all('/audit/changes', { subjectId: 'roma' })).toMatchObject([
      { action: 'changed', reason, before: { maxBet: 10_000 }, after: { maxBet: 500 } },
      { action: 'created' },
    ]);
    expect(ok(await put())).toEqual({ ...first[0].body, status: 'closed' });
  });

  it('copies every game and table to another operator, and takes each back unchanged', async () => {
    const [staging, production] = [await casino.newOperator(), await casino.newOperator()];
    const rules = { charlieCards: 7, decks: 2 };
    ok(
      await staging.post('/games', {
        id: 'rich',
        name: 'Rich',
        basedOn: 'single-deck',
        rules,
        sideBets: USUAL_SIDE_BETS,
        ...unchecked,
      }),
    );
    const name = Object.fromEntries(
      Array.from({ length: 32 }, (_, index) => [`de-x${index}`, 'Rom']),
    );
    await staging.createTable({ gameId: 'rich', mode: 'shared', seats: 3, maxSideBet: 300 });
    await staging.createTable({ name, feltColour: '#112233', chips: [500], settings: [] });
    const { id } = await staging.createTable();
    ok(await staging.patch(`/tables/${id}`, { status: 'closed', reason }));
    const recorded = await staging.all('/audit/changes');

    for (const path of ['/games', '/tables']) {
      for (const item of (await staging.all(path)).reverse()) {
        const at = `${path}/${item.id}`;
        ok(await production.put(at, { ...item, ...(item.id === 'rich' && unchecked) }));
        for (const body of [item, await staging.read(at)])
          expect(await staging.put(at, body)).toMatchObject({
            status: 200,
            body: await production.read(at),
          });
      }
      expect(await production.all(path)).toEqual(await staging.all(path));
    }
    expect(await staging.all('/audit/changes')).toEqual(recorded);
    expect(ok(await production.patch(`/tables/${id}`, { maxBet: 500, reason })).chips).toEqual([
      100, 500,
    ]);
  });

  it('does not make the policy’s values the table’s own', async () => {
    const operator = await casino.newOperator();
    const own = await operator.createTable({ minRoundSeconds: 2 });
    const path = `/tables/${own.id}`;
    ok(
      await operator.patch('/operator', {
        policy: { minRoundSeconds: 5, noSpeedControl: true },
        reason,
      }),
    );
    const shown = await operator.read(path);
    expect(ok(await operator.put(path, shown))).toEqual(shown);
    expect(await changesOf(operator, own.id)).toEqual(['created']);
    const edited = { ...shown, turnSeconds: 9, settings: ['sound'] };
    expect([ok(await operator.put(path, edited)), ok(await operator.put(path, edited))]).toEqual([
      edited,
      edited,
    ]);
    expect(await changesOf(operator, own.id)).toEqual(['changed', 'created']);
    expect(faultsOf(await operator.put(path, { ...own, settings: ['speed'] }))).toEqual([
      '422 invalid_table',
      'settings',
    ]);

    ok(
      await operator.patch('/operator', {
        removePolicy: ['minRoundSeconds', 'noSpeedControl'],
        reason,
      }),
    );
    expect(await operator.read(path)).toEqual({
      ...own,
      turnSeconds: 9,
      settings: ['sound', 'speed'],
    });
  });

  it('stores a pace that equals the policy’s, unless the body has the table’s own pace too', async () => {
    const operator = await casino.newOperator();
    const own = await operator.createTable({ minRoundSeconds: 2 });
    const path = `/tables/${own.id}`;
    ok(await operator.patch('/operator', { policy: { minRoundSeconds: 5 }, reason }));
    const shown = await operator.read(path);
    expect(shown).toMatchObject({ minRoundSeconds: 5, ownMinRoundSeconds: 2 });
    expect(ok(await operator.put('/tables/copy', { ...shown, id: 'copy' }))).toMatchObject({
      ownMinRoundSeconds: 2,
    });

    ok(await operator.put(path, { ...own, minRoundSeconds: 5 }));
    ok(await operator.patch('/operator', { removePolicy: ['minRoundSeconds'], reason }));
    expect(await operator.read(path)).toEqual({ ...own, minRoundSeconds: 5 });
  });

  it('creates under a stricter policy what GET gave elsewhere, and never with other rules', async () => {
    const [table, strict] = [await casino.operator.createTable(), await casino.newOperator()];
    const put = (more) => strict.put(`/tables/${table.id}`, { ...table, ...more });
    ok(await strict.patch('/operator', { policy: { noSpeedControl: true }, reason }));
    expect(faultsOf(await put({ rules: { decks: 8 } }))).toEqual([
      '422 invalid_table',
      'rules.decks',
    ]);
    for (const status of [201, 200])
      expect(await put()).toMatchObject({
        status,
        body: { settings: ['sound', 'effects', 'music'] },
      });
  });

  it('keeps the chips that were sent with new limits, so that a repeat changes nothing', async () => {
    const table = await casino.operator.createTable();
    const put = () => casino.operator.put(`/tables/${table.id}`, { ...table, maxBet: 50_000 });
    expect([ok(await put()).chips, ok(await put()).chips]).toEqual([table.chips, table.chips]);
    expect(await changesOf(casino.operator, table.id)).toEqual(['changed', 'created']);
  });

  it.each([
    [
      { gameId: 'none', currency: 'USD', mode: 'shared', seats: 3 },
      ['422 invalid_table', 'gameId', 'currency', 'mode', 'seats'],
    ],
    [{ rules: { decks: 8 } }, ['422 invalid_table', 'rules.decks']],
    [{ currencyDecimals: 0 }, ['422 invalid_table', 'currencyDecimals']],
    [{ minBet: 101 }, ['422 invalid_table', 'minBet']],
    [{ id: 'other' }, ['400 invalid_request', 'id']],
    [{ maxbet: 5, rules: { deks: 8 } }, ['400 invalid_request', 'maxbet', 'rules.deks']],
    [{ takesBets: 'yes' }, ['400 invalid_request', 'takesBets']],
  ])('refuses %j by name', async (change, expected) => {
    const table = await casino.operator.createTable();
    const path = `/tables/${table.id}`;
    expect(faultsOf(await casino.operator.put(path, { ...table, ...change }))).toEqual(expected);
    expect(await casino.operator.read(path)).toEqual(table);
  });
});

describe('PUT of a game', () => {
  it('creates a game once, and names each difference afterwards', async () => {
    const { operator } = casino;
    const put = (more) =>
      operator.put('/games/eight', { rules: { decks: 8 }, ...unchecked, ...more });
    expect((await Promise.all([put(), put()])).map(verdict).sort()).toEqual(['200', '201']);
    expect(await changesOf(operator, 'eight')).toEqual(['created']);
    expect(
      faultsOf(await put({ name: 'Otto', seats: 2, rules: { decks: 7, charlieCards: 7 } })),
    ).toEqual(['422 invalid_rules', 'name', 'seats', 'rules.decks', 'rules.charlieCards']);
    expect(faultsOf(await operator.put('/games/six-deck', { rules: { decks: 8 } }))).toEqual([
      '422 invalid_rules',
      'rules.decks',
    ]);
  });

  it('has the rules of POST', async () => {
    const put = (body) => casino.operator.put(`/games/${randomUUID()}`, body);
    expect(faultsOf(await put({ rules: { surrender: true } }))).toEqual([
      '422 invalid_rules',
      'rules.surrender',
    ]);
    expect(faultsOf(await put({ rules: { sideBets: USUAL_SIDE_BETS }, sideBets: [] }))).toEqual([
      '400 invalid_request',
      'sideBets',
    ]);
    expect((await put({ rules: { blackjackPays: '3:1' } })).body.detail).toContain(
      'allowPlayerAdvantage',
    );
  });
});

describe('maxPayout', () => {
  it('counts one player’s seats at a solo table, and every seat at a shared table', async () => {
    const payoutAt = async (fields) => (await casino.operator.createTable(fields)).maxPayout;
    expect([
      await payoutAt({ maxSeatsPerPlayer: 2 }),
      await payoutAt({ mode: 'shared', seats: 3 }),
    ]).toEqual([160_000, 240_000]);
  });

  it('is exact at the greatest limits and odds', async () => {
    const sideBets = USUAL_SIDE_BETS.map(({ kind, pays }) => ({
      kind,
      pays: Object.fromEntries(Object.keys(pays).map((line) => [line, 10])),
    }));
    const rules = { decks: 8, maxHands: 4, blackjackPays: '100:1' };
    ok(await casino.operator.put('/games/greatest', { rules, sideBets, ...unchecked }));
    const table = await casino.operator.createTable({
      gameId: 'greatest',
      maxBet: 1e12,
      maxSideBet: 1e12,
    });
    expect(table.maxPayout).toBe(7 * (101e12 + 11e12));
    expect(Number.isSafeInteger(table.maxPayout)).toBe(true);
  });
});
