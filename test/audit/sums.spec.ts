import { RollupsService } from '../../src/reports/rollups/rollups.service';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { CommandQueue } from '../../src/rounds/play/command-queue';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { openHouse } from '../wallet/outside';

describeOnPostgres('as history grows', () => {
  const casino = useCasino({}, installClock);
  let sweep;

  beforeAll(() => {
    sweep = Object.assign(casino.app.get(RollupsService), {
      entriesPerRollup: 6,
      operatorsPerSearch: 2,
      freshSeconds: 0,
    });
  });

  afterEach(() => jest.restoreAllMocks());

  const forgetOutages = () =>
    query(casino.env.DATABASE_URL, `UPDATE heartbeat SET resumed_at = 'epoch'`);

  /** A step of the clock counts as an outage, and this puts that in the past too. */
  async function later(interval) {
    await casino.prepared.step(interval);
    const isNoticed = `SELECT FROM heartbeat WHERE abs(extract(epoch FROM now() - beat_at)) < 1`;
    await eventually(async () => (await casino.sql(isNoticed)).length > 0);
    await forgetOutages();
  }

  const ownRows = ({ name }, table) =>
    casino.sql(`SELECT * FROM ${table} WHERE operator_id = $1 ORDER BY 2`, [name]);

  /** Until too little is left for a stretch, so that no summing races what a test does next. */
  async function summed(operator, step = () => sweep.sumNext(operator.name)) {
    const enough = `SELECT FROM ledger WHERE operator_id = $1
      AND at > (SELECT coalesce(max(ends_at), 'epoch') FROM stretches WHERE operator_id = $1) OFFSET 5`;
    await eventually(async () => {
      // A busy machine's stall counts as one.
      await forgetOutages();
      await step();
      return (await casino.sql(enough, [operator.name])).length === 0;
    });
    expect((await ownRows(operator, 'stretches')).length).toBeGreaterThanOrEqual(9);
  }

  const dropSums = ({ name }) => casino.sql('DELETE FROM stretches WHERE operator_id = $1', [name]);

  /** Thirty rounds over three days, with side bets, two currencies and a void, and all that can be summed. */
  async function openHistory() {
    const operator = await casino.newOperator();
    const sideBets = USUAL_SIDE_BETS;
    ok(await operator.post('/games', { id: 'sides', sideBets, allowPlayerAdvantage: true }));
    const table = await operator.createTable({ gameId: 'sides' });
    const long = { idleSeconds: 86_400, balance: 10 ** 6 };
    const ada = await casino.seatFor(table, '2 9 3', long, operator);
    const bo = await operator.seat(await operator.createTable({ currency: 'NOK' }), long);
    ok(await operator.post(`/rounds/${ok(await ada.bet()).id}/void`, { reason: 'A fault' }));
    const rounds = [];
    for (let visit = 0; visit < 3; visit++) {
      for (let count = 0; count < 5; count++) {
        const bets = [{ amount: 100, sideBets: [{ kind: 'pair', amount: 100 + count }] }];
        rounds.push(await ada.play({ bets }), await bo.play());
      }
      await later('20 hours');
    }
    await operator.sealed();
    await summed(operator);
    const report = async (name, query = {}) => {
      const body = await operator.read(`/audit/reports/${name}`, query);
      return { ...body, generatedAt: undefined };
    };
    return { operator, ada, rounds, report };
  }

  const swept = ({ name }, isDone) =>
    eventually(async () => {
      await sweep.checkNext(name);
      return isDone();
    });

  const figuresOf = (report) => ({ ...report, sweep: undefined, balanced: undefined });

  it('keeps bonus stakes in its sums', async () => {
    const { operator, table } = await openHouse(casino, { bonus: 10_000 });
    const player = await operator.seat(table, { balance: 0 });
    for (let count = 0; count < 10; count++) await player.play();
    await later('1 minute');
    await eventually(async () => {
      await forgetOutages();
      await sweep.sumNext(operator.name);
      return (await ownRows(operator, 'stretches')).length >= 3;
    });
    const read = (name) => operator.read(`/audit/reports/${name}`);
    const [revenue, players] = [await read('revenue'), await read('players')];
    for (const report of [revenue, players]) expect(report.sweep.stretches).toBeGreaterThan(0);
    expect([...revenue.real.totals, ...players.real]).toMatchObject(
      Array(2).fill({ stakes: 1000, bonusStaked: 1000 }),
    );
  });

  it('reports from kept sums just what every row gives, for any period and zone', async () => {
    const { operator, rounds, report } = await openHistory();
    const [from, to] = [rounds[3].endedAt, rounds[26].endedAt];
    for (const name of ['revenue', 'reconciliation', 'players']) {
      for (const query of [{}, { from }, { from, to, timeZone: 'Asia/Kathmandu' }]) {
        const [kept, full] = [
          await report(name, query),
          await report(name, { ...query, full: true }),
        ];
        expect(kept.sweep).toMatchObject({ sumsUnlikeRows: 0, checkedSince: expect.any(String) });
        expect(kept.sweep.stretches).toBeGreaterThan(2);
        expect(full.sweep).toMatchObject({ stretches: 0, checkedSince: null });
        expect({ ...kept, sweep: null }).toEqual({ ...full, sweep: null });
      }
    }
    const [{ starts_at: start }, , , { ends_at: end }] = (
      await ownRows(operator, 'stretches')
    ).slice(1);
    const whole = await report('reconciliation', {
      from: start.toISOString(),
      to: end.toISOString(),
    });
    expect(whole).toMatchObject({ balanced: true, sweep: { stretches: 4 } });
  });

  it.each([
    ['a kept sum of rounds', () => `UPDATE round_sums SET paid = paid + 1 WHERE $own`],
    ['a kept sum of entries', () => `UPDATE ledger_sums SET house = house + 1 WHERE $own`],
    ['a kept sum of a player', () => `UPDATE player_sums SET paid = paid + 1 WHERE $own`],
    ['kept sums away', () => `DELETE FROM round_sums WHERE $own AND currency = 'NOK'`],
    [
      'kept sums, with their check dated ahead',
      () =>
        `UPDATE round_sums SET rounds = 9 WHERE $own; UPDATE stretches SET checked_at = '3000-01-01' WHERE $own`,
    ],
    ['a round', (id) => `UPDATE rounds SET paid = paid + 1 WHERE id = '${id}'`],
    [
      'a wager',
      (id) => `UPDATE rounds SET wagers = jsonb_set(wagers, '{0,2}', '"pair"') WHERE id = '${id}'`,
    ],
    [
      'the player of a wager',
      (id) => `UPDATE rounds SET wagers = jsonb_set(wagers, '{0,0}', '"eve"') WHERE id = '${id}'`,
    ],
    ['a round away', (id) => `DELETE FROM rounds WHERE id = '${id}'`],
    ['an entry away', (id) => `DELETE FROM ledger WHERE round_id = '${id}' AND kind = 'bet'`],
    ['a leaf away', (id) => `DELETE FROM log_leaves WHERE round_id = '${id}'`],
  ])('shows an edit of %s once the sweep has come to it', async (_, edit) => {
    const { operator, rounds, report } = await openHistory();
    const { checkedSince: before } = (await report('reconciliation')).sweep;
    await casino.tamper(edit(rounds[12].id).replaceAll('$own', `operator_id = '${operator.name}'`));
    const [{ now }] = await casino.sql('SELECT now()');
    const isPast = async () =>
      (await ownRows(operator, 'stretches')).every(
        ({ checked_at: at }) => at > now && at.getFullYear() < 3000,
      );
    await swept(operator, isPast);

    const kept = await report('reconciliation');
    expect(kept.balanced).toBe(false);
    expect((kept.sweep.checkedSince ?? '~') > before).toBe(true);
    for (const name of ['revenue', 'reconciliation', 'players'])
      expect(figuresOf(await report(name))).toEqual(figuresOf(await report(name, { full: true })));
    expect(casino.logged).toContainEqual(
      expect.objectContaining({ message: 'the sweep found an edit', operatorId: operator.name }),
    );
  });

  describe('before the sweep has come to an edit', () => {
    let history, honest, stretches;
    const TABLES = ['stretches', 'round_sums', 'ledger_sums', 'player_sums'];
    const pauseSweep = () => {
      for (const step of ['sumNext', 'checkNext']) jest.spyOn(sweep, step).mockResolvedValue(false);
    };
    const figures = async () => ({
      revenue: figuresOf(await history.report('revenue')),
      books: figuresOf(await history.report('reconciliation')),
      players: figuresOf(await history.report('players')),
      files: [
        await history.operator.read('/audit/reports/revenue.csv'),
        await history.operator.read('/audit/reports/reconciliation.csv'),
      ],
    });
    const forOwn = (text) =>
      text
        .replaceAll('$one', `$own AND starts_at = '${stretches[4].starts_at.toISOString()}'`)
        .replaceAll('$next', `'${stretches[5].starts_at.toISOString()}'`)
        .replaceAll('$own', `operator_id = '${history.operator.name}'`);
    const saved = {};
    const removeOwn = () =>
      casino.tamper(forOwn(TABLES.map((table) => `DELETE FROM ${table} WHERE $own;`).join('')));
    const putBack = async (change = (row) => row) => {
      for (const table of TABLES) {
        await casino.sql(
          `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1) ON CONFLICT DO NOTHING`,
          [JSON.stringify(saved[table].flatMap(change))],
        );
      }
    };

    beforeAll(async () => {
      history = await openHistory();
      [honest, stretches] = [await figures(), await ownRows(history.operator, 'stretches')];
      for (const table of TABLES) {
        const rows = await casino.sql(forOwn(`SELECT to_json(t) FROM ${table} t WHERE $own`));
        saved[table] = rows.map((row) => row.to_json);
      }
    });

    beforeEach(async () => {
      pauseSweep();
      // A step that began before the pause holds this lock until it ends.
      await casino.sql(`SELECT pg_advisory_xact_lock(21000003, hashtext($1))`, [
        history.operator.name,
      ]);
      await removeOwn();
      await putBack();
    });

    it.each([
      ['an edited sum of rounds', `UPDATE round_sums SET paid = paid + 1 WHERE $one`],
      ['an edited sum of entries', `UPDATE ledger_sums SET house = house + 1 WHERE $one`],
      ['a sum that is no number', `UPDATE round_sums SET paid = 'NaN' WHERE $one`],
      ['deleted sums of rounds', `DELETE FROM round_sums WHERE $one`],
      ['deleted sums of entries', `DELETE FROM ledger_sums WHERE $one`],
      [
        'an added sum',
        `INSERT INTO ledger_sums SELECT operator_id, starts_at, 'EUR', 'withdrawal', false, -5, 0 FROM stretches WHERE $one`,
      ],
      [
        'sums moved to another table',
        `UPDATE round_sums SET table_id = table_id || 'x' WHERE $one`,
      ],
      [
        'sums moved to another stretch',
        `DELETE FROM round_sums WHERE $own AND starts_at = $next; UPDATE round_sums SET starts_at = $next WHERE $one`,
      ],
      [
        'a stretch moved with its sums',
        TABLES.map(
          (table) => `UPDATE ${table} SET starts_at = starts_at + interval '1 ms' WHERE $one`,
        ).join(';'),
      ],
      ['a longer stretch', `UPDATE stretches SET ends_at = ends_at + interval '1 hour' WHERE $one`],
      ['edited contents', `UPDATE stretches SET contents = '{}' WHERE $one`],
      ['an edited hash', `UPDATE stretches SET players_hash = '' WHERE $one`],
      ['a later check', `UPDATE stretches SET checked_at = now() WHERE $one`],
      ['an edited finding', `UPDATE stretches SET finding = 'rounds_amiss' WHERE $one`],
    ])('keeps %s out of every report, and says so', async (_, edit) => {
      await casino.tamper(forOwn(edit));

      expect(await figures()).toEqual(honest);
      const { balanced, sweep: kept } = await history.report('reconciliation');
      expect([balanced, kept.stretches + kept.sumsUnlikeRows]).toEqual([false, stretches.length]);
      await eventually(
        async () => (await history.operator.read('/audit/status')).alarms.length > 0,
      );
    });

    it('keeps an edited sum of a player out of the report by player, and says so', async () => {
      await casino.tamper(forOwn(`UPDATE player_sums SET player_id = player_id || 'x' WHERE $one`));

      expect(await figures()).toEqual(honest);
      expect((await history.report('players')).sweep.sumsUnlikeRows).toBe(1);
    });

    it('does not take another operator’s stretches', async () => {
      const other = await casino.newOperator();
      await removeOwn();
      await putBack((row) => ({ ...row, operator_id: other.name }));

      expect(await other.read('/audit/reports/reconciliation')).toMatchObject({
        balanced: false,
        real: [],
      });
    });

    it('counts nothing twice when authentic stretches overlap', async () => {
      await dropSums(history.operator);
      sweep.sumNext.mockRestore();
      sweep.entriesPerRollup = 4;
      await summed(history.operator).finally(() => (sweep.entriesPerRollup = 6));
      pauseSweep();
      const starts = (await ownRows(history.operator, 'stretches')).map((row) => +row.starts_at);
      await putBack((row) => (starts.includes(Date.parse(row.starts_at)) ? [] : row));

      expect(await figures()).toEqual(honest);
    });

    it('sums afresh a stretch that was removed without its sums', async () => {
      await casino.tamper(forOwn('DELETE FROM stretches WHERE $one'));
      sweep.checkNext.mockRestore();
      await swept(
        history.operator,
        async () => (await history.report('reconciliation')).sweep.stretches === stretches.length,
      );

      expect(await figures()).toEqual(honest);
    });
  });

  it('does not let a finding be cleared, and never signs the stretch again', async () => {
    const { operator, rounds, report } = await openHistory();
    const findings = async () =>
      (await ownRows(operator, 'stretches')).flatMap(({ finding }) => finding ?? []);
    await casino.tamper(`DELETE FROM log_leaves WHERE round_id = '${rounds[12].id}'`);
    await swept(operator, async () => (await findings()).length > 0);
    await casino.sql('UPDATE stretches SET finding = NULL WHERE operator_id = $1', [operator.name]);

    expect(await report('reconciliation')).toMatchObject({ balanced: false, gapsInLog: 1 });
    for (let count = 0; count < 30; count++) await sweep.checkNext(operator.name);
    expect(await findings()).toContain('sums_unlike_rows');
  });

  it('counts a stretch again once it is removed, and reads its rows meanwhile', async () => {
    const { operator, report } = await openHistory();
    const [before, stretches] = [
      await report('reconciliation'),
      await ownRows(operator, 'stretches'),
    ];
    const which = [operator.name, stretches[4].starts_at];
    await casino.sql(
      'UPDATE round_sums SET paid = paid + 1 WHERE operator_id = $1 AND starts_at = $2',
      which,
    );
    const alarms = async () => (await operator.read('/audit/status')).alarms;
    await swept(operator, async () => (await alarms()).length > 0);
    expect((await report('revenue')).sweep.sumsUnlikeRows).toBe(1);
    expect(await alarms()).toMatchObject([{ kind: 'sums_unlike_rows' }]);
    expect((await operator.read('/health/ready')).checks).toContainEqual(
      expect.objectContaining({ name: 'sums', ok: false }),
    );

    await casino.sql('DELETE FROM stretches WHERE operator_id = $1 AND starts_at = $2', which);
    expect(await alarms()).toEqual([]);
    expect({ ...(await report('reconciliation')), sweep: null }).toEqual({
      ...before,
      sweep: null,
    });
    await swept(
      operator,
      async () => (await ownRows(operator, 'stretches')).length >= stretches.length,
    );
    expect(await report('reconciliation')).toMatchObject({ balanced: true, real: before.real });
  });

  it('tells of an edit that was made before its stretch was summed', async () => {
    const { operator, rounds, report } = await openHistory();
    await casino.tamper(`UPDATE rounds SET paid = paid + 1 WHERE id = '${rounds[12].id}'`);
    await dropSums(operator);
    await summed(operator);

    expect((await report('reconciliation')).balanced).toBe(false);
    expect(casino.logged).toContainEqual(
      expect.objectContaining({ finding: 'rounds_amiss', operatorId: operator.name }),
    );
  });

  it('sums by itself for each operator that has enough, and spends no step on the others', async () => {
    const { operator } = await openHistory();
    const [idle, quiet] = [await casino.newOperator(), await casino.newOperator()];
    await (await quiet.seat(await quiet.createTable())).play();
    await later('1 hour');
    const sumNext = jest.spyOn(sweep, 'sumNext');
    await dropSums(operator);
    await summed(operator, () => undefined);
    const visited = sumNext.mock.calls.flat();

    expect(visited).toContain(operator.name);
    expect(visited.filter((name) => [idle.name, quiet.name].includes(name))).toEqual([]);
    expect(await sweep.findDue()).not.toContain(operator.name);
  });

  it('says that the search for work failed, and sums for all but the operator at fault', async () => {
    const [broken, { operator }] = [await casino.newOperator(), await openHistory()];
    const [rows, sumNext] = [sweep.database.rows.bind(sweep.database), sweep.sumNext.bind(sweep)];
    const isSearch = (statement) => /FROM operators.*FROM stretches/s.test(statement.render?.([]));
    const fail = () => Promise.reject(new Error('a fault'));
    jest
      .spyOn(sweep.database, 'rows')
      .mockImplementation((...all) => (all.some(isSearch) ? fail() : rows(...all)));
    jest
      .spyOn(sweep, 'sumNext')
      .mockImplementation((id) => (id === broken.name ? fail() : sumNext(id)));
    await dropSums(operator);
    await summed(operator, () => sweep.sumAll());
    await sweep.sumAll();

    expect(await sweep.findDue()).not.toContain(broken.name);
    expect(casino.logged).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ level: 'warn', message: 'the search for work to sum failed' }),
        expect.objectContaining({ message: 'the sweep failed', operatorId: broken.name }),
      ]),
    );
  });

  it('checks the stalest of all operators’ stretches first, though another operator fails', async () => {
    const [broken, sound] = [(await openHistory()).operator, (await openHistory()).operator];
    const checkNext = sweep.checkNext.bind(sweep);
    jest
      .spyOn(sweep, 'checkNext')
      .mockImplementation((id) =>
        id === broken.name ? Promise.reject(new Error('a fault')) : checkNext(id),
      );
    const date = (operator, year) =>
      casino.sql(`UPDATE stretches SET checked_at = $2 WHERE operator_id = $1`, [
        operator.name,
        `${year}-01-01`,
      ]);
    await date(broken, 1980);
    await date(sound, 1990);
    jest.spyOn(sweep.scheduler, 'paced').mockImplementation((_, work) => work());
    await eventually(async () => {
      await sweep.checkStalest();
      return (await ownRows(sound, 'stretches')).every(
        ({ checked_at: at }) => at.getFullYear() > 2000,
      );
    });

    expect(casino.logged).toContainEqual(
      expect.objectContaining({ message: 'the sweep failed', operatorId: broken.name }),
    );
  });

  it('gives up the sums that the clock steps back into, and raises no alarm', async () => {
    const { operator, ada, report } = await openHistory();
    await later('-50 hours');
    await eventually(async () => (await ownRows(operator, 'stretches')).length <= 4);
    const newcomer = await operator.seat(ada.session.table);
    for (let count = 0; count < 4; count++) await newcomer.play();
    await later('50 hours');
    for (let count = 0; count < 15; count++) {
      await sweep.sumNext(operator.name);
      await sweep.checkNext(operator.name);
    }
    const [kept, full] = [
      await report('reconciliation'),
      await report('reconciliation', { full: true }),
    ];
    expect(kept).toMatchObject({ balanced: true, real: full.real });
  });

  it('dates a command afresh if it was held up before its commit', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable());
    const commits = casino.app.get(CommandQueue);
    const commit = commits.commit.bind(commits);
    jest.spyOn(commits, 'commit').mockImplementationOnce(async (...given) => {
      await later('2 minutes');
      return commit(...given);
    });
    const { startedAt } = ok(await player.bet());
    expect(Date.parse(startedAt) - Date.parse(player.session.startedAt)).toBeGreaterThan(120_000);
  });
});
