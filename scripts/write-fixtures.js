// Keeps what this version stores, in test/fixtures/<version>, for every later version to open.
// Run it once for each release that changes the schema or a format, and never edit the result.
require('reflect-metadata');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const { version } = require('../package.json');
const { startWallet } = require('../examples/wallet/server');
const { RollupsService } = require('../dist/src/reports/rollups/rollups.service');
const { USUAL_SIDE_BETS } = require('../dist/src/game/engine/side-bets');
const { Settings } = require('../dist/src/infra/config/settings');
const { startServer } = require('../dist/src/server/server');
const { Auditor, ndjson } = require('../test/support/auditor');
const { eventually, lastOption, ok, Operator } = require('../test/support/client');
const { pgTool, startCluster } = require('../test/support/postgres');
const { ventuno } = require('../test/support/program');
const { startServers } = require('../test/support/servers');

const folder = path.join(__dirname, '../test/fixtures', version);

/** Nothing listens here, so calls and events stay owed, also when a test opens the fixture. */
const NOWHERE = 'http://127.0.0.1:9';

/** Plays until each action that the table offers has been taken. */
async function playEveryAction(player, actions) {
  const left = new Set(actions);
  const choose = (turn) =>
    turn.options.findLast(({ action }) => left.has(action))?.action ?? lastOption(turn);
  const bets = Array(player.session.table.seats).fill({ amount: 100 });
  while (left.size > 0) {
    const { events } = await player.play({ bets, clientSeed: 'fixture' }, choose);
    for (const { action } of events) left.delete(action);
  }
}

async function openRound(...players) {
  let round;
  for (const player of players) round = ok(await player.bet());
  return round.turn ? round : openRound(...players);
}

/** Plays until a Charlie has won and every free chip is used. One grant stays unused. */
async function playPromotions(operator) {
  ok(
    await operator.post('/games', {
      id: 'charlie',
      rules: { charlieCards: 5 },
      allowPlayerAdvantage: true,
    }),
  );
  const table = await operator.createTable({ id: 'charlie', gameId: 'charlie' });
  const player = await operator.seat(table, { playerId: 'eva', balance: 10 ** 6 });
  const terms = { count: 2, campaign: 'Welcome', expiresAt: '2099-01-01T00:00:00Z' };
  const [{ id: grantId, amount }] = ok(await operator.grant(['eva'], terms)).items;
  while ((await operator.read(`/grants/${grantId}`)).remaining > 0)
    await player.play({ bets: [{ amount, grantId }] });
  const hit = (turn) =>
    turn.options.find(({ action }) => action === 'hit')?.action ?? lastOption(turn);
  const bets = Array(table.seats).fill({ amount: 100 });
  let events = [];
  while (!events.some(({ outcome }) => outcome === 'charlie'))
    ({ events } = await player.play({ bets }, hit));
  ok(await operator.grant(['eva'], terms));
}

async function brand(operator) {
  const logo = fs.readFileSync(path.join(folder, '../clear.webp'), 'base64');
  ok(await operator.put('/themes/aurora', { name: 'Aurora', logo, colours: { felt: '#27306e' } }));
  ok(await operator.patch('/tables/house', { themeId: 'aurora', reason: 'Our brand' }));
  ok(await operator.put('/languages/de-AT', { sentences: { yourTurn: 'Du bist dran' } }));
}

/** A partner's operator, with a webhook and its own wallet. That wallet is left with a credit to take. */
async function playForPartner(env, url) {
  const partnerKey = (await ventuno(['partners', 'create', 'aggregator'], env)).stdout.trim();
  const partner = new Operator(url, partnerKey);
  ok(await partner.post('/operators', { id: 'roma' }));
  const roma = partner.at('roma');
  const webhook = ok(await roma.post('/webhooks', { url: NOWHERE, events: ['round.ended'] }));
  const secret = `whsec_${Buffer.alloc(32, 'fixture').toString('base64')}`;
  const wallet = await startWallet({ secrets: [secret], bonus: 1000 });
  ok(await roma.put('/operator/wallet', { url: wallet.url, secret }));
  const table = await roma.createTable({ id: 'roma-1' });
  const player = await roma.seat(table, { playerId: 'fay', balance: 0, reference: 'a token' });
  await player.play();
  const open = await openRound(player);
  ok(await roma.put('/operator/wallet', { url: NOWHERE, secret, moved: true }));
  await wallet.close();
  ok(await roma.post(`/rounds/${open.id}/void`, { reason: 'The wallet has moved' }));
  const [{ transactionId }] = await eventually(async () => {
    const stuck = await roma.all('/wallet-calls');
    return stuck.length > 0 && stuck;
  });
  return {
    key: partnerKey,
    operatorId: 'roma',
    webhookId: webhook.id,
    owedCreditId: transactionId,
  };
}

