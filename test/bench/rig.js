// What every benchmark of the server stands on: a durable cluster, servers, and a few measures.
const fs = require('node:fs');
const os = require('node:os');
const { distribute, startCitus } = require('../support/citus');
const { createDatabase, query, startCluster } = require('../support/postgres');
const { startServers } = require('../support/servers');

/** Servers still write a line for each request. */
const NO_LOG = fs.openSync(os.devNull, 'w');

/** Postgres at its defaults, fsync included, and servers at theirs but for the rate limit. */
async function withRig({ servers = 1, postgres, settings, onCitus = false }, work) {
  const cluster = await (onCitus ? startCitus : startCluster)(postgres);
  let casino;
  try {
    const { url } = onCitus ? cluster : await createDatabase(cluster.url);
    if (onCitus) await distribute(url);
    casino = await startServers(url, servers, { settings, stdout: NO_LOG });
    await work({
      ...casino,
      cluster,
      databaseUrl: url,
      sql: (text, values) => query(url, text, values),
    });
  } finally {
    await casino?.stop();
    cluster.remove();
  }
}

const percentile = (values, share) =>
  Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
const median = (values) => percentile(values, 0.5);

/** Resident megabytes of a process, from Linux's /proc. */
const memoryOf = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;

/** The CPU seconds of a process, with its children past and present, from Linux's /proc. */
function cpuSecondsOf(pid) {
  const read = (name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  try {
    const ticks = read('stat')
      .split(') ')[1]
      .split(' ')
      .slice(11, 15)
      .map((count) => count / 100);
    const children = read(`task/${pid}/children`).split(' ').filter(Boolean);
    return [...ticks, ...children.map(cpuSecondsOf)].reduce((a, b) => a + b);
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return 0;
    throw error;
  }
}

/** Runs `work`, and adds the seconds that it took and the most memory that the process held. */
async function watching(pid, work) {
  const start = performance.now();
  let peak = memoryOf(pid);
  const timer = setInterval(
    () => (peak = Math.max(peak, fs.existsSync(`/proc/${pid}`) ? memoryOf(pid) : 0)),
    50,
  );
  const result = await work().finally(() => clearInterval(timer));
  return { ...result, peak, seconds: (performance.now() - start) / 1000 };
}

const figure = (value, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });

const report = (label, text) => console.log(`  ${label.padEnd(36)}${text}`);

module.exports = {
  NO_LOG,
  withRig,
  percentile,
  median,
  memoryOf,
  cpuSecondsOf,
  watching,
  figure,
  report,
};
