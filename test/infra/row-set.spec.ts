import fc from 'fast-check';
import { RowSet, sortedBy } from '../../src/infra/db/row-set';
import { sql } from '../../src/infra/db/sql';
import { describeOnPostgres } from '../support/database';
import { useConnection } from './connection';

const everyType = new RowSet({
  playerId: 'text',
  roundId: 'uuid',
  seat: 'int',
  amount: 'bigint',
  isOpen: 'boolean',
  endedAt: 'timestamptz',
  seedHash: 'hex',
  bets: 'json',
});
const names = new RowSet({ name: 'text' });

const full = {
  playerId: 'p-17',
  roundId: '019b5473-6a10-7c3e-9d52-3f1a8be07c44',
  seat: 0,
  amount: -(2 ** 53 - 1),
  isOpen: false,
  endedAt: '2027-01-15T20:30:00.123Z',
  seedHash: '00ff10',
  bets: [{ seat: 1, note: '"{,}\\' }],
};
const empty = Object.fromEntries(Object.keys(full).map((field) => [field, null]));

it('is one text and one parameter a column, for any number of rows', () => {
  const rendered = [0, 1, 500].map((count) => {
    const values = [];
    return [everyType.select(Array(count).fill(full)).render(values), values.length];
  });

  expect(rendered).toEqual(Array(3).fill([expect.stringContaining('AS player_id'), 8]));
  expect(new Set(rendered.map(([text]) => text)).size).toBe(1);
});

it('sorts a copy by code unit, so that no locale changes the order of locks', () => {
  const keys = ['b', 'é', 'a', 'B', '10', '9'];

  expect(sortedBy(keys, (key) => key)).toEqual(['10', '9', 'B', 'a', 'b', 'é']);
  expect(keys[0]).toBe('b');
});

describeOnPostgres('a row set', () => {
  const { prepared } = useConnection();
  const rowsOf = async (subquery) => (await prepared(sql`SELECT * FROM ${subquery} AS given`))[0];

  it('carries each type there and back, and null in each', async () => {
    expect(await rowsOf(everyType.select([full, empty, full]))).toEqual([full, empty, full]);
  });

  it('gives no rows for none', async () => {
    expect(await rowsOf(everyType.select([]))).toEqual([]);
  });

  it('carries any text, however much it looks like an array', async () => {
    const awkward = ['', ' ', 'NULL', '"', '\\', ',', '{', '}', "'", '?', '$1', '\n', '田', '🂡'];
    const text = fc.string({ unit: fc.constantFrom(...awkward), maxLength: 4 });
    const property = fc.asyncProperty(fc.array(fc.record({ name: text })), async (rows) => {
      expect(await rowsOf(names.select(rows))).toEqual(rows);
    });
    await fc.assert(property, { seed: 21, examples: [[awkward.map((name) => ({ name }))]] });
  });

  it('numbers rows from 0, equal ones too', async () => {
    expect(await rowsOf(names.numbered([{ name: 'b' }, { name: 'a' }, { name: 'a' }]))).toEqual([
      { name: 'b', ordinal: 0 },
      { name: 'a', ordinal: 1 },
      { name: 'a', ordinal: 2 },
    ]);
  });

  it('inserts by the names of its columns, and no other field', async () => {
    const seats = new RowSet({ playerId: 'text', seat: 'int' });
    await prepared(
      sql`CREATE TABLE seats (operator_id text, seat int, amount bigint DEFAULT 5, player_id text)`,
    );
    await prepared(seats.insertFor('acme', 'seats', [full]));

    expect(await rowsOf(sql`seats`)).toEqual([
      { operatorId: 'acme', seat: 0, amount: 5, playerId: 'p-17' },
    ]);
  });
});
