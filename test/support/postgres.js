// A throwaway PostgreSQL cluster from the installed binaries, for tests and benchmarks.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Client } = require('pg');
const { freePort } = require('./ports');

const NOBODY = 65534;
const MIN_VERSION = 15;

function findBinaries() {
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

/** `settings` go into postgresql.conf. Postgres will not run as root, so root runs it as nobody. */
async function startCluster(settings = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ventuno-pg-'));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) fs.chownSync(folder, NOBODY, NOBODY);
  const data = path.join(folder, 'data');
  const run = (tool, ...args) =>
    execFileSync(pgTool(tool), ['-D', data, ...args], { ...user, cwd: folder, stdio: 'pipe' });

  const port = await freePort();
  run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: folder, ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  fs.appendFileSync(path.join(data, 'postgresql.conf'), lines.join(''));

  const cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    folder,
    start: () => run('pg_ctl', 'start', '-w', '-l', path.join(folder, 'log')),
    crash: () => run('pg_ctl', 'stop', '-w', '-m', 'immediate'),
    remove() {
      if (fs.existsSync(path.join(data, 'postmaster.pid'))) cluster.crash();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
  cluster.start();
  return cluster;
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

async function createDatabase(clusterUrl) {
  const name = `ventuno_${Math.random().toString(36).slice(2)}`;
  await query(clusterUrl, `CREATE DATABASE ${name}`);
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
};
