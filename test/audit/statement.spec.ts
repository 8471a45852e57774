import { parse } from 'csv-parse/sync';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const [WINS, LOSES] = ['T 9 T T', 'T T 8 T'];
const ROME = { timeZone: 'Europe/Rome' };
let auditor, evening, morning, open;

/** Moves all that has happened so far to a moment in the past. */
const backdate = (time) =>
  casino.tamper(`
    UPDATE ledger SET at = '${time}' WHERE at > '2021-01-01';
    UPDATE player_rounds SET ended_at = '${time}' WHERE ended_at > '2021-01-01';
    UPDATE rounds SET ended_at = '${time}' WHERE ended_at > '2021-01-01'`);

// In Rome, ann's first session runs past the midnight between 14 and 15 January 2020.
beforeAll(async () => {
  const { operator } = casino;
  auditor = operator.auditor;
  const table = (id, terms) => operator.createTable({ id, ...terms });
  const [roma, oslo] = [await table('roma'), await table('oslo')];
  const [shared, fun] = [
    await table('shared', { mode: 'shared', seats: 2 }),
    await table('fun', { currency: 'FUN' }),
  ];
  const seat = (at, cards, playerId, balance = 0) =>
    casino.seatFor(at, cards, { playerId, balance });

  casino.stack(roma, LOSES, WINS, WINS);
  evening = await operator.seat(roma, { playerId: 'ann', balance: 5000 });
  await evening.play(1000);
  await backdate('2020-01-14T22:59:59.999Z');

  await evening.play(300);
  const voided = ok(await evening.bet(200));
  ok(await operator.post(`/rounds/${voided.id}/void`, { reason: 'A test' }));
  ok(await operator.withdraw('ann', 600));
  await backdate('2020-01-14T23:00:00.000Z');

  morning = await seat(shared, 'T T 9 T 8 T', 'ann');
  const bob = await operator.seat(shared, { playerId: 'bob' });
  ok(await morning.bet(100));
  await bob.finish(ok(await morning.act(ok(await bob.bet(700)), 'stand')));
  await (await seat(fun, WINS, 'ann', 100)).play(100);
  await (await seat(oslo, WINS, 'cy', 900)).play(900);
  await (await seat(oslo, WINS, 'di', 100)).play(100);
  await (await seat(oslo, 'T T T T', 'even', 100)).play(100);
  await operator.sealed();
  await backdate('2020-01-15T09:00:00.000Z');

  open = ok(await (await seat(oslo, WINS, 'ann')).bet(400));
  ok(await operator.grant(['ann', 'bob'], { count: 3, campaign: 'Winter' }));
});

const statement = (query, playerId = 'ann') =>
  auditor.read(`/audit/players/${playerId}/statement`, query);
const NOTHING = { freeChipPayouts: 0, voids: 0, refunds: 0, deposits: 0, withdrawals: 0, owed: 0 };
const result = (rounds, stakes, payouts) => ({
  currency: 'EUR',
  rounds,
  stakes,
  payouts,
  net: payouts - stakes,
});

