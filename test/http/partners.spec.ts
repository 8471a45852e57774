import { randomUUID } from 'node:crypto';
import { PartnersService } from '../../src/partners/partners.service';
import { useCasino } from '../support/casino';
import { eventually, keyHeader, ok, Operator, verdict } from '../support/client';
import { operations } from '../support/contract';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';
import { startWitness } from '../trust/witness';
import { openWallet, WINS } from '../wallet/outside';

const casino = useCasino({ VENTUNO_ALLOWED_HOSTS: '127.0.0.1' });
const reason = 'A test';

async function operatorOf(partner, id = randomUUID()) {
  ok(await partner.post('/operators', { id }));
  return partner.at(id);
}

const keyMadeBy = async (maker, scopes = ['read']) =>
  new Operator(casino.url, ok(await maker.post('/keys', { name: 'Made', scopes })).key);

const idsOf = async (partner) =>
  (await partner.all('/operators', { limit: 2 })).map(({ id }) => id);
const assign = (operator, partner, more = {}) =>
  casino.app.get(PartnersService).assign(operator.name, partner?.partnerId ?? null, more);

it('makes operators, plays at one, and names the partner’s key in its changes', async () => {
  const partner = await casino.newPartner();
  const made = [await operatorOf(partner), await operatorOf(partner), await operatorOf(partner)];
  expect((await idsOf(partner)).sort()).toEqual(made.map(({ name }) => name).sort());
  for (const id of [made[0].name, 'acme', 'demo'])
    expect(verdict(await partner.post('/operators', { id }))).toBe('409 already_exists');

  const [roma, milano] = made;
  const round = await (await roma.seat(await roma.createTable())).play();
  expect(await roma.replay(round.id)).toMatchObject({ verified: true });
  expect(await milano.all('/tables')).toEqual([]);
  const { id: keyId } = await partner.read('/keys/current');
  const changes = await roma.all('/audit/changes');
  expect(changes.map(({ action }) => action)).toEqual(
    expect.arrayContaining(['admitted', 'assigned', 'created']),
  );
  for (const change of changes) expect(change).toMatchObject({ keyId, keyName: 'Head office' });
});

it('answers every route with 404 for another partner’s operator, as for none at all', async () => {
  const [partner, rival] = [await casino.newPartner(), await casino.newPartner()];
  const { name } = await operatorOf(partner);
  const routes = operations.filter((operation) => operation['x-scope']);
  const forPartner = ['createOperator', 'listOperators', 'getPartnerReport', 'suspendOperator'];
  expect(routes.length).toBeGreaterThan(60);
  for (const { operationId, method, template } of routes) {
    if (forPartner.includes(operationId)) continue;
    const path = template.replace(/\{\w+\}/g, randomUUID());
    for (const other of [name, 'acme', 'nobody']) {
      const { status, body } = await rival
        .at(other)
        .send(method, path, method === 'get' ? undefined : {}, keyHeader());
      expect([operationId, status, body.detail]).toEqual([
        operationId,
        404,
        `There is no operator ${other}.`,
      ]);
    }
  }
  expect(verdict(await rival.patch(`/operators/${name}`, { suspended: true, reason }))).toBe(
    '404 not_found',
  );
  expect(await idsOf(rival.at(name))).toEqual([]);
  expect((await rival.at(name).read('/partner/report')).operators).toEqual([]);
  expect(verdict(await rival.at(`partner:${partner.partnerId}`).get('/keys'))).toBe(
    '400 invalid_request',
  );
  expect((await rival.get('/tables')).body.errors).toMatchObject([{ field: 'Ventuno-Operator' }]);
});

it('keeps an operator’s own key to that operator, and away from the partner’s powers', async () => {
  const partner = await casino.newPartner();
  const [roma, milano] = [await operatorOf(partner), await operatorOf(partner)];
  const own = await keyMadeBy(roma, ['read', 'keys', 'operators']);
  expect(verdict(await own.at(roma.name).get('/tables'))).toBe('200');
  expect(verdict(await own.at(milano.name).get('/tables'))).toBe('404 not_found');
  for (const { method, template, tags } of operations.filter(({ tags }) =>
    tags.includes('Partners'),
  )) {
    const reply = await own.send(
      method,
      template.replace(/\{\w+\}/, roma.name),
      method === 'get' ? undefined : {},
    );
    expect([tags, template, verdict(reply)]).toEqual([tags, template, '403 forbidden']);
  }
  const { id } = await partner.read('/keys/current');
  expect(verdict(await own.post(`/keys/${id}/revoke`, { reason }))).toBe('403 forbidden');
  expect(verdict(await roma.get('/tables'))).toBe('200');
});

