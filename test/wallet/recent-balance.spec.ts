import { setTimeout as sleep } from 'node:timers/promises';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { LOSES, useHouse, WINS } from './outside';

const casino = useCasino();
const house = useHouse(casino);
const CAN_HIT = '2 T 3 2';

const deposit = ({ playerId }, balance) =>
  house.wallet.accounts.balances.set(`EUR ${playerId}`, balance);

describe('the last answer of an operator’s wallet', () => {
  it('is not used for the first event of a stream', async () => {
    const player = await house.seat(LOSES);
    deposit(player, 100);
    ok(await player.act(ok(await player.bet()), 'stand'));
    deposit(player, 5000);
    const stream = await player.stream('session');
    await eventually(() => stream.sessions.length > 0);
    expect(stream.sessions[0]).toMatchObject({ balance: 5000, betting: { allowed: true } });
    stream.close();
  });

  it('is dropped once any request has seen a deposit', async () => {
    const player = await house.seat(CAN_HIT);
    const stream = await player.stream('session');
    const round = ok(await player.bet());
    await eventually(() => stream.sessions.at(-1)?.openRoundId);
    deposit(player, 50_000);
    expect((await player.read('/sessions/current')).balance).toBe(50_000);
    expect(ok(await player.act(round, 'hit')).balance).toBe(50_000);
    await eventually(() => stream.sessions.at(-1).balance === 50_000);
    stream.close();
  });

  it('reaches a stream that has the same balance, since a reply may have shown another', async () => {
    const player = await house.seat(CAN_HIT);
    const stream = await player.stream('session');
    const { balance } = ok(await player.bet());
    await eventually(() => stream.sessions.at(-1)?.openRoundId);
    const before = stream.sessions.length;
    deposit(player, 50_000);
    expect((await player.read('/sessions/current')).balance).toBe(50_000);
    deposit(player, balance);
    await eventually(
      () => stream.sessions.length > before && stream.sessions.at(-1).balance === balance,
    );
    stream.close();
  });

  it('is dropped if the balance was read while that answer was on its way', async () => {
    const player = await house.seat(CAN_HIT);
    const debits = house.wallet.hold({ playerId: player.playerId, type: 'debit' });
    const betting = player.bet();
    await debits.reached();
    await player.read('/sessions/current');
    debits.release();
    const round = ok(await betting);
    // The debit's answer lacks this deposit, as if the wallet had written that answer earlier.
    deposit(player, 50_000);
    const hit = ok(await player.act(round, 'hit'));
    expect([hit.balance, hit.balanceVersion > round.balanceVersion]).toEqual([50_000, true]);
  });

  it('is dropped when the wallet takes a slow credit after several later calls', async () => {
    const winner = await house.seat(WINS);
    const { playerId } = winner;
    const seatElsewhere = async () =>
      house.seat(CAN_HIT, await house.operator.createTable(), { playerId });
    const won = ok(await winner.bet());
    const credits = house.wallet.hold({ playerId, type: 'credit' });
    expect(ok(await winner.act(won, 'stand')).owed).toBe(200);
    ok(await (await seatElsewhere()).bet(500));
    const elsewhere = await seatElsewhere();
    const round = ok(await elsewhere.bet(500));
    credits.release();
    await house.quiet();
    expect(ok(await elsewhere.act(round, 'hit'))).toMatchObject({ balance: 9100, owed: 0 });
  });

  it('is dropped when the wallet takes a slow debit after several later calls', async () => {
    const slow = await house.seat(CAN_HIT);
    const { playerId } = slow;
    const seatElsewhere = async () =>
      house.seat(CAN_HIT, await house.operator.createTable(), { playerId });
    const debits = house.wallet.hold({ playerId, type: 'debit', amount: 700 });
    const betting = slow.bet(700);
    await debits.reached();
    ok(await (await seatElsewhere()).bet(500));
    const elsewhere = await seatElsewhere();
    const round = ok(await elsewhere.bet(500));
    await sleep(1000);
    debits.release();
    ok(await betting);
    expect(ok(await elsewhere.act(round, 'hit')).balance).toBe(8300);
  });

  it.each([
    ['repeats its first answer', 'first'],
    ['takes a credit late', 'never'],
  ])('is dropped when the wallet %s', async (_, when) => {
    const winner = await house.seat(WINS);
    const { playerId } = winner;
    const elsewhere = await house.seat(CAN_HIT, await house.operator.createTable(), { playerId });
    const won = ok(await winner.bet());
    house.wallet.failOnce({ playerId, type: 'credit' }, 'error', when);
    ok(await winner.act(won, 'stand'));
    const round = ok(await elsewhere.bet(1000));
    await house.quiet();
    expect(ok(await elsewhere.act(round, 'hit'))).toMatchObject({ balance: 9100, owed: 0 });
  });
});
