const { startCitus, workersOf } = require('./citus');
const postgres = require('./postgres');

module.exports = async () => {
  if (!process.env.TEST_DATABASE_URL) await startOwn();
  const url = process.env.TEST_DATABASE_URL;
  process.env.TEST_CITUS = url && (await workersOf(url)).length > 0 ? '1' : '';
};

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
