import { FLAWS } from '../../examples/wallet/flaws';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { DebitsService } from '../../src/wallet/external/debits.service';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { DOUBLES, LOSES, openHouse, OPENING, useHouse, WINS } from './outside';

const BONUS = 600;
const casino = useCasino();
const house = useHouse(casino, { bonus: BONUS });

const idsOf = (calls) => calls.map(({ transactionId }) => transactionId);
const revenueOf = async ({ operator }) =>
  (await operator.read('/audit/reports/revenue')).real.totals[0];

async function chipFor({ operator }, { playerId }) {
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const grant = {
    playerIds: [playerId],
    currency: 'EUR',
    amount: 500,
    count: 2,
    expiresAt,
    reason: 'Welcome',
  };
  return {
    amount: 500,
    grantId: ok(await operator.post('/grants', grant, { 'idempotency-key': playerId })).items[0].id,
  };
}

describe('a call', () => {
  it('lists its wagers, and a credit names the debits that became stakes', async () => {
    const { operator, wallet } = house;
    ok(
      await operator.post('/games', {
        id: 'sides',
        sideBets: USUAL_SIDE_BETS,
        allowPlayerAdvantage: true,
      }),
    );
    const player = await house.seat(DOUBLES, await operator.createTable({ gameId: 'sides' }));
    const { playerId } = player;
    const dealt = ok(
      await player.bet({ bets: [{ amount: 200, sideBets: [{ kind: 'pair', amount: 100 }] }] }),
    );
    wallet.failOnce({ playerId, type: 'debit' }, 'error', 'first');
    expect(verdict(await player.act(dealt, 'double'))).toBe('503 wallet_unavailable');
    ok(await player.act(dealt, 'double'));

    const [bet, , double] = wallet.calls({ playerId, type: 'debit' });
    expect(bet.wagers).toEqual([
      { wager: 'main', amount: 200 },
      { wager: 'pair', amount: 100 },
    ]);
    expect(double.wagers).toEqual([{ wager: 'main', amount: 200 }]);
    const { call, body } = await wallet.answered({ playerId, type: 'credit' });
    expect(call.wagers).toEqual([
      { wager: 'main', amount: 800 },
      { wager: 'pair', amount: 0 },
    ]);
    expect(call.debitIds).toEqual(idsOf([bet, double]));
    expect(call).not.toHaveProperty('grantId');
    expect(body.bonusAmount).toBeGreaterThan(0);
  });

  it('has only its own player’s wagers, debits and bonus money at a shared table', async () => {
    const own = await openHouse(casino, { bonus: 150 });
    const table = await own.operator.createTable({ mode: 'shared', seats: 2 });
    const players = [
      await own.seat('9 9 9 T T', table),
      await own.operator.seat(table, { balance: 0 }),
    ];
    ok(await players[0].bet(100));
    const dealt = ok(await players[1].bet(200));
    ok(await players[1].act(ok(await players[0].act(dealt, 'stand')), 'stand'));
    for (const { playerId } of players) {
      const { call } = await own.wallet.answered({ playerId, type: 'credit' });
      expect(call.debitIds).toEqual(idsOf(own.wallet.calls({ playerId, type: 'debit' })));
      expect(call.wagers).toEqual([{ wager: 'main', amount: call.amount }]);
    }
    const { real } = await own.operator.read('/audit/reports/players');
    expect(Object.fromEntries(real.map((row) => [row.stakes, row.bonusStaked]))).toEqual({
      100: 100,
      200: 150,
    });
  });

  it('is not made when a session is opened', async () => {
    const player = await house.seat(WINS);
    expect(house.wallet.calls({ playerId: player.playerId })).toEqual([]);
    expect(player.session).toMatchObject({ balance: null, betting: { allowed: true } });
    expect(await player.read('/sessions/current')).toMatchObject({
      balance: OPENING,
      bonusBalance: BONUS,
    });
  });
});

