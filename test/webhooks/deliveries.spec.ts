import { startReceiver } from '../../examples/webhooks/receiver';
import { AllowedHosts } from '../../src/infra/config/allowed-hosts';
import { Settings } from '../../src/infra/config/settings';
import { RestoreGuard } from '../../src/infra/db/restores/restore-guard';
import { ChangesService } from '../../src/operators/changes.service';
import { Database } from '../../src/infra/db/database';
import { ORDINARY } from '../../src/infra/db/transaction-options';
import { KeysService } from '../../src/operators/keys/keys.service';
import { PartnersService } from '../../src/partners/partners.service';
import { useCasino } from '../support/casino';
import { eventually, ok, Operator, verdict } from '../support/client';
import { freePort } from '../support/ports';
import { openHouse, WINS } from '../wallet/outside';
import { ALLOW_LOOPBACK, subscribe } from './endpoint';

const casino = useCasino(ALLOW_LOOPBACK);
const reason = 'A test';
const EXCLUSIONS = ['player.excluded'];

const keyOf = async ({ name }, scopes, more = {}) =>
  new Operator(casino.url, await casino.app.get(KeysService).create(name, { scopes, ...more }));

async function newEndpoint(events = EXCLUSIONS) {
  const operator = await casino.newOperator();
  return [operator, await subscribe(operator, events)];
}

/** Puts many exclusions in the books at once. */
function excludeMany({ name: operatorId }, count) {
  const changes = Array.from({ length: count }, (_, index) => ({
    ...{ subject: 'player', subjectId: `p-${index}`, action: 'excluded' },
    after: { id: crypto.randomUUID(), kind: 'operator', until: null },
  }));
  return casino.app
    .get(Database)
    .transaction(ORDINARY, (tx) =>
      casino.app.get(ChangesService).recordAll(tx, { operatorId, keyId: null }, changes),
    );
}

it('shows the secret once, keeps the URL’s path from the books and from auditors, and hides a webhook from other operators', async () => {
  const [operator, { id, path, secret, url }] = await newEndpoint();
  const listed = await operator.auditor.all('/webhooks');
  const { origin } = new URL(url);
  expect([await operator.read(path), await operator.auditor.read(path)]).toMatchObject([
    { url },
    { url: origin },
  ]);
  expect(listed).toMatchObject([{ id, url: origin, events: EXCLUSIONS, status: 'enabled' }]);
  expect(JSON.stringify([listed, await casino.sql('TABLE webhooks')])).not.toContain(
    secret.slice(6),
  );
  for (const [method, suffix] of [
    ['get', ''],
    ['get', '/deliveries'],
    ['post', '/test'],
    ['post', '/enable'],
    ['delete', ''],
  ])
    expect(verdict(await casino.operator.send(method, path + suffix))).toBe('404 not_found');

  ok(await operator.send('delete', `${path}?reason=Done`));
  expect([await operator.all('/webhooks'), verdict(await operator.post(`${path}/test`))]).toEqual([
    [],
    '404 not_found',
  ]);
  const changes = await operator.all('/audit/changes', { subject: 'webhook' });
  expect(changes).toMatchObject([{ action: 'deleted', reason: 'Done' }, { action: 'created' }]);
  expect(JSON.stringify(changes)).not.toContain('t0ken');
  await expect(
    casino.sql(`UPDATE webhooks SET status = 'enabled' WHERE id = $1`, [id]),
  ).rejects.toThrow('stays deleted');
});

it('refuses a key without read, a host that is not allowed, a bad request and an eleventh webhook', async () => {
  const [operator, { url, path }] = await newEndpoint();
  const create = (fields, by = operator) =>
    by.post('/webhooks', { url, events: EXCLUSIONS, ...fields });
  const blind = await keyOf(operator, ['webhooks']);
  for (const reply of [await create({}, blind), await blind.post(`${path}/deliveries/any/resend`)])
    expect(reply.body).toMatchObject({ status: 403, scope: 'read' });

  for (const bad of [
    url.replace('127.0.0.1', 'localhost'),
    url.replace('//', '//user:pw@'),
    `${url}#part`,
    'ftp://127.0.0.1/',
  ])
    expect((await create({ url: bad })).body.errors).toMatchObject([{ field: 'url' }]);
  for (const fields of [{ events: [] }, { events: ['round.began'] }, { minPayout: 100 }])
    expect((await create(fields)).body.errors).toMatchObject([{ field: Object.keys(fields)[0] }]);

  const verdicts = await Promise.all(
    Array.from({ length: 10 }, async () => verdict(await create({}))),
  );
  expect(verdicts.sort()).toEqual([...Array(9).fill('201'), '422 limit_exceeded']);
});

