import { once } from 'node:events';
import { createServer } from 'node:net';
import { Database } from '../../src/infra/db/database';
import { Keyring } from '../../src/infra/crypto/keyring';
import { betOf } from '../../src/wallet/external/check/calls';
import { DebitsService } from '../../src/wallet/external/debits.service';
import { send, sign } from '../../src/wallet/external/protocol';
import { newSecret } from '../../src/infra/http/signing';
import { CALL_MAC } from '../../src/wallet/external/wallet-call.entity';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { DOUBLES, openHouse, OPENING, useHouse, WINS } from './outside';

const casino = useCasino({ VENTUNO_POOL_SIZE: '1' });
const house = useHouse(casino);

async function doubling(kind, effect) {
  const player = await house.seat(DOUBLES);
  const dealt = ok(await player.bet());
  house.wallet.failOnce({ playerId: player.playerId, type: 'debit' }, kind, effect);
  return { player, dealt };
}

async function expectNothingLost({ player, dealt }) {
  const refused = await player.act(dealt, 'double');
  expect(verdict(refused)).toBe('503 wallet_unavailable');
  expect(refused.text).not.toMatch(/"[2-9TJQKA][SHDC]"/);

  const { playerId } = player;
  const { call: rollback } = await house.wallet.answered({ playerId, type: 'rollback' });
  expect(house.wallet.calls({ playerId, kind: 'double' })).toMatchObject([
    { transactionId: rollback.debitId },
  ]);
  // The same cards, the same turn and the same balance.
  expect(await player.read(`/rounds/${dealt.id}`)).toEqual({
    ...dealt,
    balanceVersion: expect.any(Number),
  });
  expect(await house.operator.entries(playerId)).toHaveLength(1);
  expect(ok(await player.act(dealt, 'double'))).toMatchObject({
    paid: 400,
    balance: OPENING + 200,
  });
}

describe('a debit whose result is unknown shows no card and comes back', () => {
  const kinds = ['error', 'nonsense', 'drop', 'redirect', 'flood'];
  it.each(
    kinds.flatMap((kind) => [
      [kind, 'never'],
      [kind, 'first'],
    ]),
  )('on %s, taking effect %s', async (kind, effect) =>
    expectNothingLost(await doubling(kind, effect)),
  );

  it('on silence, whether or not it took effect', async () => {
    const hands = [await doubling('silence', 'never'), await doubling('silence', 'first')];
    await Promise.all(hands.map(expectNothingLost));
  });
});

it('takes a new debit when a rolled-back bet is sent again under its key', async () => {
  const player = await house.seat(WINS);
  const { playerId } = player;
  house.wallet.failOnce({ playerId, type: 'debit' }, 'drop', 'first');
  expect(verdict(await player.bet(100, 'key'))).toBe('503 wallet_unavailable');
  expect((await player.read('/rounds')).items).toEqual([]);
  await house.wallet.answered({ playerId, type: 'rollback' });

  const round = ok(await player.bet(100, 'key'));
  expect(round.balance).toBe(OPENING - 100);
  const [first, second] = house.wallet.calls({ playerId, type: 'debit' });
  expect(second.transactionId).not.toBe(first.transactionId);

  expect((await player.bet(100, 'key')).headers['idempotent-replayed']).toBe('true');
  expect(house.wallet.story(player)).toEqual(['debit 100', 'rollback 100', 'debit 100']);
});

