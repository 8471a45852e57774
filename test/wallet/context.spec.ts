import { LeakService } from '../../src/ops/secret/leak.service';
import { ReferencesService } from '../../src/wallet/external/references.service';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { connect, DOUBLES, openHouse, OPENING, WINS } from './outside';

const casino = useCasino();

const REFERENCE = 'Å "secret" \\ 😀'.padEnd(1025, 'x');

/** As a server that has just started. */
const forgetReferences = () => casino.app.get(ReferencesService).known.clear();

it('sends the reference and the place with every call, and shows the reference nowhere else', async () => {
  const { operator, wallet, table, seat, quiet } = await openHouse(casino);
  const player = await seat(DOUBLES, table, { reference: REFERENCE });
  const round = ok(await player.bet());
  wallet.failOnce({ type: 'debit' }, 'error');
  await player.act(round, 'double');
  wallet.failOnce({ type: 'credit' }, 'error');
  ok(await player.act(round, 'double'));
  forgetReferences();
  await quiet();
  await player.read('/rounds');

  const calls = wallet.calls({});
  expect(new Set(calls.map(({ type }) => type)).size).toBe(4);
  const context = {
    sessionId: player.session.id,
    operatorId: operator.name,
    gameId: 'six-deck',
    tableId: table.id,
  };
  for (const call of calls) expect(call).toMatchObject({ ...context, reference: REFERENCE });
  const [first, again] = wallet.requests({ type: 'credit' });
  expect(again.body).toBe(first.body);

  const paths = [
    `/sessions/${player.session.id}`,
    `/audit/rounds/${round.id}`,
    ...['wallet-calls', 'wallet-calls.csv', 'changes', 'books/export', 'export'].map(
      (path) => `/audit/${path}`,
    ),
  ];
  const stored = await casino.sql(
    'SELECT s::text FROM sessions s UNION ALL SELECT c::text FROM wallet_calls c',
  );
  const shown = [
    player.session,
    casino.logged,
    stored,
    await Promise.all(paths.map((path) => operator.read(path))),
  ];
  expect(JSON.stringify(shown)).not.toMatch(/x{20}|(78){20}/);
});

it('sends what it has for a balance outside a session, and no reference if there is none', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  await operator.wallet('p-1');
  expect(wallet.calls({})).toEqual([
    { type: 'balance', playerId: 'p-1', currency: 'EUR', operatorId: operator.name },
  ]);
  await (await seat(WINS)).play();
  expect(wallet.calls({}).filter((call) => 'reference' in call)).toEqual([]);
});

it('stakes under the session that asks, and pays each player under that of their bet', async () => {
  const { operator, wallet, table, seat } = await openHouse(casino);
  const referencesOf = (wanted) => wallet.calls(wanted).map(({ reference }) => reference);
  const first = await seat(DOUBLES, table, { reference: 'first' });
  const { playerId } = first;
  const round = ok(await first.bet());
  const second = await operator.seat(table, { playerId, balance: 0, reference: 'second' });
  ok(await second.act(round, 'double'));
  expect(referencesOf({ type: 'debit' })).toEqual(['first', 'second']);
  expect(referencesOf({ type: 'credit' })).toEqual(['first']);

  const shared = await operator.createTable({ mode: 'shared', seats: 3, bettingSeconds: 600 });
  let id;
  for (const name of ['ann', 'bob']) {
    const player = await operator.seat(shared, {
      playerId: name,
      balance: 0,
      reference: `of ${name}`,
    });
    ({ id } = ok(await player.bet()));
  }
  ok(await operator.post(`/rounds/${id}/void`, { reason: 'A test' }));
  for (const name of ['ann', 'bob'])
    expect((await wallet.answered({ type: 'credit', playerId: name })).call.reference).toBe(
      `of ${name}`,
    );
});

it('refunds an edited round with the context of its debit', async () => {
  const { operator, wallet, table, seat } = await openHouse(casino);
  const player = await seat(WINS, table, { reference: 'mine' });
  const { id } = ok(await player.bet());
  await casino.tamper(
    `UPDATE places SET players = '[]', game_id = 'other' WHERE round_id = '${id}'`,
  );
  ok(await operator.post(`/rounds/${id}/void`, { reason: 'Edited' }));
  expect((await wallet.answered({ type: 'credit' })).call).toMatchObject({
    reference: 'mine',
    sessionId: player.session.id,
    gameId: 'six-deck',
    tableId: table.id,
  });
});

it('sends no player’s stake under another’s reference', async () => {
  const { wallet, table, seat } = await openHouse(casino);
  const [thief, victim] = [
    await seat(WINS, table, { reference: 'a' }),
    await seat(WINS, table, { reference: 'b' }),
  ];
  await casino.sql(
    `UPDATE sessions s SET encrypted_reference = other.encrypted_reference FROM sessions other
     WHERE s.id = $1 AND other.id = $2 AND other.operator_id = s.operator_id`,
    [thief.session.id, victim.session.id],
  );
  forgetReferences();
  expect(verdict(await thief.bet())).toBe('503 wallet_unavailable');
  expect(wallet.calls({ type: 'debit' })).toEqual([]);
});

