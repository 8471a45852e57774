import { parse } from 'csv-parse/sync';
import { RefusalRecorderService } from '../../src/audit/protection/refusal-recorder.service';
import { Refusal } from '../../src/infra/common/refusal';
import { Database } from '../../src/infra/db/database';
import { CommandsService } from '../../src/rounds/play/commands.service';
import { useCasino } from '../support/casino';
import { linesIn } from '../support/auditor';
import { eventually, ok, verdict } from '../support/client';

const casino = useCasino();
const EVENTS = '/audit/protection-events';
const reason = 'Case 4711';
const limit = (kind, amount?) => ({ kind, period: 'day', currency: 'EUR', amount });
const record = () => casino.runJob('recording refused stakes');
const totalsOf = async (operator, query = {}) =>
  (await operator.auditor.read('/audit/reports/protection', query)).totals.map(Object.values);

/** As play announces a refusal. */
const refuse = ({ name: operatorId }, playerId, at) =>
  casino.app.get(CommandsService).refusals.next({
    sender: { operatorId, playerId, currency: 'EUR' },
    refusal: new Refusal('player_blocked', ''),
    at,
  });

it('reports each exclusion when it begins and when it ends, with who and why', async () => {
  const operator = await casino.newOperator();
  const { id } = ok(await operator.exclude('ann', { reason }));
  ok(await operator.exclude('bob', { kind: 'self_exclusion', until: '2999-01-01' }));
  const { liftedAt } = ok(
    await operator.post(`/players/ann/exclusions/${id}/lift`, { reason: 'Cleared' }),
  );
  const until = new Date(Date.now() + 1000).toISOString();
  ok(await operator.exclude('cat', { kind: 'time_out', until }));
  await eventually(async () => !(await operator.read('/players/cat')).excluded);

  expect(await totalsOf(operator)).toEqual([
    ['exclusion_began', 'operator', 1, 1],
    ['exclusion_began', 'self_exclusion', 1, 1],
    ['exclusion_began', 'time_out', 1, 1],
    ['exclusion_ended', 'operator', 1, 1],
    ['exclusion_ended', 'time_out', 1, 1],
  ]);
  const { id: keyId } = await operator.read('/keys/current');
  expect(await operator.all(EVENTS, { playerId: 'ann' })).toMatchObject([
    { type: 'exclusion_ended', at: liftedAt, until: liftedAt, liftedAt, reason: 'Cleared', keyId },
    { type: 'exclusion_began', until: null, reason, keyId },
  ]);
  expect(await operator.all(EVENTS, { from: until })).toMatchObject([
    { type: 'exclusion_ended', playerId: 'cat', at: until, liftedAt: null, reason: null },
  ]);
  expect(await totalsOf(operator, { playerId: 'cat', to: until })).toEqual([
    ['exclusion_began', 'time_out', 1, 1],
  ]);
  expect(await totalsOf(await casino.newOperator())).toEqual([]);
});

it('reports each limit that a change altered, on pages of any size', async () => {
  const operator = await casino.newOperator();
  const change = async (fields) => ok(await operator.patch('/players/ann', { ...fields, reason }));
  await change({ limits: [limit('loss', 500), limit('stake', 900)] });
  await change({ limits: [limit('loss', 400), limit('stake', 900)] });
  await change({ timeZone: 'Europe/Rome' });
  await change({ removeLimits: [limit('stake')] });
  ok(await operator.patch('/operator', { policy: { limitLooseningSeconds: 3600 }, reason }));
  const {
    limits: [{ loosens }],
  } = await change({ limits: [limit('loss', 700)] });
  await change({ limits: [limit('loss', 400)] });
  ok(await operator.exclude('ann'));

  const events = await operator.all(EVENTS);
  expect(
    events.map(({ type, kind, previousAmount, amount }) => [type, kind, previousAmount, amount]),
  ).toEqual([
    ['exclusion_began', 'operator', null, null],
    ['limit_kept', 'loss', 400, 400],
    ['limit_raised', 'loss', 400, 700],
    ['limit_removed', 'stake', 900, null],
    ['limit_lowered', 'loss', 500, 400],
    ['limit_added', 'stake', null, 900],
    ['limit_added', 'loss', null, 500],
  ]);
  expect(await operator.all(EVENTS, { limit: 1 })).toEqual(events);
  expect(await operator.all(EVENTS, { type: 'limit_raised' })).toMatchObject([
    { effectiveAt: loosens.at, reason },
  ]);
  expect(await totalsOf(operator)).toHaveLength(7);
  const rows = parse(await operator.read(`${EVENTS}.csv`), { bom: true, columns: true });
  expect(rows.map(({ id }) => id)).toEqual(events.map(({ id }) => id));
});