it('gives a new key all of the partner’s operators, and revokes it with all that it issued', async () => {
  const partner = await casino.newPartner();
  const roma = await operatorOf(partner);
  const table = await roma.createTable();
  const second = await keyMadeBy(partner, ['read', 'keys', 'operators', 'sessions']);
  const third = await keyMadeBy(second, ['read', 'keys']);
  const milano = await operatorOf(second);
  const issued = await keyMadeBy(third.at(roma.name));
  const player = await second.at(roma.name).seat(table, { balance: 0 });
  expect(verdict(await third.at(milano.name).get('/tables'))).toBe('200');
  expect(verdict(await third.at(roma.name).post('/tables', {}))).toBe('403 forbidden');

  const { id } = await second.read('/keys/current');
  const revoked = ok(await partner.post(`/keys/${id}/revoke`, { reason }));
  expect([revoked.revokedKeys.length, revoked.endedSessionIds]).toEqual([2, [player.session.id]]);
  for (const key of [second.at(roma.name), third.at(milano.name), issued])
    expect(verdict(await key.get('/tables'))).toBe('401 unauthenticated');
  expect(verdict(await partner.at(milano.name).get('/tables'))).toBe('200');
});

it('suspends new bets, which the operator cannot undo, and lets an open round end', async () => {
  const partner = await casino.newPartner();
  const roma = await operatorOf(partner);
  const player = await casino.seatFor(await roma.createTable(), WINS, {}, roma);
  const round = ok(await player.bet());
  const suspend = async (suspended) =>
    ok(await partner.patch(`/operators/${roma.name}`, { suspended, reason }));
  expect(await suspend(true)).toMatchObject({ status: 'open', suspended: true });
  expect(await player.finish(round)).toMatchObject({ paid: 200, balance: 10_100 });
  ok(await roma.patch('/operator', { status: 'open', reason }));
  expect(verdict(await player.bet())).toBe('409 table_closed');
  expect((await player.read('/sessions/current')).betting.reason).toBe('table_closed');
  await suspend(false);
  expect(verdict(await player.bet())).toBe('201');
});

it('moves an operator between partners, and ends the former partner’s access', async () => {
  const [first, second, operator] = [
    await casino.newPartner(),
    await casino.newPartner(),
    await casino.newOperator(),
  ];
  await assign(operator, first);
  const issued = await keyMadeBy(first.at(operator.name));
  ok(await first.patch(`/operators/${operator.name}`, { suspended: true, reason }));
  await assign(operator, second);
  expect(verdict(await first.at(operator.name).get('/tables'))).toBe('404 not_found');
  expect(verdict(await issued.get('/tables'))).toBe('401 unauthenticated');
  expect(await operator.read('/operator')).toMatchObject({ suspended: false });
  expect([await idsOf(first), await idsOf(second)]).toEqual([[], [operator.name]]);
  expect(await idsOf(await keyMadeBy(first))).toEqual([]);

  const { refusedKeys } = await assign(operator, first);
  expect(refusedKeys).toHaveLength(1);
  expect(await idsOf(await keyMadeBy(first))).toEqual([operator.name]);
});

it('gives no access through a forged partner or a forged copy of a key', async () => {
  const [partner, victim] = [await casino.newPartner(), await casino.newOperator()];
  const { name } = await operatorOf(partner);
  await casino.tamper(
    `UPDATE operators SET partner_id = '${partner.partnerId}' WHERE id = '${victim.name}'`,
  );
  await casino.sql(`INSERT INTO api_keys SELECT copy.* FROM api_keys k,
    jsonb_populate_record(k, '{"operator_id": "${victim.name}"}') copy WHERE k.operator_id = '${name}'`);
  for (const key of [partner, await keyMadeBy(partner)]) {
    expect(verdict(await key.at(victim.name).get('/tables'))).toBe('404 not_found');
    expect(await idsOf(key)).toEqual([name]);
  }
});

