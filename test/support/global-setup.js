const postgres = require('./postgres');

module.exports = async () => {
  if (process.env.TEST_DATABASE_URL) return;
  if (postgres.isInstalled && process.env.TEST_EMBEDDED !== '1') {
    globalThis.cluster = await postgres.startCluster({ fsync: 'off', max_connections: 300 });
    process.env.TEST_DATABASE_URL = globalThis.cluster.url;
  } else if (process.env.CI) {
    throw new Error('CI needs PostgreSQL 15 or later: no test may be skipped for want of it.');
  } else {
    console.warn(
      '\nNo PostgreSQL: using the embedded database, and SKIPPING concurrency and crash tests.',
    );
  }
};
