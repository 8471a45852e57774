import { randomUUID } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { Keyring } from '../../src/infra/crypto/keyring';
import { Database } from '../../src/infra/db/database';
import { ORDINARY } from '../../src/infra/db/transaction-options';
import { hashOf } from '../../src/operators/auth/credentials';
import { ApiKey, KEY_MAC } from '../../src/operators/keys/api-key.entity';
import { KeysService } from '../../src/operators/keys/keys.service';
import { SCOPES } from '../../src/operators/keys/scopes';
import { useCasino } from '../support/casino';
import { eventually, keyHeader, ok, Operator, verdict } from '../support/client';
import { operations } from '../support/contract';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';

const casino = useCasino();
const reason = 'A test';

const keyWith = async (scopes, more = {}, name = 'acme') =>
  new Operator(casino.url, await casino.app.get(KeysService).create(name, { scopes, ...more }));

/** Each route that an auditor may not call, under the scope that it needs. */
const WRITES = {
  sessions: ['openSession', 'endSession'],
  money: ['deposit', 'withdraw', 'retryWalletCall', 'retryWalletCalls', 'resolveWalletCall'],
  players: ['changePlayer', 'excludePlayer', 'liftExclusion'],
  tables: [
    'createTable',
    'changeTable',
    'putTable',
    'createGame',
    'putGame',
    'createCurrency',
    'saveTheme',
    'deleteTheme',
    'saveLanguage',
    'changeLanguage',
    'deleteLanguage',
  ],
  policy: ['changeOperator'],
  rounds: ['voidRound', 'finishRound', 'createRoundLink'],
  promotions: ['createGrants', 'cancelGrant'],
  webhooks: [
    'createWebhook',
    'deleteWebhook',
    'enableWebhook',
    'testWebhook',
    'resendWebhookEvent',
  ],
  keys: ['listKeys', 'createKey', 'revokeKey'],
  operators: [
    'createOperator',
    'suspendOperator',
    'connectWallet',
    'disconnectWallet',
    'addWitness',
  ],
};

const LOBBY = [
  'listTables',
  'getTable',
  'listGames',
  'getGame',
  'getAnalysis',
  'listCurrencies',
  'getCurrency',
];

it('lets each scope through its own routes, and names the scope at every other', async () => {
  const forKeys = operations.filter(({ security = [] }) =>
    security.some((each) => each.operatorKey),
  );
  const holders = [
    ...(await Promise.all(SCOPES.map(async (scope) => [[scope], await keyWith([scope])]))),
    [SCOPES.filter((scope) => scope !== 'keys' && scope !== 'operators'), casino.operator],
    [['read'], casino.operator.auditor],
  ];
  expect(forKeys.length).toBeGreaterThan(50);
  for (const { operationId, method, template, 'x-scope': scope } of forKeys) {
    const needed =
      Object.keys(WRITES).find((each) => WRITES[each].includes(operationId)) ??
      (LOBBY.includes(operationId) ? 'lobby' : 'read');
    expect([operationId, scope, WRITES[needed] ? 'get' : method]).toEqual([
      operationId,
      needed,
      'get',
    ]);
    const path = template.replace(/\{\w+\}/g, randomUUID());
    for (const [held, holder] of holders) {
      const { status, body } = await holder.send(
        method,
        path,
        method === 'get' ? undefined : {},
        keyHeader(),
      );
      const refusal =
        status === 403 && body.scope ? [body.scope, body.detail.includes(`scope ${scope}`)] : null;
      expect([operationId, held, refusal]).toEqual([
        operationId,
        held,
        held.includes(scope) || (scope === 'lobby' && held.includes('read')) ? null : [scope, true],
      ]);
    }
  }
});

