import { UnreadableValue } from '../../src/infra/common/unreadable-value';
import { isDuplicate, isUnusableStatement } from '../../src/infra/db/errors';
import { sql } from '../../src/infra/db/sql';
import { describeOnPostgres } from '../support/database';
import { useConnection } from './connection';

describeOnPostgres('a pipeline', () => {
  const connection = useConnection();
  const { prepared, unprepared } = connection;
  const add = (id) => sql`INSERT INTO items VALUES (${id})`;
  const ids = sql`SELECT id FROM items ORDER BY id`;
  const failureOf = (results) =>
    results.then(
      () => undefined,
      (error) => error,
    );

  /** How often each kind of message goes out during `work`. */
  async function sentDuring(work) {
    const spies = ['parse', 'execute', 'sync'].map((kind) => [
      kind,
      jest.spyOn(connection.client.connection, kind),
    ]);
    await work();
    return Object.fromEntries(spies.map(([kind, spy]) => [kind, spy.mock.calls.length]));
  }

  beforeAll(() => connection.client.query('CREATE TABLE items (id int PRIMARY KEY)'));
  beforeEach(() => connection.client.query('TRUNCATE items'));
  afterEach(() => jest.restoreAllMocks());

  it("gives each statement's rows, and each sees those before it", async () => {
    expect(await prepared(ids, add(2), add(1), ids)).toEqual([[], [], [], [{ id: 1 }, { id: 2 }]]);
  });

  it('takes one round trip, however many statements it has', async () => {
    expect(await sentDuring(() => prepared(add(1), add(2), ids))).toMatchObject({
      execute: 3,
      sync: 1,
    });
  });

  it('keeps nothing and runs no more once a statement fails', async () => {
    await connection.client.query('CREATE SEQUENCE runs');
    const next = sql`SELECT nextval('runs') AS run`;

    expect(isDuplicate(await failureOf(prepared(add(1), add(1), next)))).toBe(true);
    expect(await prepared(ids, next)).toEqual([[], [{ run: 1 }]]);
  });

  it('fails if the commit does, though every statement passed', async () => {
    await connection.client.query(
      'CREATE TABLE late (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)',
    );

    expect(isDuplicate(await failureOf(prepared(sql`INSERT INTO late VALUES (1), (1)`)))).toBe(
      true,
    );
  });

  it('parses a prepared statement once, and still reads its rows', async () => {
    const plusOne = (number) => sql`SELECT ${number}::int + 1 AS next_number`;
    const sent = await sentDuring(async () => {
      expect(await prepared(plusOne(1))).toEqual([[{ nextNumber: 2 }]]);
      expect(await prepared(plusOne(5))).toEqual([[{ nextNumber: 6 }]]);
    });

    expect(sent.parse).toBe(1);
  });

  it('plans it anew ever more seldom, as its tables grow', async () => {
    const sent = await sentDuring(async () => {
      for (let run = 1; run <= 200; run++)
        expect(await prepared(sql`SELECT ${run}::int AS run`)).toEqual([[{ run }]]);
    });

    expect(sent.parse).toBe(4);
  });

  it('leaves nothing on the connection unless asked to', async () => {
    const count = sql`SELECT count(*) FROM pg_prepared_statements`;
    const [before] = await unprepared(count);

    expect(await unprepared(sql`SELECT 1 AS a`, sql`SELECT 'x' AS b`, count)).toEqual([
      [{ a: 1 }],
      [{ b: 'x' }],
      before,
    ]);
  });

  it('can use a statement that failed on its first run', async () => {
    const share = (divisor) => sql`SELECT 6 / ${divisor}::int AS share`;

    await expect(prepared(share(0))).rejects.toMatchObject({ code: '22012' });
    expect(await prepared(share(2))).toEqual([[{ share: 3 }]]);
  });

  it('can use a statement that failed while it was planned anew', async () => {
    await connection.client.query('CREATE TABLE moved (id int)');
    const read = sql`SELECT id FROM moved`;
    for (let run = 1; run < 32; run++) await prepared(read);
    await connection.client.query('ALTER TABLE moved RENAME TO away');
    await expect(prepared(read)).rejects.toMatchObject({ code: '42P01' });
    await connection.client.query('ALTER TABLE away RENAME TO moved');

    expect(await prepared(read)).toEqual([[]]);
  });

  it('fails in a known way when a pooler has lost its statement', async () => {
    const lost = sql`SELECT 'lost' AS word`;
    await prepared(lost);
    const [[{ name }]] = await unprepared(
      sql`SELECT name FROM pg_prepared_statements WHERE statement LIKE '%lost%'`,
    );
    await connection.client.query(`DEALLOCATE "${name}"`);

    expect(isUnusableStatement(await failureOf(prepared(lost)))).toBe(true);
    expect(await unprepared(lost)).toEqual([[{ word: 'lost' }]]);
  });

  it('sends values apart from the text, and reads them back as they are served', async () => {
    const row = {
      words: `'; --"\\ 田中`,
      nothing: null,
      flag: false,
      big: 2 ** 53 - 1,
      list: ['a,b', null],
      object: { a: [1] },
      at: '2027-01-15T20:30:00.123Z',
      bytes: '00ff',
    };

    expect(
      await prepared(sql`
        SELECT ${row.words}::text AS words, ${row.nothing}::text AS nothing, ${row.flag}::boolean AS flag,
               ${row.big}::bigint AS big, ${row.list}::text[] AS list, ${row.object}::json AS object,
               ${row.at}::timestamptz AS at, decode(${row.bytes}, 'hex') AS bytes`),
    ).toEqual([[row]]);
  });

  it('refuses an undefined value before it sends anything', async () => {
    expect(() => prepared(add(1), add(undefined))).toThrow('an undefined value');
    expect(await prepared(ids)).toEqual([[]]);
  });

  it('names a number that it cannot hold exactly, and leaves the connection usable', async () => {
    const error = await failureOf(prepared(sql`SELECT 9007199254740993 AS too_big`));

    expect(error).toBeInstanceOf(UnreadableValue);
    expect(error.message).toContain('tooBig holds 9007199254740993');
    expect(await prepared(ids)).toEqual([[]]);
  });
});
