// A casino with a long history, made by copying a few rounds in SQL, and the pages that a read of it takes.
require('reflect-metadata');
const { setTimeout: sleep } = require('node:timers/promises');
const { Settings } = require('../../dist/src/infra/config/settings');
const { Keyring } = require('../../dist/src/infra/crypto/keyring');
const { Scheduler } = require('../../dist/src/infra/jobs/scheduler');
const { LEAF_MAC } = require('../../dist/src/log/queued-leaf.entity');
const { KeysService } = require('../../dist/src/operators/keys/keys.service');
const { SCOPES } = require('../../dist/src/operators/keys/scopes');
const { RollupsService } = require('../../dist/src/reports/rollups/rollups.service');
const { startServer } = require('../../dist/src/server/server');
const { ok, Operator } = require('./client');
const { createDatabase, query, startCluster } = require('./postgres');
const { settingsFor } = require('./program');

const SILENT = { info() {}, warn() {}, error() {} };

/** Copy number `n` is dated `n` times ten seconds into 2020. */
const AT = `'2020-01-01Z'::timestamptz + n * interval '10 seconds'`;

/** Inserts a copy of each `original` row of a table for each row of `source`, with some columns changed. */
function copy(table, source, which, changes) {
  const pairs = Object.entries(changes).map(([column, value]) => `'${column}', ${value}`);
  return `INSERT INTO ${table} SELECT copy.* FROM ${source}, LATERAL (SELECT * FROM ${table} WHERE ${which}) original,
    jsonb_populate_record(NULL::${table}, to_jsonb(original) || jsonb_build_object(${pairs.join()})) copy ORDER BY n;`;
}

/**
 * The oldest round is the rare one. `regular` plays half of the others, and 100 players share the rest.
 * Each of the `players` has a wallet, a change of a limit, a past exclusion and a refused stake.
 */
const copiesOf = ({ rounds, players }, usual, rare, sessionId) => `
  SET session_replication_role = replica;
  CREATE TEMPORARY TABLE crowd AS SELECT n, 'player-' || n AS player FROM generate_series(0, ${players}) n;
  INSERT INTO players (operator_id, id) SELECT 'acme', player FROM crowd;
  INSERT INTO wallets (operator_id, player_id, currency) SELECT 'acme', player, 'EUR' FROM crowd;
  INSERT INTO changes (id, operator_id, at, subject, subject_id, action, after)
    SELECT gen_random_uuid(), 'acme', ${AT}, 'player', player, 'changed',
      '{"limits": [{"kind": "loss", "period": "day", "currency": "EUR", "amount": 1}]}' FROM crowd;
  INSERT INTO exclusions (id, operator_id, player_id, kind, reason, created_at, until)
    SELECT gen_random_uuid(), 'acme', player, 'time_out', 'Asked for', ${AT}, ${AT} + interval '1 day' FROM crowd;
  INSERT INTO refused_stakes (id, operator_id, player_id, type, first_at, last_at, count)
    SELECT gen_random_uuid(), 'acme', player, 'refused_by_exclusion', ${AT}, ${AT}, 1 FROM crowd;

  CREATE TEMPORARY TABLE plan AS
    SELECT n, at, player, model, gen_random_uuid() AS round, key,
           md5(player || ' ' || n / CASE player WHEN 'regular' THEN 100 ELSE 2000 END)::uuid AS session
    FROM (SELECT n, ${AT} AS at, CASE n % 2 WHEN 0 THEN 'regular' ELSE 'player-' || n / 2 % 100 END AS player,
                 CASE n WHEN 0 THEN '${rare}' ELSE '${usual}' END::uuid AS model FROM generate_series(0, ${rounds - 1}) n) plan
    JOIN wallets ON (player_id, currency) = (player, CASE n WHEN 0 THEN 'NOK' ELSE 'EUR' END);
  ANALYZE plan;
  ${copy('rounds', 'plan', 'id = model', {
    id: 'round',
    started_at: 'at',
    ended_at: 'at',
    players: `jsonb_set(jsonb_set(players::jsonb, '{0,0}', to_jsonb(player)), '{0,1}', to_jsonb(session))`,
    wagers: `jsonb_set(wagers, '{0,0}', to_jsonb(player))`,
  })}
  ${copy('player_rounds', 'plan', 'round_id = model', { round_id: 'round', ended_at: 'at', wallet_key: 'key' })}
  ${copy('ledger', 'plan', 'round_id = model', {
    id: 'gen_random_uuid()',
    round_id: 'round',
    at: 'plan.at',
    wallet_key: 'key',
    key_hash: 'NULL',
  })}
  INSERT INTO wallet_calls (id, operator_id, wallet_id, round_id, player_id, type, call, status, created_at, due_at, mac)
    SELECT round, 'acme', model, round, player, 'credit', json_build_object('transactionId', round, 'type', 'credit',
           'roundId', round, 'playerId', player, 'currency', 'EUR', 'amount', 100), 'delivered', at, at, '' FROM plan ORDER BY n;
  ${copy(
    'sessions',
    '(SELECT session, player, min(n) AS n, min(at) AS first, max(at) AS last FROM plan GROUP BY 1, 2) visits',
    `id = '${sessionId}'`,
    {
      id: 'session',
      player_id: 'player',
      token_hash: 'sha256(uuid_send(session))',
      started_at: 'first',
      expires_at: `last + interval '30 minutes'`,
    },
  )}
  SELECT round, at, session FROM plan ORDER BY n`;