it('sends a test event that the example receiver accepts', async () => {
  const [operator, port, events] = [await casino.newOperator(), await freePort(), []];
  const { id, secret } = ok(
    await operator.post('/webhooks', { url: `http://127.0.0.1:${port}`, events: EXCLUSIONS }),
  );
  const test = async () => ok(await operator.post(`/webhooks/${id}/test`));
  expect(await test()).toMatchObject({
    status: 'failed',
    lastError: 'a refused connection',
    nextAttemptAt: null,
  });
  expect(await operator.read(`/webhooks/${id}`)).toMatchObject({ failingSince: null });

  const receiver = await startReceiver({ secret, port, onEvent: (event) => events.push(event) });
  try {
    const { eventId } = await test();
    expect(ok(await operator.post(`/webhooks/${id}/deliveries/${eventId}/resend`))).toMatchObject({
      status: 'delivered',
      attempts: 2,
    });
    expect(events).toMatchObject([{ id: eventId, type: 'webhook.test', data: { webhookId: id } }]);
    expect((await fetch(receiver.url, { method: 'POST', body: '{}' })).status).toBe(401);
  } finally {
    receiver.close();
  }
});

it('sends the same bytes at each attempt, follows no redirect, and logs no reply’s body', async () => {
  const [operator, endpoint] = await newEndpoint();
  endpoint.answer = (_, response) => (
    response.setHeader('Location', endpoint.url).setHeader('Retry-After', '600'),
    307
  );
  ok(await operator.exclude('p'));
  const failed = await endpoint.logged(({ attempts }) => attempts > 0);
  expect(failed).toMatchObject({ status: 'pending', lastStatus: 307, lastError: 'status 307' });
  expect(Date.parse(failed.nextAttemptAt) - Date.parse(failed.lastAttemptAt)).toBe(600_000);

  endpoint.answer = () => 200;
  ok(await operator.post(`${endpoint.path}/enable`));
  await endpoint.logged(({ status }) => status === 'delivered');
  const resent = ok(await operator.post(`${endpoint.path}/deliveries/${failed.eventId}/resend`));
  expect(resent).toMatchObject({ attempts: 3, lastStatus: 200, lastError: null });
  expect(endpoint.bodies).toEqual(Array(3).fill(failed.body));
  expect(
    JSON.stringify([failed, await casino.sql('TABLE webhook_deliveries'), casino.logged]),
  ).not.toContain('PRIVATE');
  expect(verdict(await operator.post(`${endpoint.path}/deliveries/unknown/resend`))).toBe(
    '404 not_found',
  );
});

it('disables an endpoint that stays down, with an alarm and a bounded backlog, and lets it catch up', async () => {
  const [operator, endpoint] = await newEndpoint();
  const watcher = await subscribe(operator, ['alarm.raised']);
  endpoint.answer = () => 500;
  await excludeMany(operator, 1050);
  for (const job of ['sealing', 'collecting webhook events']) await casino.runJob(job);
  await eventually(async () => (await operator.read(endpoint.path)).failingSince);
  await casino.sql(
    `UPDATE webhooks SET failing_since = now() - interval '24 hours' WHERE id = $1`,
    [endpoint.id],
  );
  await eventually(async () => (await operator.read(endpoint.path)).status === 'disabled');

  const { alarms } = await operator.read('/audit/status');
  expect(alarms).toEqual([
    { kind: 'webhook_disabled', id: endpoint.id, detail: expect.stringContaining('status 500') },
  ]);
  await casino.runJob('announcing alarms');
  expect((await watcher.received())[0].data).toEqual(alarms[0]);
  ok(await operator.exclude('meanwhile'));
  expect(await endpoint.log({ status: 'pending' })).toHaveLength(1000);

  const taken = new Set();
  endpoint.answer = ({ data }) => (taken.add(data.playerId), 204);
  expect(ok(await operator.post(`${endpoint.path}/enable`))).toMatchObject({
    status: 'enabled',
    disabledReason: null,
  });
  await eventually(() => taken.size === 1051);
  expect([(await operator.read('/audit/status')).alarms, watcher.events.length]).toEqual([[], 1]);
  ok(await operator.send('delete', endpoint.path));
  await casino.runJob('dropping old webhook deliveries');
  expect(
    await casino.sql('SELECT id FROM webhook_deliveries WHERE webhook_id = $1', [endpoint.id]),
  ).toEqual([]);
}, 120_000);

