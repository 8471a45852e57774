import { describeWithPostgresTools } from '../support/database';
import { fillIn, openLongHistory, SEARCHES } from '../support/long-history';
import { query } from '../support/postgres';

/** The rounds take about 600 pages, and the players about 70. There are 125 rollups, which is more than a search reads at once. */
const SIZE = { rounds: 6000, players: 6000, entriesPerRollup: 96 };

/** Each row of an answer may take a few look-ups, and each round of an export has a proof. */
function pagesFor(rows, path) {
  const toBegin = /^\/audit\/(rounds|entries|export|reports|players|totals)/.test(path) ? 70 : 25;
  return toBegin + rows * (path.startsWith('/audit/export') ? 40 : 4);
}

describeWithPostgresTools('the searches of a long history', () => {
  let casino;

  beforeAll(async () => {
    casino = await openLongHistory(SIZE);
  }, 120_000);

  afterAll(() => casino?.close());

  const sql = (text) => query(casino.env.DATABASE_URL, text);

  /** The restore guard also reads a few pages now and then, so this takes the least of two turns. */
  async function measure(path) {
    const read = () => casino.measure(() => casino.operator.read(fillIn(path, casino)));
    const [first, second] = [await read(), await read()];
    return { answer: first.result, pages: Math.min(first.pages, second.pages) };
  }

  it.each(SEARCHES)('reads for %s about what it answers with', async (path) => {
    const { answer, pages } = await measure(path);
    const rows = typeof answer === 'string' ? answer.split('\n') : (answer.items ?? []);
    // A session's search also reads the player's rounds until the session would have expired.
    const more = path.includes('sessionId') ? 100 : 0;

    expect(pages).toBeLessThan(pagesFor(rows.length + more, path));
  });

  it.each(['/audit/entries.csv?playerId=regular', '/audit/players/regular/export'])(
    'reads each row of %s once',
    async (path) => {
      const { answer, pages } = await measure(path);
      const { length: rows } = answer.split('\n');

      expect(rows).toBeGreaterThan(SIZE.rounds);
      expect(pages).toBeLessThan(2 * rows);
    },
  );

  it('exports a player without reading the changes about other players', async () => {
    const path = '/audit/players/player-5000/export';
    const before = await measure(path);
    await sql(`
      SET session_replication_role = replica;
      INSERT INTO changes (id, operator_id, at, subject, subject_id, action, after)
      SELECT gen_random_uuid(), 'acme', '2020-01-01Z', 'round', n, 'link_created', jsonb_build_object('playerId', 'other-' || n)
      FROM generate_series(1, 6000) n;
      ANALYZE changes`);

    expect((await measure(path)).pages).toBeLessThan(before.pages + 30);
  });

  it('counts a search up to its bound, and says when there is more', async () => {
    const totalsOf = (name, filter) => casino.operator.read(`/audit/totals/${name}`, filter);
    const [{ rounds, staked }] = await sql(
      `SELECT count(*)::int AS rounds, sum(staked)::int AS staked FROM rounds WHERE currency = 'EUR'`,
    );

    expect(await totalsOf('rounds', { currency: 'EUR' })).toMatchObject({
      count: rounds,
      shortened: false,
      totals: [{ count: rounds, staked }],
    });
    const entries = await totalsOf('entries');
    expect(entries).toMatchObject({ count: 10_000, shortened: true });
    expect(entries.totals.reduce((all, { count }) => all + count, 0)).toBe(10_000);
  });

  it('ranks the players from rollups as it does from rows', async () => {
    const rank = (filter) => casino.operator.read('/audit/reports/top-players', filter);
    const [kept, full] = [await rank(), await rank({ full: true })];

    expect([kept.sweep.stretches > 100, full.sweep.stretches]).toEqual([true, 0]);
    expect(kept.real).toEqual(full.real);
  });

  it('reports by player from rollups', async () => {
    const [kept, full] = [
      await measure('/audit/reports/players'),
      await measure('/audit/reports/players?full=true'),
    ];

    expect(kept.answer.real).toHaveLength(102);
    expect(kept.answer.real).toEqual(full.answer.real);
    expect(kept.answer.sweep.stretches).toBeGreaterThan(100);
    expect(full.pages - kept.pages).toBeGreaterThan(300);
  });

  it.each([
    ['/audit/rounds', { gameId: 'single-deck' }, `rounds WHERE game_id = 'single-deck'`],
    ['/audit/rounds', { currency: 'NOK', limit: 1 }, `rounds WHERE currency = 'NOK'`],
    ['/audit/rounds', { minStaked: 101, limit: 1 }, `rounds WHERE staked > 100`],
    ['/audit/rounds', { maxStaked: 100, currency: 'NOK' }, `rounds WHERE false`],
    ['/audit/rounds', { maxStaked: 7000 }, `rounds`],
    [
      '/audit/rounds',
      { maxStaked: 100, from: '2020-01-01T01:00:05Z', to: '2020-01-01T16:00:05Z' },
      `rounds WHERE ended_at BETWEEN '2020-01-01T01:00:05Z' AND '2020-01-01T16:00:05Z'`,
    ],
    [
      '/audit/entries',
      { currency: 'NOK', limit: 2 },
      `ledger JOIN wallets ON key = wallet_key WHERE currency = 'NOK'`,
    ],
    [
      '/audit/entries',
      { playerId: 'regular' },
      `ledger JOIN wallets ON key = wallet_key WHERE player_id = 'regular'`,
    ],
  ])('pages through %s %j, and misses no row', async (path, filter, rows) => {
    const time = path === '/audit/rounds' ? 'ended_at' : 'at';
    const expected = await sql(`SELECT id FROM ${rows} ORDER BY ${time} DESC, id DESC`);
    const found = await casino.operator.all(path, filter);

    expect(found.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
  });

  it.each([
    [
      'its contents emptied',
      `contents = '{"currencies": [], "amounts": {}}' WHERE starts_at = $first`,
    ],
    ['contents that are no JSON', `contents = 'no JSON' WHERE starts_at = $first`],
    ['an earlier start', `starts_at = '1999-01-01' WHERE starts_at = $second`],
  ])('misses no row because of a rollup with %s', async (_, edit) => {
    const start = (n) => `(SELECT starts_at FROM saved ORDER BY 1 OFFSET ${n} LIMIT 1)`;
    await sql(`
      SET session_replication_role = replica;
      CREATE TABLE IF NOT EXISTS saved AS TABLE stretches; DELETE FROM stretches; INSERT INTO stretches TABLE saved;
      UPDATE stretches SET ${edit.replace('$first', start(0)).replace('$second', start(1))}`);
    const oldest = async (path, filter) => (await casino.operator.all(path, filter)).at(-1);

    expect(await oldest('/audit/rounds', { minStaked: 5000 })).toMatchObject({
      endedAt: '2020-01-01T00:00:00.000Z',
    });
    expect(await oldest('/audit/entries', { currency: 'NOK' })).toMatchObject({
      at: '2020-01-01T00:00:00.000Z',
    });
  });

  it('finds a round that ended long after its session', async () => {
    const [{ id }] = await sql(`
      SET session_replication_role = replica;
      UPDATE sessions SET started_at = '2019-01-01Z', expires_at = '2019-01-02Z', ended_at = '2019-01-02Z'
      WHERE id = (SELECT (players -> 0 ->> 1)::uuid FROM rounds ORDER BY ended_at LIMIT 1);
      UPDATE rounds SET started_at = '2019-01-01T12:00Z' WHERE ended_at = '2020-01-01Z' RETURNING players -> 0 ->> 1 AS id`);

    expect(await casino.operator.all('/audit/rounds', { sessionId: id })).toMatchObject([
      { tableId: 'rare', endedAt: '2020-01-01T00:00:00.000Z' },
    ]);
  });

  it('has ended each expired session as of its expiry, and no live session', async () => {
    expect(
      await sql(`SELECT expires_at > now() AS is_live, count(*) FILTER (WHERE ended_at IS NULL)::int AS open,
                        count(*) FILTER (WHERE ended_at <> expires_at)::int AS misdated FROM sessions GROUP BY 1 ORDER BY 1`),
    ).toEqual([
      { is_live: false, open: 0, misdated: 0 },
      { is_live: true, open: 2, misdated: 0 },
    ]);
  });
});
