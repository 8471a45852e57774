const { startCitus, workersOf } = require('./citus');
const postgres = require('./postgres');
const { settingsFor, ventuno } = require('./program');

module.exports = async () => {
  if (!process.env.TEST_DATABASE_URL) await startOwn();
  const url = process.env.TEST_DATABASE_URL;
  process.env.TEST_CITUS = url && (await workersOf(url)).length > 0 ? '1' : '';
  if (url && !process.env.TEST_CITUS) await makeTemplate(url);
};

async function makeTemplate(clusterUrl) {
  const { url } = (globalThis.template = await postgres.createDatabase(clusterUrl));
  const { status, stderr } = await ventuno(['migrate'], settingsFor(url));
  if (status !== 0) throw new Error(stderr);
  // With this row, each clone would look like a restored copy of the template.
  await postgres.query(url, 'DELETE FROM restore_guard');
  process.env.TEST_TEMPLATE = new URL(url).pathname.slice(1);
}

async function startOwn() {
  if (postgres.isInstalled && process.env.TEST_EMBEDDED !== '1') {
    const start = process.env.TEST_CITUS ? startCitus : postgres.startCluster;
    globalThis.cluster = await start({ max_connections: 300 });
    process.env.TEST_DATABASE_URL = globalThis.cluster.url;
  } else if (process.env.CI) {
    throw new Error('CI needs PostgreSQL 15 or later: no test may be skipped for want of it.');
  } else {
    console.warn(
      '\nNo PostgreSQL: using the embedded database, and SKIPPING concurrency and crash tests.',
    );
  }
}