it('disables at 410, gives an event up at its hundredth attempt, and prunes only what has ended', async () => {
  const [operator, endpoint] = await newEndpoint();
  endpoint.answer = (_, response) => (response.setHeader('Retry-After', '600'), 500);
  await excludeMany(operator, 2);
  await eventually(
    async () => (await endpoint.log()).filter(({ attempts }) => attempts > 0).length === 2,
  );
  const [first, second] = await endpoint.log();
  endpoint.answer = () => 410;
  await casino.sql('UPDATE webhook_deliveries SET attempts = 99, due_at = now() WHERE id = $1', [
    first.eventId,
  ]);
  await endpoint.logged(({ status }) => status === 'failed');
  expect((await operator.read(endpoint.path)).disabledReason).toContain('410');

  await casino.runJob('dropping old webhook deliveries');
  expect(await endpoint.log()).toHaveLength(2);
  await casino.sql(
    `UPDATE webhook_deliveries SET created_at = '2020-01-01', attempted_at = '2020-01-01' WHERE webhook_id = $1`,
    [endpoint.id],
  );
  await casino.runJob('dropping old webhook deliveries');
  expect(await endpoint.log()).toMatchObject([{ eventId: second.eventId, status: 'pending' }]);
});

it('lets a slow endpoint delay no play, payout, other webhook or other operator', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const [slow, sibling] = [
    await subscribe(operator, EXCLUSIONS),
    await subscribe(operator, ['round.ended']),
  ];
  const [neighbour, quick] = await newEndpoint();
  slow.answer = () => new Promise(() => undefined);
  await excludeMany(operator, 400);
  await slow.received(32);

  const player = await seat(WINS);
  await player.play();
  ok(await neighbour.exclude('p'));
  await Promise.all([quick.received(), sibling.received()]);
  expect(wallet.balanceOf(player)).toBe(10_100);
  // Those came later, and arrived while most of the slow endpoint's events had not yet been tried.
  expect(slow.events.length).toBeLessThan(200);
  ok(await operator.send('delete', slow.path));
});

it('sends nothing that was forged, and nothing through an edited webhook', async () => {
  const [operator, endpoint] = await newEndpoint();
  const { eventId } = ok(await operator.post(`${endpoint.path}/test`));
  await casino.sql(
    `UPDATE webhook_deliveries SET body = replace(body, 'webhook.test', 'round.ended') WHERE id = $1`,
    [eventId],
  );
  expect(
    ok(await operator.post(`${endpoint.path}/deliveries/${eventId}/resend`)).lastError,
  ).toContain('no server wrote');
  expect(endpoint.events).toHaveLength(1);

  for (const edit of [
    `url = url || '2'`,
    `events = '["round.ended"]'`,
    `events = '7'`,
    'key_id = id',
  ]) {
    const edited = await subscribe(operator, EXCLUSIONS);
    await casino.sql(`UPDATE webhooks SET ${edit} WHERE id = $1`, [edited.id]);
    await casino.runJob('collecting webhook events');
    expect(verdict(await operator.post(`${edited.path}/test`))).toBe('404 not_found');
    expect(verdict(await operator.post(`${edited.path}/enable`))).toBe('403 forbidden');
    expect(edited.events).toEqual([]);
  }
  expect((await operator.read('/audit/status')).alarms).toMatchObject(
    Array(4).fill({ detail: expect.stringContaining('edited') }),
  );
});

