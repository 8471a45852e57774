const { Operator } = require('./client');
const { createKey, settingsFor, spawnServer } = require('./program');

/** Server processes on one database, and an operator who calls the first. */
async function startServers(databaseUrl, count, { settings, stdout } = {}) {
  const env = settingsFor(databaseUrl, settings);
  const servers = await Promise.all(
    Array.from({ length: count }, () => spawnServer(env, { stdout })),
  );
  const operator = new Operator(servers[0].url, await createKey(env, 'acme', 'operator'));
  return {
    env,
    servers,
    operator,
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}

module.exports = { startServers };