describe('/keys', () => {
  it('makes a key that works, lists it without the key, and revokes it', async () => {
    const admin = await keyWith(['keys', 'read', 'money'], { name: 'Admin' }, 'own');
    const made = ok(
      await admin.post('/keys', { name: 'Cashier', scopes: ['money', 'read', 'money'] }),
    );
    const cashier = new Operator(casino.url, made.key);
    expect(verdict(await cashier.deposit('p-1', 100))).toBe('201');
    const listed = await admin.all('/keys');
    expect(listed).toMatchObject([
      { name: 'Cashier', scopes: ['read', 'money'], revokedAt: null },
      { name: 'Admin' },
    ]);
    expect(JSON.stringify([listed, await admin.all('/audit/changes')])).not.toContain(made.key);

    expect(
      verdict(await (await keyWith(['keys'])).post(`/keys/${made.id}/revoke`, { reason })),
    ).toBe('404 not_found');
    const revoked = ok(await admin.post(`/keys/${made.id}/revoke`, { reason }));
    expect(ok(await admin.post(`/keys/${made.id}/revoke`, { reason }))).toEqual(revoked);
    expect(verdict(await cashier.deposit('p-1', 100))).toBe('401 unauthenticated');
    expect(await admin.all('/audit/changes', { subjectId: made.id })).toMatchObject([
      { action: 'revoked', keyName: 'Admin', reason },
      {
        action: 'created',
        keyName: 'Admin',
        after: { name: 'Cashier', scopes: ['read', 'money'] },
      },
    ]);
  });

  it('never grants more than its caller has, in scope or in time', async () => {
    const expiresAt = '2100-01-01T00:00:00.000Z';
    const admin = await keyWith(['keys', 'read'], { expiresAt });
    const make = (more) => admin.post('/keys', { name: 'Child', scopes: ['read'], ...more });
    expect((await make({ scopes: ['read', 'money'] })).body).toMatchObject({
      status: 403,
      scope: 'money',
    });
    expect(verdict(await make({ expiresAt: '2100-01-02' }))).toBe('403 forbidden');
    expect(verdict(await make({ expiresAt: '2020-01-01' }))).toBe('400 invalid_request');
    expect(ok(await make()).expiresAt).toBe(expiresAt);
  });

  it('lets read grant lobby, but neither lobby grant read, nor tables grant policy', async () => {
    const grant = async (held, scope) =>
      verdict(
        await (await keyWith(['keys', held])).post('/keys', { name: 'Child', scopes: [scope] }),
      );
    expect([
      await grant('read', 'lobby'),
      await grant('lobby', 'read'),
      await grant('tables', 'policy'),
    ]).toEqual(['201', '403 forbidden', '403 forbidden']);
  });

  it.each([
    ['operator', null, '200'],
    ['operator', ['read', 'tables'], '200'],
    ['operator', ['read', 'money'], '403 forbidden'],
    ['auditor', null, '403 forbidden'],
  ])(
    'keeps what an old key with the role %s and the scopes %j could do',
    async (role, scopes, expected) => {
      const [{ name: operatorId }, key] = [await casino.newOperator(), `vk_${randomUUID()}`];
      const unset = { revokedAt: null, name: null, expiresAt: null, partnerId: null };
      const fields = { ...unset, id: randomUUID(), operatorId, role, scopes, keyHash: hashOf(key) };
      const row = casino.app
        .get(Keyring)
        .signed(KEY_MAC, { ...fields, createdAt: new Date().toISOString() });
      await casino.app.get(Database).transaction(ORDINARY, (tx) => tx.insertIfNew(ApiKey, row));
      const old = new Operator(casino.url, key);
      expect(
        verdict(await old.patch('/operator', { policy: { oneOpenRound: true }, reason })),
      ).toBe(expected);
      expect(verdict(await old.get('/tables'))).toBe('200');
    },
  );

  it('stops at its expiry, and cannot be widened in the database', async () => {
    const brief = await keyWith(['read'], {
      name: 'Brief',
      expiresAt: new Date(Date.now() + 2500).toISOString(),
    });
    expect(verdict(await brief.get('/tables'))).toBe('200');
    await eventually(async () => verdict(await brief.get('/tables')) === '401 unauthenticated');
    for (const edit of ['expires_at = NULL', 'scopes = NULL'])
      await expect(casino.sql(`UPDATE api_keys SET ${edit} WHERE name = 'Brief'`)).rejects.toThrow(
        /refused/,
      );
    await casino.tamper(`UPDATE api_keys SET expires_at = NULL WHERE name = 'Brief'`);
    expect(verdict(await brief.get('/tables'))).toBe('401 unauthenticated');
  });
});

it('shows the key’s name on voids and transfers, with a transfer’s reference and reason', async () => {
  const staff = await keyWith(SCOPES, { name: '=Support' }, 'named');
  const table = await staff.createTable();
  const player = await casino.seatFor(table, 'T 9 T T', {}, staff);
  const { id } = ok(await player.bet());
  expect(ok(await staff.post(`/rounds/${id}/void`, { reason })).voidKeyName).toBe('=Support');
  const { real } = await staff.read('/audit/reports/revenue');
  expect(real).toMatchObject({
    voids: [{ keyName: '=Support' }],
    voidsByKey: [{ keyName: '=Support' }],
  });

  const note = { reference: 'pay-4711', reason: 'Goodwill,\nafter a fault' };
  const deposit = (body) =>
    staff.post(
      `/wallets/${player.playerId}/EUR/deposits`,
      { amount: 5, ...body },
      keyHeader('once'),
    );
  expect([
    verdict(await deposit(note)),
    verdict(await deposit(note)),
    verdict(await deposit({})),
  ]).toEqual(['201', '201', '422 idempotency_key_reused']);
  expect((await staff.entries(player.playerId)).slice(-2)).toMatchObject([
    { kind: 'refund', keyId: null, reference: null },
    { ...note, keyName: '=Support' },
  ]);
  const firstOf = async (path) => parse(await staff.read(path), { bom: true, columns: true })[0];
  expect(await firstOf('/audit/entries.csv')).toMatchObject({ ...note, keyName: "'=Support" });
  expect(await firstOf('/audit/reports/voids.csv')).toMatchObject({ keyName: "'=Support" });
});

describeOnPostgres('ventuno keys', () => {
  const keys = (...args) => ventuno(['keys', ...args], casino.env);
  const create = (...args) => keys('create', '--operator', 'cli', ...args);

  it('takes a name, scopes and an expiry, and refuses what makes no sense', async () => {
    const [made, ...refused] = await Promise.all([
      create('--name', 'Site', '--scopes', 'sessions, read', '--expires', '2100-01-01'),
      create('--scopes', 'everything'),
      create('--role', 'auditor', '--scopes', 'money'),
      create('--name', 'Nothing'),
    ]);
    expect(verdict(await new Operator(casino.url, made.stdout.trim()).get('/tables'))).toBe('200');
    expect(refused).toMatchObject(
      ['"everything" is not a scope', 'the scope read', '--scopes or --role'].map((cause) => ({
        status: 2,
        stderr: expect.stringContaining(cause),
      })),
    );
    expect((await keys('list', '--operator', 'cli')).stdout).toMatch(
      /^\S+ +cli +created .* in force until 2100-01-01T00:00:00.000Z +read,sessions +Site\n$/,
    );
  });
});
