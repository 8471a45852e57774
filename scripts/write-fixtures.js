// Keeps what this version stores, in test/fixtures/<version>, for every later version to open.
// Run it once for each release that changes the schema or a format, and never edit the result.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const { version } = require('../package.json');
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
  ok(await operator.patch('/players/cy', { limits, reason: 'Asked for' }));
  await eventually(async () =>
    (await operator.all('/audit/rounds')).every(({ endedAt }) => endedAt),
  );
  return openRound(player);
}

async function main() {
  const cluster = await startCluster();
  const { operator, stop } = await startServers(cluster.url, 1);
  try {
    const open = await play(operator);
    await operator.sealed();
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'export.ndjson'), await operator.read('/audit/export'));
    const facts = {
      operatorKey: operator.credential,
      openRoundId: open.id,
      books: await operator.read('/audit/reports/reconciliation'),
    };
    fs.writeFileSync(path.join(folder, 'facts.json'), `${JSON.stringify(facts, null, 2)}\n`);
    await stop();
    const dump = execFileSync(pgTool('pg_dump'), ['--no-owner', '--no-privileges', cluster.url]);
    fs.writeFileSync(path.join(folder, 'database.sql.gz'), gzipSync(dump));
  } finally {
    await stop();
    cluster.remove();
  }
}

void main();
