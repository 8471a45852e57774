import { parse } from 'csv-parse/sync';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { DOUBLES, LOSES, openHouse, OPENING, WINS } from './outside';

const casino = useCasino();

const sessionOf = (player) => player.read('/sessions/current');
const owedInBooks = async (operator, query) =>
  (await operator.read('/audit/reports/reconciliation', query)).real[0].owed;
const rowsOf = (csv) => parse(csv, { bom: true, columns: true });

it('follows an unpaid win through the reply, the stream, the audit and the books, until it is delivered', async () => {
  const { operator, wallet, table, seat } = await openHouse(casino);
  const player = await seat(WINS, table, { reference: 'the casino’s token' });
  const stream = await player.stream('round,session');
  const told = (holds) =>
    eventually(() => stream.sessions.length > 0 && holds(stream.sessions.at(-1)));
  await told(({ balance, owed }) => balance === OPENING && owed === 0);

  const mend = wallet.fail({ type: 'credit' });
  const won = await player.play(500);
  const creditOf = async () =>
    (await operator.auditor.read(`/audit/rounds/${won.id}`)).walletCalls[1];
  expect(won).toMatchObject({ status: 'settled', paid: 1000, owed: 1000, balance: null });
  expect(await eventually(() => stream.rounds.find(({ endedAt }) => endedAt))).toMatchObject({
    owed: 1000,
  });
  await told(({ balance, owed }) => balance === OPENING - 500 && owed === 1000);
  expect(await player.read(`/rounds/${won.id}`)).toMatchObject({ owed: 1000 });
  expect(await player.all('/rounds')).toMatchObject([{ owed: 1000 }]);
  expect(await creditOf()).toMatchObject({
    type: 'credit',
    status: 'pending',
    amount: 1000,
    lastError: 'status 500',
    deliveredAt: null,
  });
  expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
    balanced: true,
    real: [{ externalCredits: 1000, owed: 1000 }],
  });
  expect(rowsOf(await operator.read('/audit/reports/reconciliation.csv'))).toMatchObject([
    { owed: '1000' },
  ]);
  expect(await operator.read(`/audit/players/${player.playerId}/statement`)).toMatchObject({
    real: { totals: [{ net: 500, owed: 1000, deposits: 0 }] },
  });
  expect((await operator.read('/audit/totals/wallet-calls')).totals).toEqual([
    { currency: 'EUR', type: 'credit', status: 'pending', count: 1, amount: 1000 },
    { currency: 'EUR', type: 'debit', status: 'applied', count: 1, amount: 500 },
  ]);
  // It is still owed in a later period, and was not yet in an earlier one.
  expect(await owedInBooks(operator, { from: '2100-01-01', to: '2100-01-02' })).toBe(1000);
  expect(await owedInBooks(operator, { to: won.startedAt })).toBe(0);

  mend();
  await told(({ balance, owed }) => balance === OPENING + 500 && owed === 0);
  await eventually(() => stream.rounds.at(-1).owed === 0);
  stream.close();
  await stream.ended;
  const { body } = await wallet.answered({ type: 'credit' });
  expect(await creditOf()).toMatchObject({
    status: 'delivered',
    deliveredAt: expect.any(String),
    walletTransactionId: body.walletTransactionId,
  });
  expect(await player.read(`/rounds/${won.id}`)).toMatchObject({ owed: 0, balance: OPENING + 500 });
  expect(await player.all('/rounds')).toMatchObject([{ owed: 0 }]);
  expect(await owedInBooks(operator)).toBe(0);
});

it('owes nothing for a win that is paid, a loss that is not, or on the built-in wallet', async () => {
  const { wallet, seat } = await openHouse(casino);
  expect(await (await seat(WINS)).play()).toMatchObject({ paid: 200, owed: 0 });
  const mend = wallet.fail({ type: 'credit' });
  expect(await (await seat(LOSES)).play()).toMatchObject({ paid: 0, owed: 0 });
  mend();
  const plain = await casino.seatFor(await casino.operator.createTable(), WINS);
  expect(await plain.play()).toMatchObject({ paid: 200, owed: 0 });
  expect(await sessionOf(plain)).toMatchObject({ owed: 0 });
});

it('owes a win while a slow wallet has yet to answer', async () => {
  const { wallet, seat } = await openHouse(casino);
  const credit = wallet.hold({ type: 'credit' });
  expect(await (await seat(WINS)).play()).toMatchObject({ owed: 200 });
  credit.release();
});

it('owes a stake whose rollback fails, beside the win, and only to its own player', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const [player, other] = [await seat(DOUBLES), await seat(WINS)];
  const round = ok(await player.bet());
  wallet.failOnce({ type: 'debit' }, 'drop', 'first');
  const mends = [wallet.fail({ type: 'rollback' }), wallet.fail({ type: 'credit' })];
  expect(verdict(await player.act(round, 'double'))).toBe('503 wallet_unavailable');
  expect(await player.read(`/rounds/${round.id}`)).toMatchObject({ status: 'playing', owed: 100 });
  expect(ok(await player.act(round, 'double'))).toMatchObject({ paid: 400, owed: 500 });
  expect([(await sessionOf(player)).owed, (await sessionOf(other)).owed]).toEqual([500, 0]);

  const [credit] = await operator.all('/audit/wallet-calls', { type: 'credit' });
  ok(
    await operator.post(`/wallet-calls/${credit.transactionId}/resolve`, {
      reason: 'Paid by hand',
    }),
  );
  expect([(await sessionOf(player)).owed, await owedInBooks(operator)]).toEqual([100, 100]);
  expect((await operator.read('/audit/reports/reconciliation')).real[0].owedRollbacks).toBe(100);
  for (const mend of mends) mend();
});

