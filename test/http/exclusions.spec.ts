import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';

describeOnPostgres('exclusions', () => {
  const casino = useCasino({}, installClock);
  const reason = 'A test';
  const inDays = async (days) =>
    new Date(
      Date.parse((await casino.sql('SELECT now()'))[0].now) + days * 86_400_000,
    ).toISOString();

  async function newPlayer() {
    const { operator } = casino;
    const table = await operator.createTable();
    const first = await casino.seatFor(table, '5 T 6 T T');
    const { playerId } = first;
    const path = `/players/${playerId}`;
    return {
      first,
      path,
      exclude: (kind, until) => operator.post(`${path}/exclusions`, { kind, until, reason }),
      lift: ({ id }) => operator.post(`${path}/exclusions/${id}/lift`, { reason: 'Lifted' }),
      /** In a new session, since the clock may have run past the last. */
      betting: async () => (await operator.seat(table, { playerId, balance: 0 })).session.betting,
    };
  }

  it('stop every stake, whatever a shorter one says, and let a hand be finished', async () => {
    const { first, path, exclude } = await newPlayer();
    const round = ok(await first.bet());
    ok(await exclude('operator'));
    ok(await exclude('operator', await inDays(1)));
    expect(await casino.operator.read(path)).toMatchObject({ excluded: true, excludedUntil: null });
    const refused = await first.act(round, 'double');
    expect([verdict(refused), refused.body.retryAt]).toEqual(['403 player_blocked', undefined]);
    expect(ok(await first.act(round, 'stand')).status).toBe('settled');
    expect(verdict(await first.bet())).toBe('403 player_blocked');
  });

  it.each([
    ['America/Los_Angeles', '2127-07-01', '2127-07-01T07:00:00.000Z'],
    ['Pacific/Auckland', ' 2127-07-01 ', '2127-06-30T12:00:00.000Z'],
    ['UTC', '2127-07-01', '2127-07-01T00:00:00.000Z'],
    ['America/Los_Angeles', '2127-07-01T00:00Z', '2127-07-01T00:00:00.000Z'],
  ])('of a player in %s until %j end at %s', async (timeZone, until, end) => {
    const { path, exclude } = await newPlayer();
    ok(await casino.operator.patch(path, { timeZone, reason }));
    expect(ok(await exclude('time_out', until)).until).toBe(end);
  });

  it.each([
    ['.NET', '9999-12-31T23:59:59.9999999+00:00'],
    ['.NET in Los Angeles', '9999-12-31T23:59:59.9999999-08:00'],
    ['.NET with no zone', '9999-12-31T23:59:59.9999999'],
    ['Python', '9999-12-31 23:59:59.999999'],
    ['PostgreSQL’s last day', '294276-12-31 23:59:59+00'],
    ['Java’s last millisecond', '292278994-08-17T07:12:55.807+0000'],
    ['MySQL', '9999-12-31 23:59:59'],
    ['JavaScript', '+275760-09-13T00:00:00.000Z'],
    ['Java', '+1000000000-12-31T23:59:59.999999999Z'],
    ['Java’s dates', '+999999999-12-31'],
    ['PostgreSQL', 'infinity'],
  ])('take “for ever” as %s writes it', async (_, until) => {
    const { first, exclude, lift, betting } = await newPlayer();
    const made = await exclude('self_exclusion', until);
    expect([made.status, made.body.until]).toEqual([201, '9999-12-31T23:59:59.999Z']);
    expect(verdict(await first.bet())).toBe('403 player_blocked');
    expect((await betting()).until).toBe(made.body.until);
    expect(verdict(await lift(made.body))).toBe('409 exclusion_binding');
  });

  it('stand side by side, and only the operator’s own is lifted at once', async () => {
    const { first, path, exclude, lift, betting } = await newPlayer();
    const [day, week] = [await inDays(1), await inDays(7)];
    const own = async () => (await first.read('/sessions/current')).ownExclusion;
    const hold = ok(await exclude('operator'));
    expect(await own()).toBeUndefined();
    const dated = [ok(await exclude('time_out', day)), ok(await exclude('self_exclusion', week))];
    expect(ok(await exclude('operator')).id).toBe(hold.id);
    expect(await betting()).toMatchObject({ reason: 'player_blocked', until: null });
    expect(await own()).toEqual({ kind: 'self_exclusion', until: week });

    expect(ok(await lift(hold))).toMatchObject({ inForce: false, liftableFrom: null });
    for (const exclusion of dated)
      expect(verdict(await lift(exclusion))).toBe('409 exclusion_binding');
    expect(await betting()).toMatchObject({ reason: 'player_blocked', until: week });
    await casino.prepared.step('2 days');
    expect((await casino.operator.all(`${path}/exclusions`)).map(({ inForce }) => inForce)).toEqual(
      [true, false, false],
    );
    expect((await betting()).allowed).toBe(false);
    await casino.prepared.step('6 days');
    expect((await betting()).allowed).toBe(true);
    expect(
      (await casino.operator.all('/audit/changes', { subjectId: path.slice(9) })).map(
        ({ action }) => action,
      ),
    ).toEqual(['exclusion_lifted', ...Array(3).fill('excluded')]);
  });

  it('begin anew when they are asked for again in the same words', async () => {
    const { exclude, lift, betting } = await newPlayer();
    const first = ok(await exclude('self_exclusion'));
    await casino.prepared.step('7 months');
    const second = ok(await exclude('self_exclusion'));
    ok(await lift(first));
    expect(verdict(await lift(second))).toBe('409 exclusion_binding');
    expect(await betting()).toMatchObject({ allowed: false, until: null });
  });

  it.each([
    ['time_out', { until: '2999-01-01' }],
    ['operator', {}],
  ])('are stored once, however late a %s is asked for again', async (kind, fields) => {
    const exclude = async () =>
      ok(await casino.operator.exclude(`late-${kind}`, { kind, ...fields }));
    const { id } = await exclude();
    await casino.prepared.step('1 hour');
    expect((await exclude()).id).toBe(id);
  });

  it('with no end last six months, and then a day more', async () => {
    const { exclude, lift, betting } = await newPlayer();
    const exclusion = ok(await exclude('self_exclusion'));
    await casino.prepared.step('180 days');
    expect((await lift(exclusion)).body).toMatchObject({
      code: 'exclusion_binding',
      retryAt: exclusion.liftableFrom,
    });
    await expect(
      casino.sql('UPDATE exclusions SET until = now() WHERE id = $1', [exclusion.id]),
    ).rejects.toThrow(/never cut short/);

    await casino.prepared.step('5 days');
    expect((await betting()).allowed).toBe(false);
    const { until, liftedAt } = ok(await lift(exclusion));
    expect(Date.parse(until) - Date.parse(liftedAt)).toBe(86_400_000);
    await casino.prepared.step('23 hours');
    expect(ok(await lift(exclusion)).until).toBe(until);
    expect(await betting()).toMatchObject({ allowed: false, until });
    await casino.prepared.step('1 hour');
    expect((await betting()).allowed).toBe(true);
  });

  it('refuse what could not hold, and another player’s id', async () => {
    const [one, other] = [await newPlayer(), await newPlayer()];
    for (const asked of [
      ['time_out'],
      ['operator', '2020-01-01'],
      ['operator', '2127-07-01 12:00'],
      ['operator', '20277-07-01'],
      ['holiday'],
    ])
      expect(verdict(await one.exclude(...asked))).toBe('400 invalid_request');
    expect(verdict(await other.lift(ok(await one.exclude('operator'))))).toBe('404 not_found');
  });
});
