import { setTimeout as sleep } from 'node:timers/promises';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { DOUBLES, LOSES, openHouse, OPENING, useHouse, WINS } from './outside';

const casino = useCasino();
const house = useHouse(casino);

it('debits each stake and credits the round once, under the ids of the ledger', async () => {
  const { operator, wallet } = house;
  const player = await house.seat(DOUBLES, house.table, { playerId: `Åse "o'brien"/7` });
  const { playerId, session } = player;
  expect((await player.read('/sessions/current')).balance).toBe(OPENING);

  const dealt = ok(await player.bet(500));
  expect(dealt.balance).toBe(OPENING - 500);
  expect(await operator.wallet(playerId)).toMatchObject({ balance: OPENING - 500, inPlay: 500 });
  const round = ok(await player.act(dealt, 'double'));
  expect(round).toMatchObject({ status: 'settled', paid: 2000, balance: OPENING + 1000 });

  const entries = await operator.entries(playerId);
  expect(entries.map((entry) => entry.balanceAfter)).toEqual([OPENING - 500, OPENING - 1000, null]);
  const [bet, double, payout] = entries.map(({ id }) => ({
    transactionId: id,
    playerId,
    currency: 'EUR',
  }));
  expect(wallet.calls({ roundId: round.id })).toMatchObject([
    { ...bet, type: 'debit', kind: 'bet', amount: 500, sessionId: session.id },
    { ...double, type: 'debit', kind: 'double', amount: 500, sessionId: session.id },
    { ...payout, type: 'credit', kind: 'payout', amount: 2000 },
  ]);
});

it.each([
  ['split', '8 ? 8', 'split', 100],
  ['insure', '9 A 9', 'insurance', 50],
])('debits a %s', async (action, cards, kind, amount) => {
  const player = await house.seat(cards);
  ok(await player.act(ok(await player.bet()), action));
  expect(house.wallet.calls({ playerId: player.playerId, kind })).toMatchObject([{ amount }]);
});

it('takes one debit for several seats, and refunds a void with one credit', async () => {
  const player = await house.seat('9 9 T');
  const round = ok(await player.bet({ bets: [{ amount: 100 }, { amount: 200 }] }));
  ok(await house.operator.post(`/rounds/${round.id}/void`, { reason: 'Misdeal' }));
  await house.wallet.answered({ roundId: round.id, kind: 'refund' });
  expect(house.wallet.story(player)).toEqual(['debit 300', 'credit 300']);
});

it('closes a lost round with a credit of 0', async () => {
  const player = await house.seat(LOSES);
  expect(await player.play()).toMatchObject({ paid: 0, balance: OPENING - 100 });
  expect(house.wallet.story(player)).toEqual(['debit 100', 'credit 0']);
});

it('keeps FUN in the built-in wallet, and refuses transfers of real money', async () => {
  const { operator, wallet } = house;
  const table = await operator.createTable({ currency: 'FUN' });
  const player = await house.seat(WINS, table, { balance: 1000 });
  expect(await player.play()).toMatchObject({ balance: 1100 });
  expect(wallet.calls({ playerId: player.playerId })).toEqual([]);
  expect(verdict(await operator.deposit(player.playerId, 100))).toBe('409 external_wallet');
  expect(verdict(await operator.withdraw(player.playerId, 100))).toBe('409 external_wallet');
});

it('gives null balances while the wallet is down, and still reads and finishes the round', async () => {
  const { operator, wallet } = house;
  const player = await house.seat('2 T 3 2');
  const { playerId } = player;
  const dealt = ok(await player.bet());
  await house.ageCalls(player);
  const mend = wallet.fail({ playerId });

  const answers = [
    await player.read('/sessions/current'),
    await player.read(`/rounds/${dealt.id}`),
    (await player.read('/rounds')).items[0],
    await operator.wallet(playerId),
    (await operator.seat(house.table, { playerId, balance: 0 })).session,
    ok(await player.act(dealt, 'hit')),
    ok(await player.act(dealt, 'stand', 1)),
  ];
  expect(answers.map(({ balance }) => balance)).toEqual(Array(7).fill(null));
  expect(answers.at(-1).status).toBe('settled');
  mend();
});

describe('the balance of the wallet’s last answer', () => {
  const balanceCalls = ({ playerId }) => house.wallet.calls({ playerId, type: 'balance' }).length;

  it('is shown in replies and streams without another call', async () => {
    const player = await house.seat('2 T 3 2 T 7');
    const stream = await player.stream('round,session');
    await eventually(() => stream.sessions.length > 0);
    const before = balanceCalls(player);
    const dealt = ok(await player.bet());
    await eventually(() => stream.sessions.at(-1).balance === OPENING - 100);
    expect(ok(await player.act(dealt, 'hit')).balance).toBe(OPENING - 100);
    expect(balanceCalls(player)).toBe(before);
    stream.close();
  });

  it('is asked for again once it is old, and by a plain read of the session', async () => {
    const player = await house.seat('2 T 3 2');
    const dealt = ok(await player.bet());
    const before = balanceCalls(player);
    await player.read('/sessions/current');
    await house.ageCalls(player);
    ok(await player.act(dealt, 'hit'));
    expect(balanceCalls(player)).toBe(before + 2);
  });

  it('is not shown after a debit whose result is unknown', async () => {
    const player = await house.seat('5 T 6 2');
    const dealt = ok(await player.bet());
    const mend = house.wallet.fail({ playerId: player.playerId });
    const answers = [await player.act(dealt, 'double'), await player.act(dealt, 'hit')];
    mend();
    expect(answers.map(verdict)).toEqual(['503 wallet_unavailable', '200']);
    expect(answers[1].body.balance).toBeNull();
  });
});

