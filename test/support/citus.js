// Citus for the tests, where it is installed: a throwaway cluster, and distributed databases on any.
const { query, startCluster } = require('./postgres');
const { settingsFor, ventuno } = require('./program');

const onNode = (url, { nodename, nodeport }) =>
  Object.assign(new URL(url), { hostname: nodename, port: nodeport }).href;

/** Of the cluster whose coordinator this is. None on plain PostgreSQL. */
async function workersOf(url) {
  const [hasCitus] = await query(url, "SELECT FROM pg_extension WHERE extname = 'citus'");
  return hasCitus
    ? query(url, 'SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0')
    : [];
}

/** The same database on each worker. */
const workerUrlsOf = async (url) => (await workersOf(url)).map((node) => onNode(url, node));

/** Citus joins nodes up for each database by itself. */
async function join(url, workers) {
  const { hostname, port } = new URL(url);
  for (const each of [url, ...workers.map((node) => onNode(url, node))])
    await query(each, 'CREATE EXTENSION citus');
  await query(url, 'SELECT citus_set_coordinator_host($1, $2)', [hostname, port]);
  for (const { nodename, nodeport } of workers)
    await query(url, 'SELECT citus_add_node($1, $2)', [nodename, nodeport]);
}

async function distribute(url) {
  const { status, stderr } = await ventuno(['migrate', '--distribute'], settingsFor(url));
  if (status !== 0) throw new Error(stderr);
}

/** A coordinator and two workers. It stands in for a cluster of `postgres.js`. */
async function startCitus(settings = {}) {
  const all = {
    shared_preload_libraries: 'citus',
    wal_level: 'logical',
    // Each database has a daemon on each node.
    max_worker_processes: 64,
    max_connections: 300,
    'citus.shard_count': 4,
    'citus.enable_statistics_collection': 'off',
    ...settings,
  };
  const [coordinator, ...workers] = [
    await startCluster(all),
    await startCluster(all),
    await startCluster(all),
  ];
  await join(
    coordinator.url,
    workers.map(({ url }) => ({ nodename: '127.0.0.1', nodeport: new URL(url).port })),
  );
  const remove = () => [coordinator, ...workers].forEach((node) => node.remove());
  return { ...coordinator, workers, remove };
}

/**
 * Runs an intruder's SQL where the rows are, with the triggers off: on each set of shards, which
 * stand in under their tables' names. False if it names no distributed table.
 */
async function tamperWithShards(url, text) {
  const sets = await query(
    url,
    `SELECT nodename, nodeport, json_object_agg(logicalrelid::text, shardid) AS shards
     FROM pg_dist_shard JOIN pg_dist_shard_placement USING (shardid) GROUP BY 1, 2, shardminvalue`,
  );
  const named = (table) => new RegExp(`\\b${table}\\b`).test(text);
  for (const { shards, ...node } of sets) {
    const views = Object.entries({ ...shards, ledger_entries: shards.ledger })
      .filter(([name]) => named(name))
      .map(
        ([name, id]) => `CREATE TEMP VIEW ${name} AS TABLE ${name.replace('_entries', '')}_${id};`,
      );
    if (views.length === 0) return false;
    const unguarded = `SET citus.enable_ddl_propagation = off; SET citus.enable_manual_changes_to_shards = on; SET session_replication_role = replica;`;
    await query(onNode(url, node), `${unguarded} ${views.join('')} ${text}`);
  }
  return true;
}

/** Moves all of an operator's rows to another worker. */
const moveOperator = (url, operatorId, mode = 'force_logical') =>
  query(
    url,
    `SELECT citus_move_shard_placement(shardid, p.nodename, p.nodeport, n.nodename, n.nodeport, $2)
     FROM pg_dist_shard_placement p, pg_dist_node n
     WHERE shardid = get_shard_id_for_distribution_column('operators', $1::text)
       AND n.groupid <> 0 AND n.nodeport <> p.nodeport LIMIT 1`,
    [operatorId, mode],
  );

module.exports = {
  distribute,
  join,
  moveOperator,
  onNode,
  startCitus,
  tamperWithShards,
  workersOf,
  workerUrlsOf,
};