describe('a debit that is beaten while the wallet answers is rolled back', () => {
  async function beaten(player, request, beat) {
    const debit = house.wallet.hold({ playerId: player.playerId, type: 'debit' });
    const answer = request();
    await debit.reached();
    await beat();
    debit.release();
    await house.wallet.answered({ playerId: player.playerId, type: 'rollback' });
    return verdict(await answer);
  }

  it('by a timeout', async () => {
    const player = await house.seat(
      '5 T 6 T',
      await house.operator.createTable({ turnSeconds: 2 }),
    );
    const dealt = ok(await player.bet());
    const timeout = () => house.wallet.answered({ roundId: dealt.id, type: 'credit' });
    expect(await beaten(player, () => player.act(dealt, 'double'), timeout)).toBe('409 round_over');
    expect(house.wallet.story(player)).toEqual([
      'debit 100',
      'debit 100',
      'credit 0',
      'rollback 100',
    ]);
    expect(house.wallet.balanceOf(player)).toBe(OPENING - 100);
  });

  it('by a void', async () => {
    const player = await house.seat(DOUBLES);
    const dealt = ok(await player.bet());
    const voiding = async () => {
      ok(await house.operator.post(`/rounds/${dealt.id}/void`, { reason: 'Misdeal' }));
      await house.wallet.answered({ roundId: dealt.id, type: 'credit', amount: 100 });
    };
    expect(await beaten(player, () => player.act(dealt, 'double'), voiding)).toBe('409 round_over');
    expect(house.wallet.balanceOf(player)).toBe(OPENING);
  });

  it('by a taken seat', async () => {
    const table = await house.operator.createTable({ mode: 'shared', bettingSeconds: 600 });
    const seat = () => house.operator.seat(table, { balance: 0 });
    const [slow, quick] = [await seat(), await seat()];
    const bet = { bets: [{ seat: 3, amount: 100 }] };
    const taking = async () => ok(await quick.bet(bet));
    expect(await beaten(slow, () => slow.bet(bet), taking)).toBe('409 seat_taken');
    expect([slow, quick].map(house.wallet.balanceOf)).toEqual([OPENING, OPENING - 100]);
  });

  it('by an exclusion', async () => {
    const player = await house.seat(WINS);
    const exclude = () => house.operator.exclude(player.playerId);
    expect(await beaten(player, () => player.bet(), exclude)).toBe('403 player_blocked');
    expect(house.wallet.balanceOf(player)).toBe(OPENING);
  });

  it('by the sweep for abandoned debits, and never also becomes a stake', async () => {
    const player = await house.seat(WINS);
    const { playerId } = player;
    const sweep = async () => {
      const rollback = house.wallet.hold({ playerId, type: 'rollback' });
      await casino.sql('UPDATE wallet_calls SET due_at = now() WHERE player_id = $1', [playerId]);
      await rollback.reached();
      void house.wallet.answered({ playerId, type: 'debit' }).then(rollback.release);
    };
    expect(await beaten(player, () => player.bet(), sweep)).toBe('503 wallet_unavailable');
    expect(await house.operator.entries(playerId)).toEqual([]);
    expect(house.wallet.balanceOf(player)).toBe(OPENING);
  });
});

it('serves another operator through a pool of one while debits wait for a slow wallet', async () => {
  const other = await openHouse(casino);
  const neighbour = await other.seat(WINS);
  const seat = () => house.operator.seat(house.table, { balance: 0 });
  const players = await Promise.all(Array.from({ length: 12 }, seat));
  const events = [];

  const debits = house.wallet.hold({ type: 'debit' });
  const bets = players.map(async (player) => events.push(verdict(await player.bet())));
  await debits.reached(players.length);
  const { pool } = casino.app.get(Database);
  await eventually(() => pool.idleCount === 1);
  events.push((await neighbour.play()).status);
  debits.release();
  await Promise.all(bets);

  expect(events).toEqual(['settled', ...players.map(() => '201')]);
});

it('turns a stake away unsent while 256 of its operator’s debits are under way', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const [player, neighbour] = [await seat(WINS), await house.seat(WINS)];
  const [{ subjectId: walletId }] = await operator.all('/audit/changes', { subject: 'wallet' });
  const debits = wallet.hold({ playerId: 'crowd' });
  const crowd = Array.from({ length: 256 }, () => {
    const call = betOf({ playerId: 'crowd', currency: 'EUR' }, [
      { wager: 'main', amount: OPENING + 1 },
    ]);
    const debit = { operatorId: operator.name, walletId, call, earlierStakes: 0 };
    return casino.app.get(DebitsService).take(casino.app.get(Keyring).signed(CALL_MAC, debit));
  });

  const database = casino.app.get(Database);
  const backlogs = [];
  const batch = database.batch.bind(database);
  const reads = jest.spyOn(database, 'batch').mockImplementation((...given) => {
    backlogs.push(database.backlog);
    return batch(...given);
  });

  const answers = await Promise.all([player.bet(), neighbour.bet()]);
  await debits.reached(256).finally(() => reads.mockRestore());
  // From 512 on, every operator's requests would be turned away.
  expect(Math.max(...backlogs)).toBeLessThan(400);
  expect(answers.map(verdict)).toEqual(['503 wallet_unavailable', '201']);
  expect(wallet.story(player)).toEqual([]);
  debits.release();
  await Promise.all(crowd);
  expect(verdict(await player.bet())).toBe('201');
});

it('keeps to each call’s patience when a wallet never finishes its handshake', async () => {
  const sockets = [];
  const mute = createServer((socket) => sockets.push(socket));
  await once(mute.listen(0, '127.0.0.1'), 'listening');
  const to = { url: `https://127.0.0.1:${mute.address().port}`, secret: newSecret() };
  const enquiry = sign(to, { type: 'balance', playerId: 'p', currency: 'EUR' });
  const causes = [];
  const ask = async (seconds) => causes.push((await send(enquiry, seconds)).cause);

  await Promise.all([ask(1), ask(0.1)]);
  for (const socket of sockets) socket.destroy();
  mute.close();
  expect(causes).toEqual(['no answer in 0.1 s', 'no answer in 1 s']);
});
