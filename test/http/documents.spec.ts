import { RoundLinksService } from '../../src/audit/documents/round-links.service';
import { KeysService } from '../../src/operators/keys/keys.service';
import { RevocationsService } from '../../src/operators/keys/revocations.service';
import { openCasino, useCasino } from '../support/casino';
import { ok, Operator, verdict } from '../support/client';
import { event, ofRound } from '../support/edits';

const casino = useCasino();
const reason = 'Case 4711';
const WINS = 'T 9 T T';
const DAY_MS = 86_400_000;

const share = ({ id }, more, by = casino.operator) =>
  by.post(`/rounds/${id}/links`, { reason, ...more });
const tokenOf = ({ url }) => new URL(url).hash.slice(1);
const open = (token, locale) => casino.anyone.post('/round-document', { token, locale });
const documentOf = async (...given) => ok(await open(tokenOf(ok(await share(...given)))));
const seat = async (options) => casino.seatFor(await casino.operator.createTable(), WINS, options);
const inMs = (ms) => new Date(Date.now() + ms).toISOString();

it('shows a player their round with no key, in their language, and records who made the link', async () => {
  const round = await (await seat({ playerId: 'ada', locale: 'it' })).play(500);
  ok(await casino.operator.put('/languages/it', { sentences: { 'document.title': 'Verbale' } }));
  await casino.operator.sealed();
  const link = ok(await share(round));
  expect(link.url).toMatch(new RegExp(`^${casino.url}/round\\?locale=it#vl_[\\w-]+$`));
  expect(Math.round((Date.parse(link.expiresAt) - Date.now()) / DAY_MS)).toBe(30);

  const { events, fairness, receipt } = round;
  expect(ok(await open(tokenOf(link)))).toMatchObject({
    playerId: 'ada',
    round: { events, fairness, receipt, staked: 500, paid: 1000, balance: null },
    locale: 'it',
    translations: [{ locale: 'it', sentences: { 'document.title': 'Verbale' } }],
    checks: ['commitment', 'cards', 'actions', 'payouts', 'ledger', 'log'].map((name) => ({
      name,
      ok: true,
    })),
  });
  expect(await casino.operator.all('/audit/changes', { subjectId: round.id })).toMatchObject([
    { action: 'link_created', reason, after: { playerId: 'ada', expiresAt: link.expiresAt } },
  ]);
  expect(
    JSON.stringify([casino.logged, await casino.operator.all('/audit/changes')]),
  ).not.toContain(tokenOf(link));
  expect(ok(await share(round, { locale: 'de' })).url).toContain('?locale=de#');
  expect(ok(await open(tokenOf(link), 'de'))).toMatchObject({
    locale: 'de',
    translations: [],
  });
  expect((await fetch(link.url)).headers.get('Referrer-Policy')).toBe('no-referrer');
});

it('names no other player of a shared round, even in a reason or a failed check', async () => {
  const table = await casino.operator.createTable({ mode: 'shared', seats: 2 });
  const ann = await casino.seatFor(table, 'T T 9 T 8 T', { playerId: 'ann' });
  const other = await casino.operator.seat(table, { playerId: 'somebody-else' });
  ok(await ann.bet(100));
  const round = ok(await ann.act(ok(await other.bet(700)), 'stand'));
  expect(verdict(await share(round, { playerId: 'ann' }))).toBe('409 round_in_progress');
  ok(
    await casino.operator.post(`/rounds/${round.id}/void`, { reason: 'somebody-else complained' }),
  );
  for (const playerId of [undefined, 'a-stranger'])
    expect(verdict(await share(round, { playerId }))).toBe('400 invalid_request');

  await casino.tamper(
    `UPDATE ledger SET at = at - interval '1 day' WHERE round_id = '${round.id}' AND amount = -700`,
  );
  const document = await documentOf(round, { playerId: 'ann' });
  expect(document.round).toMatchObject({
    status: 'void',
    staked: 100,
    seats: [{ mine: true }, { mine: false }],
  });
  expect(document.checks).toContainEqual({ name: 'ledger', ok: false });
  for (const hidden of ['somebody-else', other.session.id, ann.session.id])
    expect(JSON.stringify(document)).not.toContain(hidden);
});

it('shows an edited round as failed, and does not sign it', async () => {
  const round = await (await seat()).play();
  await casino.operator.sealed();
  await casino.tamper(ofRound(round.id, event(1, 'card', 'AS')));
  const document = await documentOf(round);
  expect(document.round.receipt).toBeUndefined();
  expect(document.checks).toContainEqual({ name: 'cards', ok: false });
});

it('refuses a link that was altered, has expired, or whose key was lost or revoked', async () => {
  const round = await (await seat()).play();
  const key = await casino.app.get(KeysService).create('acme', { scopes: ['rounds'] });
  const staff = new Operator(casino.url, key);
  const token = tokenOf(ok(await share(round, {}, staff)));
  const flipped = `${token.slice(0, 60)}${token[60] === 'A' ? 'B' : 'A'}${token.slice(61)}`;
  for (const altered of [flipped, token.slice(0, -8), token.slice(0, 9), 'vl_', key])
    expect(verdict(await open(altered))).toBe('404 not_found');
  expect(verdict(await new Operator(casino.url, token).get('/tables'))).toBe('401 unauthenticated');

  const links = casino.app.get(RoundLinksService);
  const expired = links.encrypt(links.decrypt(token).with(4, Date.now() - DAY_MS));
  expect(verdict(await open(expired))).toBe('410 link_expired');

  const ofLostKey = links.encrypt(links.decrypt(token).with(3, round.id));
  expect(verdict(await open(ofLostKey))).toBe('410 link_expired');

  const [{ keyId }] = await casino.operator.all('/audit/changes', { subjectId: round.id });
  expect(verdict(await open(token))).toBe('200');
  await casino.app.get(RevocationsService).revoke({ id: keyId });
  expect(verdict(await open(token))).toBe('410 link_expired');
});

it('makes no link to another operator’s round, or with an expiry out of range', async () => {
  const round = await (await seat()).play();
  expect(verdict(await share(round, {}, await casino.newOperator()))).toBe('404 not_found');
  for (const expiresAt of [inMs(-1000), inMs(91 * DAY_MS)])
    expect(verdict(await share(round, { expiresAt }))).toBe('400 invalid_request');
});

it('limits the reads of a round’s links to a tenth of a session’s rate', async () => {
  const limited = await openCasino({ VENTUNO_RATE_LIMIT: '20' });
  try {
    const { operator, anyone } = limited;
    const round = await (await operator.seat(await operator.createTable())).play();
    const token = tokenOf(ok(await share(round, {}, operator)));
    const reads = Array.from({ length: 15 }, () => anyone.post('/round-document', { token }));
    const verdicts = (await Promise.all(reads)).map(verdict);
    expect(new Set(verdicts)).toEqual(new Set(['200', '429 rate_limited']));
  } finally {
    await limited.close();
  }
});
