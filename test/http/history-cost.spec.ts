import { Database } from '../../src/infra/db/database';
import { sql } from '../../src/infra/db/sql';
import { HeavyReads } from '../../src/infra/http/heavy-reads';
import { useCasino } from '../support/casino';
import { eventually, verdict } from '../support/client';
import { describeOnPostgres, isOnCitus } from '../support/database';

const ROUNDS = 20_000;
const LONG_AGO = '2000-01-01';

describeOnPostgres('the history of a player with many rounds', () => {
  const casino = useCasino();
  let regular, newcomer;

  /** The regular plays once at `rare` and then only at `usual`. Many others play a little, at `busy`. */
  beforeAll(async () => {
    const { operator } = casino;
    const tables = {};
    for (const id of ['rare', 'usual', 'busy', 'new'])
      tables[id] = await operator.createTable({ id });
    const [first, usual] = [
      await (await operator.seat(tables.rare, { playerId: 'regular' })).play(),
      await (regular = await operator.seat(tables.usual, { playerId: 'regular' })).play(),
    ];
    const busy = await (newcomer = await operator.seat(tables.busy)).play();
    await operator.sealed();

    const copies = (table, id, column, count, changes) => `
      INSERT INTO ${table} SELECT copy.* FROM ${table} original, generate_series(1, ${count}) n,
      jsonb_populate_record(original, jsonb_build_object(
        '${column}', md5('${id}' || n), 'ended_at', '2020-01-01Z'::timestamptz + n * interval '1 second' ${changes})) copy
      WHERE original.${column} = '${id}';`;
    await casino.tamper(`
      ${copies('rounds', usual.id, 'id', ROUNDS, '')}
      ${copies('player_rounds', usual.id, 'round_id', ROUNDS, '')}
      ${copies('rounds', busy.id, 'id', ROUNDS, '')}
      ${copies('player_rounds', busy.id, 'round_id', ROUNDS, ", 'wallet_key', 1000 + n")}
      UPDATE rounds SET ended_at = '2019-01-01Z' WHERE id = '${first.id}';
      UPDATE player_rounds SET ended_at = '2019-01-01Z' WHERE round_id = '${first.id}'`);
  }, 120_000);

  afterEach(() => jest.restoreAllMocks());

  /** Makes the request, and then runs each of its reads of the history again under EXPLAIN. */
  async function pagesRead(query) {
    const database = casino.app.get(Database);
    const batch = jest.spyOn(database, 'batch');
    const page = await regular.read('/rounds', query);
    const reads = batch.mock.calls.flatMap(([statements, options]) =>
      statements
        .filter((statement) => statement.render([]).includes('player_rounds'))
        .map((statement) => [[sql`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${statement}`], options]),
    );
    expect(reads.length).toBeGreaterThan(0);
    let pages = 0;
    for (const read of reads) {
      const [[row]] = await database.batch(...read);
      const [[{ Plan: plan }]] = Object.values(row);
      pages += plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
    }
    return { ...page, pages };
  }

  describe.each(['before', 'after'])('%s Postgres has statistics', (when) => {
    beforeAll(() => when === 'after' && casino.sql('ANALYZE'));

    it.each([
      [{ limit: 1, tableId: 'new' }, 0, undefined],
      [{ limit: 1, tableId: 'busy' }, 0, undefined],
      [{ limit: 1, tableId: 'no-such-table' }, 0, undefined],
      [{ limit: 200, tableId: 'new' }, 0, undefined],
      [{ tableId: 'rare' }, 1, undefined],
      [{ limit: 1, tableId: 'usual' }, 1, undefined],
      [{ limit: 1 }, 1, undefined],
      [{ limit: 200 }, 200, undefined],
      [{ tableId: 'new', from: LONG_AGO }, 0, 0],
      [{ tableId: 'busy', to: '2100-01-01' }, 0, 0],
      [{ tableId: 'rare', from: LONG_AGO }, 1, 1],
      [{ limit: 1, to: LONG_AGO }, 0, 0],
      [{ limit: 1, from: '2020-01-01T01:00:00Z', to: '2020-01-01T01:00:30Z' }, 1, 30],
    ])('reads for %j only what it answers with', async (query, listed, totalled) => {
      const { items, totals, pages } = await pagesRead(query);

      expect(items).toHaveLength(listed);
      expect(totals?.reduce((sum, { rounds }) => sum + rounds, 0)).toBe(totalled);
      // Citus reports only the coordinator's pages.
      if (!isOnCitus) expect(pages).toBeLessThan(50 + 6 * (listed + (totalled ?? 0)));
    });

    it.each([{}, { tableId: 'usual' }])('reads as little for a later page of %j', async (query) => {
      const { nextCursor: cursor } = await regular.read('/rounds', {
        ...query,
        limit: 1,
        to: '2020-01-01T00:10:00Z',
      });
      const { items, pages } = await pagesRead({ ...query, limit: 1, cursor });

      expect(items).toMatchObject([{ endedAt: '2020-01-01T00:09:58.000Z' }]);
      expect(pages).toBeLessThan(60);
    });
  });

  it('fails the replay of a round that is listed under another table', async () => {
    const { id } = await newcomer.play();
    await casino.tamper(`UPDATE player_rounds SET table_id = 'new' WHERE round_id = '${id}'`);

    expect(JSON.stringify(await casino.operator.replay(id))).toContain('does not list it');
  });

  it('lets one player’s long totals take only one place in the operator’s queue', async () => {
    const heavy = casino.app.get(HeavyReads);
    const step = heavy.step.bind(heavy);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const steps = jest
      .spyOn(heavy, 'step')
      .mockImplementation((...given) => released.then(() => step(...given)));
    const verdicts = [];
    const flood = Array.from({ length: 10 }, async () =>
      verdicts.push(verdict(await regular.get('/rounds', { limit: 1, from: LONG_AGO }))),
    );
    const other = newcomer.get('/rounds', { limit: 200 });
    await eventually(() => verdicts.length === 5 && steps.mock.calls.length === 2, 10).finally(
      release,
    );
    await Promise.all(flood);

    expect(verdict(await other)).toBe('200');
    expect(verdicts).toEqual([...Array(5).fill('503 unavailable'), ...Array(5).fill('200')]);
  });
});
