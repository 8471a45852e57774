import { useSite } from '../deploy/support';
import { eventually, ok, verdict } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';
import { openHouse, roundOffering } from './house';

const LONG = { idleSeconds: 7 * 86_400, balance: 10 ** 6 };

describeOnPostgres('by the database’s clock', () => {
  const site = useSite();
  let house, operator, table, clock;

  beforeAll(async () => {
    house = await openHouse(site, { prepare: installClock });
    ({ operator, table, prepared: clock } = house);
  });

  describe.each([
    ['back', ['0 minutes', '-10 minutes']],
    ['forward and back', ['10 minutes', '-10 minutes']],
    ['forward', ['0 minutes', '10 minutes']],
  ])('which steps %s,', (_, [before, during]) => {
    it('honest rounds verify, and their times keep their order', async () => {
      const player = await operator.seat(table, LONG);
      await clock.step(before);
      const open = await roundOffering(player, 'stand');
      await clock.step(during);
      const rounds = [await player.finish(open), await player.play(), await player.play()];
      await operator.sealed();

      const times = rounds.flatMap(({ startedAt, events, endedAt }) => [
        startedAt,
        ...events.map(({ at }) => at),
        endedAt,
      ]);
      expect(times).toEqual(times.toSorted());
      for (const { id } of rounds) expect((await operator.replay(id)).verified).toBe(true);
      expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
      expect((await player.read('/sessions/current')).totals.rounds).toBe(
        (await player.all('/rounds')).length,
      );
    });
  });

  it('a step back holds up no timeout, pace or owed credit', async () => {
    const own = await openHouse(site, { prepare: installClock });
    const wallet = Object.assign(await site.wallet(), { refusesCredits: true });
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], own.env);
    const seat = async (terms) =>
      own.operator.seat(await own.operator.createTable(terms), { balance: 0 });
    const [paced, absent] = [await seat({ minRoundSeconds: 1 }), await seat({ turnSeconds: 2 })];
    const owed = await paced.play();
    const { id } = await roundOffering(absent, 'stand');
    await eventually(async () => (await own.operator.all('/wallet-calls')).length > 0);
    await own.prepared.step('-10 minutes');
    wallet.refusesCredits = false;

    await eventually(async () => (await absent.read(`/rounds/${id}`)).endedAt, 15);
    await eventually(
      () => wallet.taken.some((call) => call.type === 'credit' && call.roundId === owed.id),
      15,
    );
    expect(verdict(await paced.bet())).toBe('201');
  });

  describe('a daily limit', () => {
    const protect = async ({ playerId }, change) =>
      ok(await operator.patch(`/players/${playerId}`, { reason: 'Asked for', ...change }));
    const daily = (kind, amount) => [{ kind, period: 'day', currency: 'EUR', amount }];
    const use = async ({ playerId }) => (await operator.read(`/players/${playerId}`)).limits[0];

    async function limitedAt(time, timeZone, limits = daily('stake', 1000)) {
      await clock.set(time);
      const player = await operator.seat(table, LONG);
      await protect(player, { limits, timeZone });
      return player;
    }

    it('holds when the clock steps back over midnight and passes it again', async () => {
      const player = await limitedAt('2027-05-02T00:00:20Z', 'UTC', daily('stake', 100));
      await player.play(100);
      await clock.set('2027-05-01T23:59:30Z');
      expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
      await clock.set('2027-05-02T00:01Z');
      expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
    });

    it('begins anew at midnight in the player’s time zone, and counts play from before it was set', async () => {
      await clock.set('2027-06-01T18:29:50Z');
      const player = await operator.seat(table, LONG);
      await player.play(100);
      await protect(player, { limits: daily('stake', 100), timeZone: 'Asia/Kolkata' });

      expect(await use(player)).toMatchObject({ used: 100, resetsAt: '2027-06-01T18:30:00.000Z' });
      expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
      await clock.set('2027-06-01T18:30Z');
      await player.play(100);
      expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
    });

    it('and a report begin at the first of two midnights', async () => {
      const player = await limitedAt('2027-10-31T00:20Z', 'Atlantic/Azores');
      await player.play(1000);
      expect(verdict(await player.bet(1000))).toBe('422 limit_exceeded');
      expect(await use(player)).toMatchObject({ used: 1000, resetsAt: '2027-11-01T01:00:00.000Z' });
      expect(
        await operator.read('/audit/reports/revenue', {
          from: '2027-10-31',
          to: '2027-11-01',
          timeZone: 'Atlantic/Azores',
        }),
      ).toMatchObject({
        from: '2027-10-31T00:00:00.000Z',
        real: { rows: [{ day: '2027-10-31', stakes: 1000 }] },
      });
    });

    it.each([
      ['Europe/Athens', '2027-12-02T22:00:00.000Z'],
      ['Europe/London', '2027-12-03T00:00:00.000Z'],
    ])(
      'holds until the promised reset after a move to %s, and resets once',
      async (timeZone, next) => {
        const player = await limitedAt('2027-12-01T22:05Z', 'Europe/Rome');
        await player.play(1000);
        await clock.set('2027-12-01T22:10Z');
        await protect(player, { timeZone });

        expect(await use(player)).toMatchObject({
          used: 1000,
          resetsAt: '2027-12-01T23:00:00.000Z',
        });
        expect(verdict(await player.bet(100))).toBe('422 limit_exceeded');
        await clock.set('2027-12-01T23:00:01Z');
        await player.play(1000);
        await clock.set('2027-12-02T00:30Z');
        expect(await use(player)).toMatchObject({ used: 1000, resetsAt: next });
        await clock.set(next);
        expect((await use(player)).resetsAt).toBe(
          new Date(Date.parse(next) + 86_400_000).toISOString(),
        );
      },
    );

    it('counts a payout in the day of its stake', async () => {
      for (let paid = 0; paid === 0;) {
        const player = await limitedAt('2028-01-10T23:50Z', 'UTC', null);
        const open = await roundOffering(player, 'stand', 1000);
        await protect(player, { limits: daily('loss', 1000) });
        await clock.set('2028-01-11T00:01Z');
        ({ paid } = await player.finish(open));

        expect((await use(player)).used).toBe(0);
        expect(verdict(await player.bet(1002))).toBe('422 limit_exceeded');
      }
    });

    it('counts the share of a payout that belongs to a double after midnight', async () => {
      for (let paid = 0; paid === 0;) {
        const player = await limitedAt('2028-01-10T23:50Z', 'UTC', null);
        const open = await roundOffering(player, 'double', 1000);
        await protect(player, { limits: daily('loss', 1000) });
        await clock.set('2028-01-11T00:01Z');
        ({ paid } = ok(await player.act(open, 'double')));

        expect((await use(player)).used).toBe(1000 - paid / 2);
        expect((await player.bet(10_000)).body.detail).toContain(`leaves ${paid / 2} until`);
      }
    });
  });
});