it('connects a wallet and a witness, only at an allowed host', async () => {
  const roma = await operatorOf(await casino.newPartner());
  const wallet = await openWallet();
  const { url, secret } = wallet;
  const elsewhere = url.replace('127.0.0.1', 'localhost');
  expect((await roma.put('/operator/wallet', { url: elsewhere })).body.detail).toContain(
    'VENTUNO_ALLOWED_HOSTS',
  );
  ok(await roma.deposit('saver', 100));
  expect(ok(await roma.put('/operator/wallet', { url, secret }))).toEqual({
    url,
    secret,
    hiddenCurrencies: ['EUR'],
  });
  expect(await roma.read('/operator/wallet')).toEqual({ url });
  const player = await casino.seatFor(await roma.createTable(), WINS, { balance: 0 }, roma);
  await player.play();
  expect(wallet.balanceOf(player)).toBe(10_100);
  expect(JSON.stringify(await roma.all('/audit/changes'))).not.toContain(secret);
  ok(await roma.send('delete', '/operator/wallet'));
  expect(verdict(await roma.get('/operator/wallet'))).toBe('404 not_found');

  const witness = await startWitness('witness.example/w', player.session.verifierKey);
  try {
    const add = (at) => roma.post('/operator/witnesses', { key: witness.key, url: at });
    expect(verdict(await add(elsewhere))).toBe('400 invalid_request');
    expect(ok(await add(witness.url)).verifierKey).toBe(player.session.verifierKey);
    expect(verdict(await add(`${witness.url}/moved`))).toBe('409 already_exists');
    await eventually(async () => (await roma.read('/audit/status')).witnesses[0].cosignedAt);
  } finally {
    await witness.close();
  }
});

it('reports revenue and status across the partner’s operators', async () => {
  const partner = await casino.newPartner();
  const operators = [await operatorOf(partner, 'report-a'), await operatorOf(partner, 'report-b')];
  for (const [index, operator] of operators.entries()) {
    ok(await operator.post('/currencies', { code: 'GEM', decimals: index }));
    for (const currency of ['EUR', 'GEM', 'FUN'])
      await (
        await casino.seatFor(await operator.createTable({ currency }), WINS, {}, operator)
      ).play(100 * (index + 1));
  }
  const report = await partner.read('/partner/report');
  expect(report.totals).toMatchObject([
    { currency: 'EUR', rounds: 2, stakes: 300, grossGamingRevenue: -300 },
  ]);
  for (const [index, operator] of operators.entries())
    expect(report.operators[index]).toMatchObject({
      operator: { id: operator.name, suspended: false },
      revenue: (await operator.read('/audit/reports/revenue')).real.totals,
      status: { alarms: [], owed: [] },
    });
  expect((await partner.read('/partner/report', { to: '2020-01-01' })).totals).toEqual([]);
});

describeOnPostgres('the command line', () => {
  it('creates a partner, assigns an operator, and lists and revokes the key', async () => {
    const run = async (line) => {
      const { status, stdout, stderr } = await ventuno(line.split(' '), casino.env);
      return status === 0 ? stdout.trim() : `${status}: ${stderr.trim()}`;
    };
    const { name } = await casino.newOperator();
    expect(await run(`partners assign agg --operator ${name}`)).toMatch(/^2: .*agg/);
    const key = await run('partners create agg');
    const operator = new Operator(casino.url, key).at(name);
    await run(`partners assign agg --operator ${name}`);
    expect(verdict(await operator.get('/tables'))).toBe('200');
    expect(await run('partners list')).toContain(`agg  ${name}`);
    const listed = JSON.parse(await run('keys list --json')).filter(
      ({ partnerId }) => partnerId === 'agg',
    );
    expect(listed).toMatchObject([{ name: 'Partner agg', revokedAt: null }]);
    expect(await run(`keys revoke ${listed[0].id}`)).toContain('of partner:agg is revoked');
    expect(verdict(await operator.get('/tables'))).toBe('401 unauthenticated');
  });
});
