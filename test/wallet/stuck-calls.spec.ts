import { randomUUID } from 'node:crypto';
import { RecoveryService } from '../../src/ops/recovery/recovery.service';
import { linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { openHouse, OPENING, WINS } from './outside';

const casino = useCasino();

const firstStuck = (operator) => eventually(async () => (await operator.all('/wallet-calls'))[0]);

/** A win whose credit the wallet keeps failing, until `mend`. */
async function owing(kind = 'error') {
  const house = await openHouse(casino);
  const player = await house.seat(WINS);
  const mend = house.wallet.fail({ type: 'credit' }, kind);
  const round = await player.play();
  const stuck = await firstStuck(house.operator);
  return { ...house, player, round, mend, stuck, path: `/wallet-calls/${stuck.transactionId}` };
}

const postpone = ({ transactionId }) =>
  eventually(async () => {
    // Not while an attempt is under way, whose failure would set the time again.
    const [, count] = await casino.sql(
      `UPDATE wallet_calls SET due_at = now() + interval '1 hour'
       WHERE id = $1 AND due_at < now() + interval '2 seconds' AND last_error IS NOT NULL`,
      [transactionId],
    );
    return count === 1;
  });

const changesOf = (operator) => operator.auditor.all('/audit/changes', { subject: 'wallet' });

it('keeps a credit queued and visible, and sends the same bytes until it arrives, once', async () => {
  const { operator, wallet, table, player, round, mend, stuck, quiet } = await owing();
  expect(round).toMatchObject({ status: 'settled', paid: 200, balance: null });
  expect(stuck).toMatchObject({
    type: 'credit',
    status: 'pending',
    playerId: player.playerId,
    roundId: round.id,
    amount: 200,
    debitId: null,
    lastError: 'status 500',
  });

  ok(
    await operator.patch(`/tables/${table.id}`, { minBet: 1000, status: 'closed', reason: 'Over' }),
  );
  wallet.failOnce({ type: 'credit' }, 'drop', 'first');
  mend();
  await quiet();

  const requests = wallet.requests({ type: 'credit' });
  expect(requests.length).toBeGreaterThanOrEqual(3);
  const sent = new Set(requests.map(({ headers, body }) => `${headers['webhook-id']} ${body}`));
  expect([...sent]).toEqual([`${stuck.transactionId} ${requests[0].body}`]);
  expect(wallet.balanceOf(player)).toBe(OPENING + 100);
  expect(await operator.all('/wallet-calls')).toEqual([]);
});

it.each([
  ['nonsense', 'status 200 without a whole balance'],
  ['drop', 'a dropped connection'],
  ['redirect', 'status 307'],
  ['flood', 'a reply of more than 16384 bytes'],
])('names the cause after %s', async (kind, cause) => {
  const { stuck, mend } = await owing(kind);
  mend();
  expect(stuck.lastError).toBe(cause);
});

it('waits longer after each failure, up to a minute', async () => {
  const { operator, stuck, path } = await owing();
  await postpone(stuck);
  for (const [failures, seconds] of [
    [0, 1],
    [3, 8],
    [5000, 60],
  ]) {
    await casino.sql('UPDATE wallet_calls SET attempts = $2 WHERE id = $1', [
      stuck.transactionId,
      failures,
    ]);
    const before = Date.now();
    const failedAt =
      Date.parse(ok(await operator.post(`${path}/retry`)).nextAttemptAt) - seconds * 1000;
    expect(failedAt).toBeGreaterThanOrEqual(before - 1);
    expect(failedAt).toBeLessThanOrEqual(Date.now() + 1);
  }
});

it('lists a stuck rollback with its debit', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const player = await seat(WINS);
  wallet.fail({ playerId: player.playerId });
  expect(verdict(await player.bet())).toBe('503 wallet_unavailable');
  const [{ transactionId: debitId }] = wallet.calls({ type: 'debit' });
  expect(await firstStuck(operator.auditor)).toMatchObject({
    type: 'rollback',
    debitId,
    amount: 100,
  });
  expect(verdict(await operator.post(`/wallet-calls/${debitId}/retry`))).toBe('404 not_found');
});