describe('a player’s statement', () => {
  it('has the player’s own money by day and by session, with play money apart', async () => {
    const { real, play } = await statement(ROME);
    const secondDay = { voids: 1, refunds: 200, withdrawals: 600 };

    expect(real.totals).toEqual([
      { ...NOTHING, ...result(3, 1400, 800), ...secondDay, deposits: 5000 },
    ]);
    expect(real.days).toEqual([
      { day: '2020-01-14', ...NOTHING, ...result(1, 1000, 0), deposits: 5000 },
      { day: '2020-01-15', ...NOTHING, ...result(2, 400, 800), ...secondDay },
    ]);
    expect(real.sessions).toEqual([
      {
        sessionId: evening.session.id,
        tableId: 'roma',
        firstRoundAt: '2020-01-14T22:59:59.999Z',
        lastRoundAt: '2020-01-14T23:00:00.000Z',
        ...result(2, 1300, 600),
      },
      {
        sessionId: morning.session.id,
        tableId: 'shared',
        firstRoundAt: '2020-01-15T09:00:00.000Z',
        lastRoundAt: '2020-01-15T09:00:00.000Z',
        ...result(1, 100, 200),
      },
    ]);
    expect(play.totals).toMatchObject([{ currency: 'FUN', net: 100, deposits: 100 }]);
  });

  it('explains the balance', async () => {
    const [{ deposits, withdrawals, net }] = (await statement()).real.totals;
    expect((await auditor.wallet('ann')).balance).toBe(deposits - withdrawals + net - open.staked);
  });

  it('counts only the period’s part of a session, in the zone’s days', async () => {
    const day = { from: '2020-01-14', to: '2020-01-15' };

    expect((await statement({ ...day, ...ROME })).real.sessions).toMatchObject([
      result(1, 1000, 0),
    ]);
    expect((await statement(day)).real.sessions).toMatchObject([result(2, 1300, 600)]);
  });

  it('has its days as CSV', async () => {
    const text = await auditor.read('/audit/players/ann/statement.csv', ROME);
    expect(parse(text, { columns: true, bom: true })).toMatchObject([
      {
        money: 'real',
        playerId: 'ann',
        day: '2020-01-14',
        net: '-1000',
        netDecimal: '-10.00',
        deposits: '5000',
      },
      { money: 'real', day: '2020-01-15', net: '400', withdrawals: '600' },
      { money: 'play', currency: 'FUN' },
    ]);
  });

  it('is empty for an unknown player, and for another operator', async () => {
    const empty = { totals: [], days: [], sessions: [] };
    const stranger = await casino.newOperator();

    expect((await statement({}, 'nobody')).real).toEqual(empty);
    expect((await stranger.read('/audit/players/ann/statement')).real).toEqual(empty);
  });
});

it('ranks the winners and the losers of each currency', async () => {
  const rank = async (query) => {
    const { real, play } = await auditor.read('/audit/reports/top-players', query);
    return [real.winners, real.losers, play.winners].map((players) =>
      players.map(({ playerId, net }) => `${playerId} ${net}`),
    );
  };

  expect(await rank()).toEqual([['cy 900', 'di 100'], ['bob -700', 'ann -600'], ['ann 100']]);
  expect(await rank({ limit: 1 })).toEqual([['cy 900'], ['bob -700'], ['ann 100']]);
  expect(await rank({ to: '2020-01-15', ...ROME })).toEqual([[], ['ann -1000'], []]);
});

describe('the totals of a search', () => {
  const totalsOf = (name, filter) => auditor.read(`/audit/totals/${name}`, filter);

  it('keep open and void rounds apart, and have only the searched player’s money', async () => {
    expect(await totalsOf('rounds', { playerId: 'ann', currency: 'EUR' })).toEqual({
      count: 5,
      shortened: false,
      currenciesTooLarge: [],
      totals: [
        { currency: 'EUR', status: 'open', count: 1, staked: 400, paid: 0, owed: 0 },
        { currency: 'EUR', status: 'settled', count: 3, staked: 1400, paid: 800, owed: 0 },
        { currency: 'EUR', status: 'void', count: 1, staked: 200, paid: 200, owed: 0 },
      ],
    });
    expect((await totalsOf('rounds', { tableId: 'shared' })).totals).toMatchObject([
      { count: 1, staked: 800 },
    ]);
  });

  it('sum entries and grants', async () => {
    expect((await totalsOf('entries', { kind: 'withdrawal' })).totals).toEqual([
      { currency: 'EUR', kind: 'withdrawal', count: 1, amount: -600 },
    ]);
    expect((await totalsOf('grants', { campaign: 'Winter' })).totals).toEqual([
      { currency: 'EUR', count: 2, granted: 6, grantedValue: 3000, remaining: 6 },
    ]);
  });

  it.each([
    ['changes', '/audit/changes', { subject: 'table' }, 4],
    ['players', '/players', { excluded: false }, 5],
  ])('count the %s that the search lists', async (name, path, filter, count) => {
    expect(await auditor.all(path, filter)).toHaveLength(count);
    expect(await totalsOf(name, filter)).toEqual({ count, shortened: false });
  });

  it('refuse what the search refuses', async () => {
    for (const filter of [{ currency: 'NOSUCH' }, { from: '2020-01-02', to: '2020-01-01' }])
      expect(verdict(await auditor.get('/audit/totals/rounds', filter))).toBe(
        '400 invalid_request',
      );
  });
});
