// A throwaway PostgreSQL cluster from the installed binaries, for tests and benchmarks.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Client } = require('pg');
const { freePort } = require('./ports');

const NOBODY = 65534;
const MIN_VERSION = 15;

/** `TEST_POSTGRES_BIN` names another version's programs. */
function findBinaries() {
  if (process.env.TEST_POSTGRES_BIN) return process.env.TEST_POSTGRES_BIN;
  const debian = '/usr/lib/postgresql';
  const versions = fs.existsSync(debian) ? fs.readdirSync(debian).sort((a, b) => b - a) : [];
  const folders = [
    ...versions.map((version) => path.join(debian, version, 'bin')),
    ...(process.env.PATH ?? '').split(path.delimiter),
  ];
  return folders.find((folder) => {
    const postgres = path.join(folder, 'postgres');
    if (!fs.existsSync(postgres) || !fs.existsSync(path.join(folder, 'initdb'))) return false;
    return Number(/\d+/.exec(execFileSync(postgres, ['--version']))) >= MIN_VERSION;
  });
}

const binaries = findBinaries();

/** The path of an installed program such as pg_dump. */
const pgTool = (name) => path.join(binaries, name);

/**
 * `settings` go into postgresql.conf. With a `primary`, it is a standby that streams from that.
 * Postgres will not run as root, so root runs it as nobody.
 */
async function startCluster(settings = {}, primary = undefined) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ventuno-pg-'));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) fs.chownSync(folder, NOBODY, NOBODY);
  const data = path.join(folder, 'data');
  const run = (tool, ...args) =>
    execFileSync(pgTool(tool), ['-D', data, ...args], {
      ...user,
      cwd: folder,
      env: { ...process.env, HOME: folder },
      stdio: 'pipe',
    });

  const port = await freePort();
  if (primary) run('pg_basebackup', '-d', primary.url, '-R', '--checkpoint=fast', '--no-sync');
  else run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: folder, ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  fs.appendFileSync(path.join(data, 'postgresql.conf'), lines.join(''));

  const cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    folder,
    pid: () => parseInt(fs.readFileSync(path.join(data, 'postmaster.pid'), 'utf8')),
    start: () => run('pg_ctl', 'start', '-w', '-l', path.join(folder, 'log')),
    crash: () => run('pg_ctl', 'stop', '-w', '-m', 'immediate'),
    /** Copies its files as a snapshot of the disk would. Gives the function that puts them back. */
    snapshot() {
      const copy = path.join(folder, 'snapshot');
      cluster.crash();
      execFileSync('cp', ['-a', data, copy]);
      cluster.start();
      return () => {
        cluster.crash();
        fs.rmSync(data, { recursive: true });
        fs.renameSync(copy, data);
        cluster.start();
      };
    },
    promote: () => run('pg_ctl', 'promote', '-w'),
    async configure(setting) {
      await query(cluster.url, `ALTER SYSTEM SET ${setting}`);
      await query(cluster.url, 'SELECT pg_reload_conf()');
    },
    /** Stops each of its processes where it is, with its sockets open. Gives the function that thaws them. */
    async freeze() {
      const postmaster = cluster.pid();
      const client = new Client(cluster.url);
      await client.connect();
      process.kill(postmaster, 'SIGSTOP');
      const { rows } = await client.query(
        'SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()',
      );
      await client.end();
      const signal = (name) =>
        [postmaster, ...rows.map(({ pid }) => pid)].forEach((pid) => signalIfThere(pid, name));
      signal('SIGSTOP');
      return () => signal('SIGCONT');
    },
    remove() {
      if (fs.existsSync(path.join(data, 'postmaster.pid'))) cluster.crash();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
  cluster.start();
  return cluster;
}

function signalIfThere(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Runs SQL on a connection of its own, and gives the rows of the last statement. */
async function query(url, text, values) {
  const client = new Client(url);
  await client.connect();
  try {
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** Runs `work` while another connection holds what `lock` takes. */
async function whileLocked(url, lock, work) {
  const client = new Client(url);
  await client.connect();
  await client.query(`BEGIN; ${lock}`);
  await work().finally(() => client.end());
}

/** It holds for connections that open afterwards. */
const alterDatabase = (url, change) =>
  query(
    url,
    `BEGIN READ WRITE; ALTER DATABASE ${new URL(url).pathname.slice(1)} ${change}; COMMIT`,
  );

/** As in a failover: connections are dropped, and new ones stay read-only for life. Gives the way back. */
async function makeReadOnly(url) {
  await alterDatabase(url, 'SET default_transaction_read_only = on');
  await query(
    url,
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
  );
  return () => alterDatabase(url, 'RESET default_transaction_read_only');
}

async function createDatabase(clusterUrl, options = '') {
  const name = `ventuno_${Math.random().toString(36).slice(2)}`;
  await query(clusterUrl, `CREATE DATABASE ${name} ${options}`);
  const url = new URL(clusterUrl);
  url.pathname = name;
  return { url: url.href, drop: () => query(clusterUrl, `DROP DATABASE ${name} WITH (FORCE)`) };
}

module.exports = {
  isInstalled: binaries !== undefined,
  pgTool,
  startCluster,
  query,
  createDatabase,
  alterDatabase,
  makeReadOnly,
  whileLocked,
};
