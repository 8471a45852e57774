// Keeps what this version stores, in test/fixtures/<version>, for every later version to open.
// Run it once for each release that changes the schema or a format, and never edit the result.
require('reflect-metadata');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const { version } = require('../package.json');
const { RollupsService } = require('../dist/src/reports/rollups/rollups.service');
const { USUAL_SIDE_BETS } = require('../dist/src/game/engine/side-bets');
const { Settings } = require('../dist/src/infra/config/settings');
const { startServer } = require('../dist/src/server/server');
const { Auditor, ndjson } = require('../test/support/auditor');
const { eventually, lastOption, ok } = require('../test/support/client');
const { pgTool, startCluster } = require('../test/support/postgres');
const { startServers } = require('../test/support/servers');

const folder = path.join(__dirname, '../test/fixtures', version);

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

/** In stretches that are short enough for so little play. */
async function keepSums(env, operator) {
  const server = await startServer(new Settings({ ...env, PORT: '0' }), console);
  server.app.get(RollupsService).entriesPerRollup = 15;
  const isSummed = async () =>
    (await operator.read('/audit/reports/reconciliation')).sweep.stretches > 1;
  await eventually(isSummed, 120).finally(() => server.stop());
}

async function main() {
  const cluster = await startCluster();
  const { env, operator, stop } = await startServers(cluster.url, 1);
  try {
    const { open, replies } = await play(operator);
    await keepSums(env, operator);
    const auditor = await Auditor.of(operator);
    const { books, log } = await auditor.fetch();
    const { status, said } = await auditor.audit();
    if (status !== 0) throw new Error(said);
    const reconciliation = await operator.read('/audit/reports/reconciliation');
    const facts = {
      operatorKey: operator.credential,
      openRoundId: open.id,
      books: { ...reconciliation, generatedAt: undefined, sweep: undefined },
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