describe('a free chip', () => {
  it('is a debit of 0 for a player with no money, and its credit is repeated exactly', async () => {
    const own = await openHouse(casino, { balance: 0 });
    const player = await own.seat(WINS);
    const chip = await chipFor(own, player);
    const { grantId } = chip;
    expect((await player.read('/sessions/current')).betting.allowed).toBe(true);
    own.wallet.failOnce({ type: 'credit' }, 'error', 'first');
    expect(await player.play({ bets: [chip] })).toMatchObject({ staked: 0, paid: 500, owed: 500 });
    await own.quiet();

    const [debit] = own.wallet.calls({ type: 'debit' });
    const [first, again] = own.wallet.requests({ type: 'credit' });
    expect(debit).toMatchObject({
      amount: 0,
      grantId,
      wagers: [{ wager: 'free_chip', amount: 0, grantId }],
    });
    expect(first.call).toMatchObject({
      amount: 500,
      grantId,
      debitIds: idsOf([debit]),
      wagers: [{ wager: 'free_chip', amount: 500, grantId }],
    });
    expect(again.body).toBe(first.body);
    expect(own.wallet.balanceOf(player)).toBe(500);
    expect(await own.operator.all('/audit/wallet-calls')).toMatchObject([{ grantId }, { grantId }]);
    expect((await own.operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
  });

  it('is doubled with a debit of cash, which names no grant', async () => {
    const player = await house.seat(DOUBLES);
    const chip = await chipFor(house, player);
    ok(await player.act(ok(await player.bet({ bets: [chip] })), 'double'));
    const [bet, double] = house.wallet.calls({ playerId: player.playerId, type: 'debit' });
    expect(double).not.toHaveProperty('grantId');
    expect(house.wallet.calls({ playerId: player.playerId, type: 'credit' })).toMatchObject([
      {
        amount: 1500,
        debitIds: idsOf([bet, double]),
        wagers: [
          { wager: 'free_chip', amount: 500 },
          { wager: 'main', amount: 1000 },
        ],
      },
    ]);
  });

  it('stays in its grant when the debit is rolled back, and returns after a void', async () => {
    const { wallet, operator } = house;
    const player = await house.seat(WINS);
    const [{ playerId }, chip] = [player, await chipFor(house, player)];
    const { grantId } = chip;
    const remaining = async () => (await player.read('/sessions/current')).freeChips[0].remaining;
    wallet.failOnce({ playerId, type: 'debit' }, 'error', 'first');
    expect(verdict(await player.bet({ bets: [chip] }))).toBe('503 wallet_unavailable');
    expect((await wallet.answered({ playerId, type: 'rollback' })).call).toMatchObject({
      amount: 0,
      grantId,
    });
    expect(await remaining()).toBe(2);

    const { id } = ok(await player.bet({ bets: [chip] }));
    ok(await operator.post(`/rounds/${id}/void`, { reason: 'Misdeal' }));
    expect((await wallet.answered({ playerId, type: 'credit' })).call).toMatchObject({
      kind: 'refund',
      amount: 0,
      grantId,
      debitIds: idsOf(wallet.calls({ playerId, type: 'debit' }).slice(1)),
    });
    expect(await remaining()).toBe(2);
  });

  it('is named in the refund of a round that was edited', async () => {
    const own = await openHouse(casino);
    const player = await own.seat('9 9 9 T T');
    const chip = await chipFor(own, player);
    const { id } = ok(await player.bet({ bets: [chip, { amount: 100 }] }));
    await casino.tamper(`UPDATE places SET staked = staked + 1 WHERE round_id = '${id}'`);
    ok(await own.operator.post(`/rounds/${id}/void`, { reason: 'Edited' }));
    expect((await own.wallet.answered({ type: 'credit' })).call).toMatchObject({
      amount: 100,
      grantId: chip.grantId,
      debitIds: idsOf(own.wallet.calls({ type: 'debit' })),
      wagers: [
        { wager: 'free_chip', amount: 0, grantId: chip.grantId },
        { wager: 'main', amount: 100 },
      ],
    });
  });

  it('reaches the wallet once, when a repeat was decided before the first request committed', async () => {
    const player = await house.seat(WINS);
    const bet = { bets: [await chipFor(house, player)] };
    const debits = casino.app.get(DebitsService);
    const take = jest.spyOn(debits, 'take').mockImplementationOnce(async (debit) => {
      take.mockRestore();
      ok(await player.bet(bet, 'same-key'));
      return debits.take(debit);
    });
    ok(await player.bet(bet, 'same-key'));
    expect(house.wallet.story(player)).toEqual(['debit 0']);
  });
});

describe('bonus money', () => {
  it('is shown beside each balance', async () => {
    const player = await house.seat('2 T 3 2 T 7');
    const stream = await player.stream('round,session');
    const after = { balance: OPENING - 100, bonusBalance: BONUS - 100 };
    expect((await player.bet({ bets: [{ amount: OPENING }, { amount: 100 }] })).body).toMatchObject(
      { code: 'insufficient_funds', bonusBalance: BONUS },
    );
    const dealt = ok(await player.bet());
    for (const shown of [
      dealt,
      ok(await player.act(dealt, 'hit')),
      await player.read(`/rounds/${dealt.id}`),
      (await player.read('/rounds')).items[0],
      await house.operator.wallet(player.playerId),
    ])
      expect(shown).toMatchObject(after);
    await eventually(() => stream.sessions.at(-1)?.bonusBalance === after.bonusBalance);
    await eventually(() => stream.rounds.length > 0);
    expect(stream.rounds.filter((round) => 'bonusBalance' in round)).toEqual([]);
    stream.close();
  });

  it('is reported apart, for the stakes of settled rounds', async () => {
    const own = await openHouse(casino, { bonus: BONUS });
    const { operator } = own;
    const winner = await own.seat(DOUBLES);
    expect(ok(await winner.act(ok(await winner.bet(500)), 'double'))).toMatchObject({
      balance: OPENING + 1000,
      bonusBalance: 1200,
    });
    const calls = await operator.all('/audit/wallet-calls');
    expect(calls.map(({ bonusAmount }) => bonusAmount)).toEqual([1200, 100, 500]);
    await (await own.seat(LOSES)).play();
    const { id } = ok(await (await own.seat(WINS)).bet());
    ok(await operator.post(`/rounds/${id}/void`, { reason: 'Misdeal' }));

    expect(await revenueOf(own)).toMatchObject({ stakes: 1100, bonusStaked: 700 });
    expect(await operator.read('/audit/reports/revenue.csv')).toMatch(
      /,bonusStaked\b.*\n.*,700\b/s,
    );
    expect(await operator.read('/audit/wallet-calls.csv')).toMatch(/,bonusAmount\b.*,1200,/s);
    await operator.sealed();
    expect((await operator.replay(calls[0].roundId)).checks.filter((check) => !check.ok)).toEqual(
      [],
    );
  });

  it.each([-1, 0.5, '50', 1e300, [1], null, 201])(
    'counts as cash if the wallet gives %j',
    async (value) => {
      const own = await openHouse(casino, { isWatched: false });
      const answer = own.wallet.accounts.answer.bind(own.wallet.accounts);
      const bonusBalance = value === 201 ? undefined : value;
      own.wallet.accounts.answer = (call) => ({
        status: 200,
        body: { ...answer(call).body, bonusAmount: value, bonusBalance },
      });
      const round = await (await own.seat(WINS)).play();
      expect(round).toMatchObject({ balance: OPENING + 100, owed: 0 });
      expect(round).not.toHaveProperty('bonusBalance');
      expect(await own.operator.all('/audit/wallet-calls')).toMatchObject([
        { status: 'delivered', bonusAmount: null },
        { status: 'applied', bonusAmount: null },
      ]);
      expect(await revenueOf(own)).toMatchObject({ stakes: 100, bonusStaked: 0 });
    },
  );
});

it('plays for cash with a wallet that refuses a debit of 0, as one for 1.1.0 may', async () => {
  const own = await openHouse(casino);
  FLAWS['refuses-free-chips'](own.wallet);
  const player = await own.seat(WINS);
  const round = await player.play();
  expect(round.balance).toBe(OPENING + 100);
  expect(round).not.toHaveProperty('bonusBalance');
  expect(verdict(await player.bet({ bets: [await chipFor(own, player)] }))).toBe(
    '503 wallet_unavailable',
  );
  expect((await player.read('/sessions/current')).freeChips).toMatchObject([{ remaining: 2 }]);
});