/** Real rounds, and one of each rare thing. */
async function playFirst(operator) {
  const usualTable = await operator.createTable({ id: 'usual' });
  const rareGame = { gameId: 'single-deck', currency: 'NOK' };
  const rareTable = await operator.createTable({ id: 'rare', ...rareGame });
  await operator.createTable({ id: 'unused', ...rareGame });
  const regular = await operator.seat(usualTable, { playerId: 'regular' });
  const rare = await (await operator.seat(rareTable, { playerId: 'regular' })).play(7000);
  const usual = await regular.play();
  ok(await operator.exclude('excluded'));
  const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 1000 }];
  ok(await operator.patch('/players/limited', { limits, reason: 'Asked for' }));
  await operator.sealed();
  return { regular, usual, rare };
}

/** The copies are sealed with a made-up hash, which only `verify`, the feed and a replay would notice. */
async function queueLeaves(url, keyring, copies) {
  const leafHash = '00'.repeat(32);
  const macOf = (roundId) =>
    keyring.computeMac(LEAF_MAC, { operatorId: 'acme', roundId, leafHash });
  await query(
    url,
    `INSERT INTO seal_queue (operator_id, round_id, ended_at, leaf_hash, mac)
     SELECT 'acme', id, at, decode($1, 'hex'), decode(mac, 'hex') FROM unnest($2::uuid[], $3::timestamptz[], $4::text[]) leaves (id, at, mac)`,
    [
      leafHash,
      copies.map(({ round }) => round),
      copies.map(({ at }) => at),
      copies.map(({ round }) => macOf(round)),
    ],
  );
}

/** Runs the background jobs until they have caught up, and then stops them, so that their pages are not counted. */
async function catchUp(app, url, entriesPerRollup) {
  const [scheduler, rollups] = [app.get(Scheduler), app.get(RollupsService)];
  await query(url, 'ANALYZE');
  for (const job of ['sealing', 'ending expired sessions']) while (await scheduler.runNow(job));
  await query(url, 'ANALYZE log_leaves');
  rollups.entriesPerRollup = entriesPerRollup;
  const unsummed = `SELECT FROM ledger WHERE at > (SELECT coalesce(max(ends_at), 'epoch') FROM stretches) AND at < '2021-01-01'
    OFFSET ${entriesPerRollup - 1} LIMIT 1`;
  while ((await query(url, unsummed)).length > 0) {
    // A busy machine's stall counts as an outage, and nothing is summed just after an outage.
    await query(url, `UPDATE heartbeat SET resumed_at = 'epoch'`);
    if (!(await rollups.sumNext('acme'))) await sleep(100);
  }
  await scheduler.onApplicationShutdown();
  await query(url, 'VACUUM ANALYZE');
}

