// A generated client may send null for every field that its user did not set.
import { randomUUID } from 'node:crypto';
import { useCasino } from '../support/casino';
import { keyHeader, ok, verdict } from '../support/client';
import { document } from '../support/contract';

const casino = useCasino();
const reason = 'Nothing else';

/** `fields`, and null for each other field of that schema. */
const withNulls = (name, fields = {}) => ({
  ...Object.fromEntries(
    Object.keys(document.components.schemas[name].properties).map((field) => [field, null]),
  ),
  ...fields,
});

it('takes a request with nulls for a repeat of the request without them', async () => {
  const { operator } = casino;
  const player = await operator.seat(await operator.createTable(), { playerId: 'p' });
  const [amount, expiresAt] = [100, '2099-01-01'];
  const grants = { playerIds: ['p'], currency: 'EUR', amount, count: 1, expiresAt, reason };
  const bets = [withNulls('Bet', { amount })];

  for (const [caller, path, plain, padded] of [
    [player, '/rounds', { bets: [{ amount }] }, withNulls('NewRound', { bets })],
    [operator, '/wallets/p/EUR/deposits', { amount }, withNulls('NewTransfer', { amount })],
    [operator, '/grants', grants, withNulls('NewGrants', grants)],
  ]) {
    const key = keyHeader();
    ok(await caller.post(path, plain, key));
    const again = await caller.post(path, padded, key);
    expect([verdict(again), again.headers['idempotent-replayed']]).toEqual(['201', 'true']);
  }
});

it('changes and removes nothing for a null', async () => {
  const operator = await casino.newOperator();
  const table = await operator.createTable({ settings: ['sound'], chips: [200], turnSeconds: 9 });
  const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 500 }];
  const policy = { oneOpenRound: true, sessionLossCaps: [{ currency: 'EUR', amount: 900 }] };
  const inPolicy = { policy: withNulls('Policy', { oneOpenRound: true }) };

  for (const [path, name, set, same] of [
    [`/tables/${table.id}`, 'TableChange', { status: 'closed' }, { turnSeconds: 9 }],
    ['/players/p', 'ProtectionChange', { limits, timeZone: 'Europe/Rome' }, { limits }],
    ['/players/p', 'ProtectionChange', { limits }, { timeZone: 'Europe/Rome' }],
    ['/operator', 'OperatorChange', { status: 'closed', policy }, inPolicy],
  ]) {
    const before = ok(await operator.patch(path, { ...set, reason }));
    expect(ok(await operator.patch(path, withNulls(name, { ...same, reason })))).toEqual(before);
  }
});

it('keeps each rule of `basedOn` that is null', async () => {
  const create = async (fields) =>
    ok(await casino.operator.post('/games', { ...fields, allowPlayerAdvantage: true }));
  const sideBets = [{ kind: 'pair', pays: { identical: 25, sameColour: 12, mixed: 6 } }];
  const base = await create({ id: 'base', rules: { charlieCards: 7, sideBets } });
  const rules = withNulls('RuleChanges', { decks: 8 });
  const game = await create(withNulls('NewGame', { id: 'eight', basedOn: 'base', rules }));
  expect(game.rules).toEqual({ ...base.rules, decks: 8 });
});

it('takes null for a body that may be left out', async () => {
  const path = `/wallet-calls/${randomUUID()}/retry`;
  const reply = await casino.operator.post(path, 'null', { 'Content-Type': 'application/json' });
  expect(verdict(reply)).toBe(verdict(await casino.operator.post(path, {})));
  expect(reply.status).toBe(404);
});