it('decides a bet again after a slow debit, and so obeys a table that has closed meanwhile', async () => {
  const table = await house.operator.createTable();
  const player = await house.seat(WINS, table);
  const debits = house.wallet.hold({ playerId: player.playerId, type: 'debit' });
  const bet = player.bet();
  await debits.reached();
  ok(await house.operator.patch(`/tables/${table.id}`, { status: 'closed', reason: 'Closed' }));
  await sleep(300);
  debits.release();
  expect(verdict(await bet)).toBe('409 table_closed');
  await house.quiet();
  expect(house.wallet.story(player)).toEqual(['debit 100', 'rollback 100']);
});

describe('a final refusal', () => {
  it('of an extra stake draws no card, is not rolled back, and lets the hand go on', async () => {
    const player = await house.seat(DOUBLES);
    const dealt = ok(await player.bet(OPENING));
    expect(verdict(await player.act(dealt, 'double'))).toBe('422 insufficient_funds');
    expect(await player.read(`/rounds/${dealt.id}`)).toEqual({
      ...dealt,
      balanceVersion: expect.any(Number),
    });
    expect(ok(await player.act(dealt, 'hit'))).toMatchObject({ paid: 2 * OPENING });
    expect(house.wallet.story(player)).toEqual(['debit 10000', 'debit 10000', 'credit 20000']);
  });

  it.each([
    [422, 'insufficient_funds', '422 insufficient_funds', []],
    [422, 'limit_exceeded', '422 limit_exceeded', []],
    [422, 'player_blocked', '403 player_blocked', []],
    [409, 'insufficient_funds', '503 wallet_unavailable', ['rollback 100']],
  ])('as %d %s gives %s, and leaves the key unused', async (status, code, expected, undoing) => {
    const player = await house.seat(WINS);
    jest.spyOn(house.wallet.accounts, 'debit').mockReturnValueOnce({ status, body: { code } });
    expect(verdict(await player.bet(100, 'key'))).toBe(expected);
    expect(await house.operator.entries(player.playerId)).toEqual([]);
    await house.quiet();
    expect(verdict(await player.bet(100, 'key'))).toBe('201');
    expect(house.wallet.story(player)).toEqual(['debit 100', ...undoing, 'debit 100']);
  });
});

describe('a limit', () => {
  async function limitedTo(amount, cards) {
    const player = await house.seat(cards);
    const limits = [{ kind: 'stake', period: 'month', currency: 'EUR', amount }];
    ok(await house.operator.patch(`/players/${player.playerId}`, { limits, reason: 'Asked' }));
    return player;
  }

  it('refuses a stake without asking the wallet', async () => {
    const player = await limitedTo(150, DOUBLES);
    expect(verdict(await player.act(ok(await player.bet()), 'double'))).toBe('422 limit_exceeded');
    expect(house.wallet.story(player)).toEqual(['debit 100']);
  });

  it('holds when two sessions have both been debited', async () => {
    const first = await limitedTo(150, WINS);
    const { playerId } = first;
    const second = await house.seat(WINS, await house.operator.createTable(), { playerId });
    const debits = house.wallet.hold({ playerId, type: 'debit' });
    const bets = Promise.all([first.bet(), second.bet()]);
    await debits.reached(2);
    debits.release();

    expect((await bets).map(verdict).sort()).toEqual(['201', '422 limit_exceeded']);
    await house.quiet();
    expect(house.wallet.story(first)).toEqual(['debit 100', 'debit 100', 'rollback 100']);
    expect(await house.operator.wallet(playerId)).toMatchObject({
      balance: OPENING - 100,
      inPlay: 100,
    });
  });
});

it('replays and reconciles rounds that were played with outside money', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const winner = await seat(DOUBLES);
  wallet.failOnce({ type: 'debit' }, 'error', 'first');
  expect(verdict(await winner.bet(700))).toBe('503 wallet_unavailable');
  const won = await winner.play(100, () => 'double');
  ok(await (await seat(WINS)).bet(300));
  await operator.sealed();

  expect(await operator.replay(won.id)).toMatchObject({ verified: true, sealed: true });
  expect(await operator.all('/audit/entries')).toMatchObject(Array(4).fill({ external: true }));
  expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
    balanced: true,
    real: [
      {
        externalDebits: 500,
        externalCredits: 400,
        closingInPlay: 300,
        closingBalance: 0,
        grossGamingRevenue: -200,
      },
    ],
  });
});

it('names itself in each call, since firewalls refuse one that does not', async () => {
  const player = await house.seat(WINS);
  await player.play();
  const agents = house.wallet
    .requests({ playerId: player.playerId })
    .map(({ headers }) => headers['user-agent']);
  expect([...new Set(agents)]).toEqual([expect.stringMatching(/^Ventuno\/\d/)]);
});