it('keeps the reference from a balance in another currency, and from whoever the wallet would tell it to', async () => {
  const { operator, wallet, table, seat } = await openHouse(casino, { balance: 150 });
  const answer = wallet.accounts.answer.bind(wallet.accounts);
  wallet.accounts.answer = (call) => {
    const { status, body } = answer(call);
    const quoted = `for ${call.reference}`;
    return {
      status,
      body: { ...body, walletTransactionId: quoted, ...(status === 422 && { message: quoted }) },
    };
  };
  const player = await seat(WINS, table, { reference: 'in-euros' });
  const refused = await player.bet(200);
  await player.play();
  const malformed = await operator.post('/sessions', '{"reference": in-euros}', {
    'Content-Type': 'application/json',
  });
  expect(
    [refused.text, malformed.text, await operator.read('/audit/wallet-calls.csv')].join(),
  ).not.toContain('n-euro');

  const kroner = await operator.createTable({ currency: 'NOK' });
  await (
    await operator.seat(kroner, { playerId: player.playerId, balance: 0, reference: 'in-kroner' })
  ).read('/rounds');
  expect(wallet.calls({ currency: 'EUR' }).at(-1)).toEqual({
    type: 'balance',
    playerId: player.playerId,
    currency: 'EUR',
    operatorId: operator.name,
  });
});

it('takes a stake whose seed is replaced, after a leak, while the wallet answers', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const player = await seat(WINS);
  const debit = wallet.hold({ type: 'debit' });
  const betting = player.bet();
  await debit.reached();
  await casino.app.get(LeakService).replaceSeeds(operator.name);
  debit.release();
  expect(ok(await betting).fairness.serverSeedHash).not.toBe(player.session.nextServerSeedHash);
});

it('lets two brands share one wallet', async () => {
  const { operator, wallet, table } = await openHouse(casino);
  const sister = await casino.newOperator();
  await connect(casino, sister, wallet);
  const tables = [table, await sister.createTable()];
  for (const [index, brand] of [operator, sister].entries())
    await (
      await casino.seatFor(tables[index], WINS, { playerId: 'p-1', balance: 0 }, brand)
    ).play();
  expect(wallet.calls({ type: 'credit' }).map((call) => call.operatorId)).toEqual([
    operator.name,
    sister.name,
  ]);
  expect(wallet.balanceOf({ playerId: 'p-1' })).toBe(OPENING + 200);
});

describe('a refusal', () => {
  it('of an ended casino session is final, and reaches the player with its message', async () => {
    const { operator, wallet, table, seat } = await openHouse(casino);
    const player = await seat(DOUBLES, table, { reference: 'token' });
    const round = ok(await player.bet());
    wallet.accounts.expired.add('token');
    for (const refused of [
      await player.act(round, 'double'),
      await (await seat(WINS, table, { reference: 'token' })).bet(),
    ]) {
      expect(verdict(refused)).toBe('422 wallet_session_expired');
      expect(refused.body).toMatchObject({ message: 'Please log in again.', cost: 100 });
    }
    expect(ok(await player.act(round, 'stand'))).toMatchObject({ status: 'settled', owed: 0 });
    expect((await player.read('/sessions/current')).betting.reason).toBe('wallet_session_expired');
    expect(wallet.calls({ type: 'rollback' })).toEqual([]);
    expect(await operator.all('/audit/wallet-calls', { status: 'refused' })).toMatchObject(
      Array(2).fill({ lastError: 'wallet_session_expired' }),
    );
  });

  it('for funds has the wallet’s balance', async () => {
    const player = await (await openHouse(casino, { balance: 150 })).seat(WINS);
    expect((await player.bet(200)).body).toMatchObject({
      code: 'insufficient_funds',
      balance: 150,
      cost: 200,
    });
  });

  it.each([['x'.repeat(201)], ['two\nlines'], ['\0'], ['\ud800'], [''], [{}], [1.5]])(
    'still counts, as an answer does, with an id or message that cannot be used (case %#)',
    async (value) => {
      const { operator, wallet, seat } = await openHouse(casino, {
        balance: 150,
        isWatched: false,
      });
      const answer = wallet.accounts.answer.bind(wallet.accounts);
      wallet.accounts.answer = (call) => {
        const { status, body } = answer(call);
        return { status, body: { ...body, message: value, walletTransactionId: value } };
      };
      const player = await seat(WINS);
      const refused = await player.bet(200);
      expect([verdict(refused), refused.body.message]).toEqual([
        '422 insufficient_funds',
        undefined,
      ]);
      expect(await player.play()).toMatchObject({ paid: 200 });
      await eventually(async () => (await player.read('/sessions/current')).owed === 0);
      expect(await operator.all('/audit/wallet-calls')).toMatchObject(
        Array(3).fill({ walletTransactionId: null }),
      );
    },
  );
});

it('keeps a wallet’s id that holds a short reference by chance', async () => {
  const { operator, wallet, table, seat } = await openHouse(casino);
  const answer = wallet.accounts.answer.bind(wallet.accounts);
  wallet.accounts.answer = (call) => {
    const { status, body } = answer(call);
    return { status, body: { ...body, walletTransactionId: '90421' } };
  };
  ok(await (await seat(WINS, table, { reference: '42' })).bet());

  expect(await operator.all('/audit/wallet-calls')).toMatchObject([
    { walletTransactionId: '90421' },
  ]);
});