it('tells every stream of a closing and of its end, though the wallet is silent', async () => {
  const { operator, wallet, table } = await openHouse(casino);
  const players = [];
  while (players.length < 40) players.push(await operator.seat(table, { balance: 0 }));
  const balance = wallet.hold({ type: 'balance' });
  const streams = await Promise.all(players.map((player) => player.stream('session')));
  const allSay = (reason) =>
    eventually(() => streams.every(({ sessions }) => sessions.at(-1)?.betting.reason === reason));
  await allSay('wallet_unavailable');
  ok(await operator.patch('/operator', { status: 'closed', reason: 'A test' }));
  await allSay('table_closed');
  for (const player of players) ok(await player.send('delete', '/sessions/current'));
  await Promise.all(streams.map(({ ended }) => ended));
  expect(streams.filter(({ sessions }) => !sessions.at(-1).endedAt)).toEqual([]);
  balance.release();
});

describe('the search for wallet calls', () => {
  let operator, wallet, player, other, round, calls;
  const find = async (query) =>
    (await operator.auditor.all('/audit/wallet-calls', query)).map(
      ({ type, status }) => `${type} ${status}`,
    );

  beforeAll(async () => {
    const house = await openHouse(casino, { balance: 1000 });
    ({ operator, wallet } = house);
    player = await house.seat(WINS, house.table, { playerId: '=1+1' });
    other = await house.seat(WINS);
    wallet.failOnce({ type: 'debit' }, 'drop', 'first');
    expect(verdict(await player.bet())).toBe('503 wallet_unavailable');
    await house.quiet();
    round = await player.play();
    expect(verdict(await other.bet(5000))).toBe('422 insufficient_funds');
    await house.quiet();
    calls = await operator.all('/audit/wallet-calls');
  });

  it('finds a debit that was rolled back, with what became of it', async () => {
    const [lost] = wallet.calls({ type: 'debit' });
    expect(
      await operator.all('/audit/wallet-calls', { transactionId: lost.transactionId }),
    ).toMatchObject([
      {
        status: 'rolled_back',
        amount: 100,
        attempts: 1,
        lastError: 'a dropped connection',
        nextAttemptAt: null,
      },
    ]);
    expect(await operator.all('/audit/wallet-calls', { type: 'rollback' })).toMatchObject([
      { debitId: lost.transactionId, status: 'delivered' },
    ]);
  });

  it('filters by player, round, type, status and period, and pages', async () => {
    const own = ['credit delivered', 'debit applied', 'rollback delivered', 'debit rolled_back'];
    expect(await find({ limit: 2 })).toEqual(['debit refused', ...own]);
    expect(await find({ playerId: player.playerId })).toEqual(own);
    expect(await find({ roundId: round.id })).toEqual(own);
    expect(await find({ type: 'debit', status: 'refused' })).toEqual(['debit refused']);
    expect(await find({ from: calls[2].createdAt, to: calls[0].createdAt })).toEqual(
      own.slice(0, 2),
    );
    expect(await casino.operator.all('/audit/wallet-calls')).toEqual([]);
    expect(verdict(await operator.get('/audit/wallet-calls', { status: 'lost' }))).toBe(
      '400 invalid_request',
    );
  });

  it('gives the wallet’s own id for each call that it took', async () => {
    const given = (id) =>
      wallet.answers.find(({ call }) => call.transactionId === id).body.walletTransactionId;
    const taken = calls.filter(({ status }) => status === 'applied' || status === 'delivered');
    expect(new Set(taken.map((call) => call.walletTransactionId)).size).toBe(3);
    expect(await find({ walletTransactionId: taken[0].walletTransactionId })).toEqual([
      'credit delivered',
    ]);
    for (const call of taken) expect(call.walletTransactionId).toBe(given(call.transactionId));
  });

  it('gives a CSV that adds up to the reconciliation, as the manual says', async () => {
    const rows = rowsOf(await operator.read('/audit/wallet-calls.csv'));
    const sum = (holds) =>
      rows.filter(holds).reduce((total, { amount }) => total + Number(amount), 0);
    expect(rows.map((row) => row.transactionId)).toEqual(calls.map((call) => call.transactionId));
    expect(rows[1].playerId).toBe("'=1+1");
    expect((await operator.read('/audit/reports/reconciliation')).real).toMatchObject([
      {
        externalDebits: sum(({ status }) => status === 'applied'),
        externalCredits: sum(({ type }) => type === 'credit'),
      },
    ]);
  });
});