it('records the stakes that an exclusion, a limit or a cap refuses, and no other refusal', async () => {
  const operator = await casino.newOperator();
  const table = await operator.createTable();
  const ann = await casino.seatFor(table, '5 9 5', { playerId: 'ann' }, operator);
  const bob = await operator.seat(table, { playerId: 'bob', balance: 100 });
  const round = ok(await ann.bet());
  ok(await operator.patch('/players/ann', { limits: [limit('stake', 150)], reason }));
  expect(verdict(await ann.act(round, 'double'))).toBe('422 limit_exceeded');
  ok(await operator.exclude('ann'));
  expect(verdict(await ann.act(round, 'double'))).toBe('403 player_blocked');
  expect(verdict(await ann.bet())).toBe('403 player_blocked');
  expect(verdict(await bob.bet(200))).toBe('422 insufficient_funds');
  const sessionLossCaps = [{ currency: 'EUR', amount: 50 }];
  ok(await operator.patch('/operator', { policy: { sessionLossCaps }, reason }));
  expect(verdict(await bob.bet())).toBe('422 limit_exceeded');
  await record();

  expect((await totalsOf(operator)).slice(2)).toEqual([
    ['refused_by_exclusion', null, 2, 1],
    ['refused_by_limit', 'loss', 1, 1],
    ['refused_by_limit', 'stake', 1, 1],
  ]);
  const exported = linesIn(await operator.read('/audit/players/bob/export'));
  expect(exported.filter(({ type }) => type === 'refusedStake')).toMatchObject([
    { data: { playerId: 'bob', kind: 'loss', period: 'session', amount: 50, count: 1 } },
  ]);
});

describe('the record of refused stakes', () => {
  afterEach(() => jest.restoreAllMocks());

  it('has one row for each quarter of an hour, which cannot be edited', async () => {
    const operator = await casino.newOperator();
    for (const minute of ['00', '07', '14', '15']) {
      refuse(operator, 'ann', `2026-12-01T10:${minute}:30.000Z`);
      await record();
    }
    expect(await operator.all(EVENTS)).toMatchObject([
      { at: '2026-12-01T10:15:30.000Z', count: 1 },
      { at: '2026-12-01T10:00:30.000Z', lastAt: '2026-12-01T10:14:30.000Z', count: 3 },
    ]);
    for (const edit of [
      'DELETE FROM refused_stakes',
      'UPDATE refused_stakes SET count = 0',
      'UPDATE refused_stakes SET count = 99, kind = NULL',
    ])
      await expect(casino.sql(`${edit} WHERE operator_id = $1`, [operator.name])).rejects.toThrow(
        'is refused',
      );
  });

  it('counts nothing twice when a commit’s reply is lost, and is saved when the server stops', async () => {
    const [operator, database] = [await casino.newOperator(), casino.app.get(Database)];
    const rows = database.rows.bind(database);
    const spy = jest.spyOn(database, 'rows').mockImplementation(async (statements, options) => {
      const result = await rows(statements, options);
      if (JSON.stringify(statements).includes('refused_stakes')) throw new Error('no reply');
      return result;
    });
    refuse(operator, 'ann', '2026-12-01T10:00:00.000Z');
    await expect(record()).rejects.toThrow('no reply');
    refuse(operator, 'ann', '2026-12-01T10:00:01.000Z');
    const stop = () => casino.app.get(RefusalRecorderService).onApplicationShutdown();
    await stop();
    expect(casino.logged).toContainEqual(
      expect.objectContaining({ level: 'error', playerId: 'ann', count: 2 }),
    );

    spy.mockRestore();
    refuse(operator, 'ann', '2026-12-01T10:00:02.000Z');
    await stop();
    expect(await operator.all(EVENTS)).toMatchObject([{ count: 3 }]);
  });

  it('keeps the count, and says so, when too many players wait to be saved', async () => {
    const operator = await casino.newOperator();
    await record();
    for (let player = 0; player < 20_005; player++)
      refuse(operator, `p${player}`, '2026-12-01T10:00:00.000Z');
    await record();
    expect(await totalsOf(operator)).toEqual([['refused_by_exclusion', null, 20_005, 20_000]]);
    expect(
      casino.logged.filter(({ message }) => message.includes('without their players')),
    ).toHaveLength(1);
  });
});
