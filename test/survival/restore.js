// A backup is taken in mid-play, and later all that came after it is lost.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const path = require('node:path');
const { promisify } = require('node:util');
const { pgTool, query } = require('../support/postgres');
const { settingsFor, ventuno } = require('../support/program');

const run = (tool, ...args) => promisify(execFile)(pgTool(tool), args);
const dumpOf = (cluster) => path.join(cluster.folder, 'backup.dump');

const backUp = (cluster) => run('pg_dump', '-Fc', '-f', dumpOf(cluster), cluster.url);

async function restore({ cluster, servers }) {
  await Promise.all(servers.map((server) => server.kill()));
  cluster.crash();
  cluster.start();
  await query(cluster.url, 'DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  await run('pg_restore', '--single-transaction', '-d', cluster.url, dumpOf(cluster));
  const { status, stderr } = await ventuno(['recover'], settingsFor(cluster.url));
  assert.equal(status, 0, stderr);
  for (const [i, server] of servers.entries()) servers[i] = await server.respawn();
}

module.exports = { backUp, restore };