/** Starts a cluster of its own, and a server in this process. */
async function openLongHistory({ rounds, players, entriesPerRollup = 5000 }) {
  const cluster = await startCluster({
    shared_preload_libraries: 'pg_stat_statements',
    autovacuum: 'off',
    fsync: 'off',
  });
  let server;
  const close = async () => {
    await server?.stop();
    cluster.remove();
  };
  try {
    await query(cluster.url, 'CREATE EXTENSION pg_stat_statements');
    const { url } = await createDatabase(cluster.url);
    const env = settingsFor(url);
    const settings = new Settings({ ...env, PORT: '0' });
    server = await startServer(settings, SILENT);
    const { app } = server;
    const key = await app.get(KeysService).create('acme', { scopes: SCOPES });
    const operator = new Operator(settings.publicUrl, key);
    const { regular, usual, rare } = await playFirst(operator);

    // Nothing may be summed until the copies are sealed.
    app.get(RollupsService).entriesPerRollup = 10 * rounds;
    const copies = await query(
      url,
      copiesOf({ rounds, players }, usual.id, rare.id, regular.session.id),
    );
    await queueLeaves(url, app.get(Keyring), copies);
    await catchUp(app, url, entriesPerRollup);

    /** Runs `work`, and adds the pages that Postgres read for it, from memory or from disk. */
    async function measure(work) {
      await query(cluster.url, 'SELECT pg_stat_statements_reset()');
      const start = performance.now();
      const result = await work();
      const ms = performance.now() - start;
      const [{ pages }] = await query(
        cluster.url,
        `SELECT coalesce(sum(shared_blks_hit + shared_blks_read), 0)::int AS pages FROM pg_stat_statements
         WHERE query NOT LIKE '%pg_stat_statements%'`,
      );
      return { result, pages, ms };
    }
    const oldSessionId = copies[200].session;
    return { operator, regular, roundId: usual.id, oldSessionId, env, cluster, measure, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Searches whose answers are small and old, as paths. `{oldSessionId}` has 50 rounds of `regular`. */
const SEARCHES = [
  '/audit/entries?playerId=regular',
  '/audit/entries?playerId=regular&to=2020-01-02',
  '/audit/entries?playerId=player-7',
  '/audit/entries?kind=withdrawal',
  '/audit/entries?kind=payout',
  '/audit/entries?currency=NOK',
  '/audit/entries?currency=EUR',
  '/audit/entries?roundId={roundId}',
  '/audit/entries?transactionId={roundId}',
  '/audit/entries?reference=none',
  '/audit/wallet-calls?mayBePaidTwice=true',
  '/audit/rounds?playerId=regular',
  '/audit/rounds?sessionId={oldSessionId}',
  '/audit/rounds?tableId=rare',
  '/audit/rounds?tableId=usual',
  '/audit/rounds?gameId=single-deck',
  '/audit/rounds?gameId=six-deck',
  '/audit/rounds?currency=NOK',
  '/audit/rounds?minStaked=5000',
  '/audit/rounds?minStaked=700&maxStaked=700',
  '/audit/rounds?minPaid=100000',
  '/audit/rounds?status=void',
  '/audit/rounds?status=open',
  '/audit/export?sessionId={oldSessionId}',
  '/audit/export?gameId=single-deck',
  '/audit/export?roundId={roundId}',
  '/audit/wallet-calls?playerId=regular',
  '/audit/wallet-calls?status=refused',
  '/audit/wallet-calls?status=held',
  '/audit/changes?subject=table',
  '/audit/changes?subjectId=player-7',
  '/audit/changes?subject=player&subjectId=player-7',
  '/audit/protection-events?playerId=player-7',
  '/audit/protection-events?type=exclusion_began',
  '/audit/protection-events?type=exclusion_ended',
  '/audit/protection-events?type=limit_added',
  '/audit/protection-events?type=refused_by_exclusion',
  '/audit/reports/protection?to=2020-01-01T00:00:02Z',
  '/audit/reports/returns?gameId=single-deck',
  '/audit/players/regular/statement?to=2020-01-01T00:00:30Z',
  '/audit/totals/rounds?gameId=single-deck',
  '/sessions?status=live',
  '/sessions?status=ended',
  '/sessions?playerId=regular',
  '/sessions?tableId=rare',
  '/sessions?keyId={roundId}',
  '/players?excluded=true',
  '/players?limited=true',
  '/wallets?currency=NOK',
  '/wallets?playerId=regular',
];

const fillIn = (path, values) => path.replace(/{(\w+)}/g, (_, name) => values[name]);

module.exports = { openLongHistory, SEARCHES, fillIn };