/** Every later release must give these replies again, though it may add fields. */
async function readReplies(operator) {
  const paths = ['/operator', '/tables/house', '/grants', '/players/di/exclusions'];
  const replies = {};
  for (const each of paths) replies[each] = await operator.read(each);
  const { sentences } = await operator.read('/languages/de-AT');
  const { name, colours } = await operator.read('/themes/aurora');
  return { ...replies, '/themes/aurora': { name, colours }, '/languages/de-AT': { sentences } };
}

async function play(operator) {
  const seat = (table, playerId) => operator.seat(table, { playerId, balance: 10 ** 6 });
  ok(
    await operator.post('/games', {
      id: 'house',
      rules: { holeCard: 'peek', surrender: true, evenMoney: true, maxHands: 4 },
    }),
  );
  const house = await operator.createTable({ id: 'house', gameId: 'house' });
  await playEveryAction(await seat(house, 'Åse Ørn/7'), [
    'hit',
    'stand',
    'double',
    'split',
    'surrender',
    'insure',
    'decline',
  ]);

  await playPromotions(operator);
  await brand(operator);

  ok(await operator.post('/currencies', { code: 'GOLD', decimals: 0 }));
  ok(await operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS }));
  const sides = await operator.createTable({ id: 'sides', gameId: 'sides', currency: 'GOLD' });
  const di = await seat(sides, 'di');
  const sideBets = USUAL_SIDE_BETS.map(({ kind }) => ({ kind, amount: 100 }));
  const replies = [];
  while (!replies.at(-1)?.seats[0].sideBets.some(({ payout }) => payout > 0))
    replies.push(await di.play({ bets: [{ amount: 100, sideBets }] }));
  replies.push(ok(await operator.withdraw('di', 700, { currency: 'GOLD' })));
  const reason = 'Asked for';
  ok(await operator.post('/players/di/exclusions', { kind: 'self_exclusion', reason }));
  await di.bet();
  ok(await operator.patch('/operator', { policy: { oneOpenRound: true }, reason: 'The licence' }));

  const shared = await operator.createTable({
    id: 'roma',
    mode: 'shared',
    seats: 2,
    turnSeconds: 1,
  });
  await openRound(await seat(shared, 'ada'), await seat(shared, 'bo'));

  const oslo = await operator.createTable({ id: 'oslo', gameId: 'single-deck', currency: 'NOK' });
  const player = await seat(oslo, 'cy');
  ok(
    await operator.post(`/rounds/${(await openRound(player)).id}/void`, {
      reason: 'Dealer’s error',
    }),
  );
  const limits = [{ kind: 'loss', period: 'week', currency: 'NOK', amount: 500_000 }];
  ok(await operator.patch('/players/cy', { limits, reason }));
  await eventually(async () =>
    (await operator.all('/audit/rounds')).every(({ endedAt }) => endedAt),
  );
  return { open: await openRound(player), replies };
}

/** In rollups that are short enough for so little play. */
async function makeRollups(env, operator) {
  const server = await startServer(new Settings({ ...env, PORT: '0' }), console);
  server.app.get(RollupsService).entriesPerRollup = 15;
  const isSummed = async () =>
    (await operator.read('/audit/reports/reconciliation')).sweep.stretches > 1;
  await eventually(isSummed, 120).finally(() => server.stop());
}

async function main() {
  const cluster = await startCluster();
  const { env, operator, stop } = await startServers(cluster.url, 1, {
    settings: { VENTUNO_ALLOWED_HOSTS: '127.0.0.1' },
  });
  try {
    const { open, replies } = await play(operator);
    const partner = await playForPartner(env, operator.url);
    const link = ok(await operator.post(`/rounds/${replies[0].id}/links`, { reason: 'A dispute' }));
    await makeRollups(env, operator);
    const auditor = await Auditor.of(operator);
    const { books, log } = await auditor.fetch();
    const { status, said } = await auditor.audit();
    if (status !== 0) throw new Error(said);
    const reconciliation = await operator.read('/audit/reports/reconciliation');
    const facts = {
      operatorKey: operator.credential,
      openRoundId: open.id,
      books: { ...reconciliation, generatedAt: undefined, sweep: undefined },
      replies: await readReplies(operator),
      partner,
      link: { token: new URL(link.url).hash.slice(1), expiresAt: link.expiresAt },
    };
    // It fails if the folder is there.
    fs.mkdirSync(folder);
    fs.cpSync(auditor.state, path.join(folder, 'audit-state'), { recursive: true });
    auditor.remove();
    for (const [name, text] of Object.entries({
      'export.ndjson': log,
      'books.ndjson': books,
      'receipts.ndjson': ndjson(replies),
      'facts.json': `${JSON.stringify(facts, null, 2)}\n`,
    }))
      fs.writeFileSync(path.join(folder, name), text);
    await stop();
    const dump = execFileSync(pgTool('pg_dump'), ['--no-owner', '--no-privileges', cluster.url]);
    fs.writeFileSync(path.join(folder, 'database.sql.gz'), gzipSync(dump));
  } finally {
    await stop();
    cluster.remove();
  }
}

void main();