it('retries a call on request, and records who asked', async () => {
  const { operator, wallet, player, mend, stuck, path } = await owing();
  await postpone(stuck);
  mend();
  const delivered = ok(await operator.post(`${path}/retry`));
  expect(delivered).toMatchObject({ status: 'delivered', nextAttemptAt: null });
  expect(wallet.balanceOf(player)).toBe(OPENING + 100);

  expect(ok(await operator.post(`${path}/retry`))).toEqual(delivered);
  for (let sent = 0; sent < 2; sent++)
    expect(ok(await operator.post(`${path}/resolve`, { reason: 'Late' }))).toEqual({
      ...delivered,
      resolvedAt: expect.any(String),
      mayBePaidTwice: true,
    });
  expect(await changesOf(operator)).toMatchObject([
    {
      action: 'call_resolved_late',
      reason: 'Late',
      after: { transactionId: stuck.transactionId, status: 'delivered' },
    },
    {
      action: 'call_retried',
      keyId: expect.any(String),
      before: { transactionId: stuck.transactionId },
    },
    { action: 'connected', keyId: null },
  ]);
});

it('resolves a call with a reason, and never sends it again', async () => {
  const { operator, wallet, player, mend, stuck, path } = await owing();
  await postpone(stuck);
  mend();
  expect(verdict(await operator.post(`${path}/resolve`, {}))).toBe('400 invalid_request');
  const reason = "=1+1 paid by o'brien";
  expect(ok(await operator.post(`${path}/resolve`, { reason })).status).toBe('resolved');
  expect(ok(await operator.post(`${path}/retry`)).status).toBe('resolved');

  expect(wallet.balanceOf(player)).toBe(OPENING - 100);
  expect(await operator.all('/wallet-calls')).toEqual([]);
  expect(await changesOf(operator)).toMatchObject([
    {
      action: 'call_resolved',
      reason,
      before: { status: 'pending' },
      after: { status: 'resolved', amount: 200 },
    },
    { action: 'connected' },
  ]);
});

it('tells a repeated resolve from a second payment by other staff', async () => {
  const { operator, path } = await owing();
  const resolve = async (reason) =>
    ok(await operator.post(`${path}/resolve`, { reason })).mayBePaidTwice;

  expect([
    await resolve('Paid by Nora'),
    await resolve('Paid by Nora'),
    await resolve('Paid by Ola'),
  ]).toEqual([false, false, true]);
  expect((await changesOf(operator)).map(({ action }) => action)).toEqual([
    'call_resolved_late',
    'call_resolved',
    'connected',
  ]);
});

it('shows a resolve with its time, and in the player’s own data', async () => {
  const { operator, path, player } = await owing();
  const { resolvedAt } = ok(await operator.post(`${path}/resolve`, { reason: 'Paid by Nora' }));
  const lines = linesIn(await operator.read(`/audit/players/${player.playerId}/export`));

  expect(resolvedAt).toEqual(expect.any(String));
  expect(lines.filter(({ type }) => type === 'walletCallChange')).toMatchObject([
    { data: { action: 'call_resolved', reason: 'Paid by Nora', after: { resolvedAt } } },
  ]);
});

it('retries many calls at once, or none if an id is unknown', async () => {
  const { operator, wallet, seat, quiet } = await openHouse(casino);
  const players = [await seat(WINS), await seat(WINS), await seat(WINS)];
  for (const player of players) ok(await player.bet());
  await casino.app.get(RecoveryService).recover(operator.name, 'Restored');
  const ids = (await operator.all('/wallet-calls')).map(({ transactionId }) => transactionId);
  const retry = (transactionIds, as = operator) =>
    as.post('/wallet-calls/retry', { transactionIds, reason: 'Checked' });

  const refused = [
    await retry([...ids, randomUUID()]),
    await retry(ids, casino.operator),
    await retry([]),
    await retry(Array(1001).fill(ids[0])),
  ];
  expect(refused.map(({ status }) => status)).toEqual([404, 404, 400, 400]);
  expect(await operator.all('/audit/wallet-calls', { status: 'held' })).toHaveLength(3);

  ok(await operator.post(`/wallet-calls/${ids[0]}/resolve`, { reason: 'Paid' }));
  expect(ok(await retry([...ids, ids[1].toUpperCase()]))).toEqual({ retried: 2, skipped: 1 });
  await quiet();
  expect(players.map(wallet.balanceOf).sort((a, b) => a - b)).toEqual([
    OPENING - 100,
    OPENING,
    OPENING,
  ]);
  expect(
    wallet
      .calls({ type: 'credit' })
      .map(({ transactionId }) => transactionId)
      .sort(),
  ).toEqual(ids.slice(1).sort());
  expect(ok(await retry(ids))).toEqual({ retried: 0, skipped: 3 });
  expect(
    (await changesOf(operator)).filter(
      ({ action, reason }) => action === 'call_retried' && reason === 'Checked',
    ),
  ).toHaveLength(2);
});