it('checks the allowed hosts when it sends, and sends nothing while play is halted', async () => {
  const [operator, endpoint] = await newEndpoint();
  const test = () => operator.post(`${endpoint.path}/test`);
  const hosts = jest.replaceProperty(
    casino.app.get(Settings),
    'allowedHosts',
    new AllowedHosts(''),
  );
  expect(ok(await test().finally(() => hosts.restore())).lastError).toContain(
    'VENTUNO_ALLOWED_HOSTS',
  );

  const guard = casino.app.get(RestoreGuard);
  Object.defineProperty(guard, 'halt', {
    configurable: true,
    get: () => 'lost_commits',
    set: () => undefined,
  });
  try {
    await casino.sql(
      `UPDATE webhook_deliveries SET status = 'pending', due_at = now() WHERE webhook_id = $1`,
      [endpoint.id],
    );
    await casino.runJob('delivering webhook events');
    expect([verdict(await test()), endpoint.events]).toEqual(['503 unavailable', []]);
  } finally {
    Object.defineProperty(guard, 'halt', { value: null, writable: true });
  }
  await endpoint.received();
});

it('ends with the key that made it, unless what the key issued is kept', async () => {
  const operator = await casino.newOperator();
  const [admin, maker] = [
    await keyOf(operator, ['keys']),
    await keyOf(operator, ['keys', 'read', 'webhooks']),
  ];
  const child = new Operator(
    casino.url,
    ok(await maker.post('/keys', { name: 'Child', scopes: ['read', 'webhooks'] })).key,
  );
  const [own, ofChild, other] = [
    await subscribe(maker, EXCLUSIONS),
    await subscribe(child, EXCLUSIONS),
    await subscribe(operator, EXCLUSIONS),
  ];
  const revoke = async (more) =>
    ok(await admin.post(`/keys/${own.keyId}/revoke`, { reason, ...more })).deletedWebhookIds.sort();

  expect(await revoke({ keepIssued: true })).toEqual([]);
  expect(ok(await operator.post(`${own.path}/test`)).status).toBe('delivered');
  expect(await revoke({})).toEqual([own.id, ofChild.id].sort());
  expect(await operator.all('/webhooks')).toMatchObject([{ id: other.id }]);
});

it('stops when the key that made it expires', async () => {
  const operator = await casino.newOperator();
  const expiresAt = new Date(Date.now() + 2500).toISOString();
  const brief = await keyOf(operator, ['read', 'webhooks'], { expiresAt });
  const endpoint = await subscribe(brief, EXCLUSIONS);
  await eventually(async () => (await brief.get('/webhooks')).status === 401);
  ok(await operator.exclude('p'));
  expect(
    await eventually(async () => (await operator.read(endpoint.path)).disabledReason),
  ).toContain('expired');
  expect(endpoint.events).toEqual([]);
});

it('ends when its partner loses the operator', async () => {
  const [partner, operator] = [await casino.newPartner(), await casino.newOperator()];
  const assign = (partnerId) =>
    casino.app.get(PartnersService).assign(operator.name, partnerId, {});
  await assign(partner.partnerId);
  const [ofPartner, own] = [
    await subscribe(partner.at(operator.name), EXCLUSIONS),
    await subscribe(operator, EXCLUSIONS),
  ];
  expect((await assign(null)).deletedWebhookIds).toEqual([ofPartner.id]);
  expect(await operator.all('/webhooks')).toMatchObject([{ id: own.id }]);
});

it('does not let an operator’s own key delete its partner’s webhook', async () => {
  const partner = await casino.newPartner();
  const operator = partner.at(ok(await partner.post('/operators', { id: 'guarded' })).id);
  const { path } = await subscribe(operator, EXCLUSIONS);
  const own = await keyOf(operator, ['read', 'webhooks']);
  expect(verdict(await own.send('delete', path))).toBe('403 forbidden');
  expect(verdict(await operator.send('delete', path))).toBe('204');
});