it('warns of a second payment if an attempt under way succeeds after a resolve', async () => {
  const { operator, wallet, mend, path } = await owing();
  const credit = wallet.hold({ type: 'credit' });
  mend();
  const retrying = operator.post(`${path}/retry`);
  await credit.reached();
  await eventually(async () => (await changesOf(operator))[0].action === 'call_retried');
  const resolved = ok(await operator.post(`${path}/resolve`, { reason: 'Paid' }));
  expect(resolved).toMatchObject({ status: 'resolved', mayBePaidTwice: false });
  const find = (mayBePaidTwice) => operator.all('/audit/wallet-calls', { mayBePaidTwice });
  expect(await find(true)).toEqual([]);
  credit.release();
  await retrying;
  await eventually(async () => ok(await operator.post(`${path}/retry`)).status === 'delivered');
  expect(await find(true)).toMatchObject([
    { transactionId: resolved.transactionId, status: 'delivered', mayBePaidTwice: true },
  ]);
  expect(await find(false)).toMatchObject([{ type: 'debit', mayBePaidTwice: false }]);

  const [{ deliveredAt }] = await find(true);
  const within = (period) =>
    operator.all('/audit/wallet-calls', { mayBePaidTwice: true, ...period });
  expect(await within({ from: deliveredAt })).toHaveLength(1);
  expect(await within({ to: deliveredAt })).toEqual([]);
});

it('lets only the call’s own operator act on it', async () => {
  const { operator, player, path } = await owing();
  const body = { reason: 'Paid' };
  expect(await casino.operator.all('/wallet-calls')).toEqual([]);
  const answers = [
    await casino.operator.post(`${path}/retry`),
    await casino.operator.post(`${path}/resolve`, body),
    await operator.post(`/wallet-calls/${randomUUID()}/retry`),
    await operator.auditor.post(`${path}/retry`),
    await operator.auditor.post(`${path}/resolve`, body),
    await player.get('/wallet-calls'),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 403, 403, 403]);
});

it('holds the refunds of a recovery until each is retried', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const player = await seat(WINS);
  ok(await player.bet());
  await casino.app.get(RecoveryService).recover(operator.name, 'Restored');
  const held = await firstStuck(operator);
  expect(held).toMatchObject({ status: 'held', attempts: 0, nextAttemptAt: null, amount: 100 });
  expect(wallet.story(player)).toEqual(['debit 100']);
  ok(await operator.post(`/wallet-calls/${held.transactionId}/retry`));
  expect(wallet.balanceOf(player)).toBe(OPENING);
});

it('lists a debit that cannot be rolled back, and rolls back those behind it', async () => {
  const { operator, seat } = await openHouse(casino);
  await (await seat(WINS)).play();
  const [broken, abandoned] = [randomUUID(), randomUUID()];
  for (const [id, leftOut, age] of [
    [broken, 'roundId', '1 hour'],
    [abandoned, '', '1 minute'],
  ]) {
    await casino.sql(
      `INSERT INTO wallet_calls (operator_id, id, wallet_id, round_id, player_id, type, call, mac, status, created_at, due_at)
       SELECT $1, $2::uuid, wallet_id, $2::uuid, player_id, type, (call::jsonb || jsonb_build_object('transactionId', $2::uuid)) - $3::text,
              mac, 'pending', now(), now() - $4::interval
       FROM wallet_calls WHERE operator_id = $1 AND status = 'applied'`,
      [operator.name, id, leftOut, age],
    );
  }

  await eventually(async () => (await operator.all('/wallet-calls')).length === 2);
  expect(await operator.all('/wallet-calls')).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ transactionId: broken, lastError: 'it could not be rolled back' }),
      expect.objectContaining({ type: 'rollback', debitId: abandoned }),
    ]),
  );
});

it('lists a credit whose wallet is gone from the database', async () => {
  const { operator, seat } = await openHouse(casino);
  const player = await seat(WINS);
  const round = ok(await player.bet());
  await casino.tamper(`DELETE FROM operator_wallets WHERE operator_id = '${operator.name}'`);

  expect(await player.finish(round)).toMatchObject({ owed: 200 });
  expect((await firstStuck(operator)).lastError).toMatch(/^wallet \S+ is gone$/);
});
