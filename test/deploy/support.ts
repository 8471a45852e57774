import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Operator } from '../support/client';
import { createDatabase, query, startCluster } from '../support/postgres';
import { createKey, settingsFor, spawnServer } from '../support/program';

export const urlWith = (url, parts) => Object.assign(new URL(url), parts).href;

/**
 * Makes what tests need, and takes it down in reverse order: after the test that made it, since
 * an idle server still polls, or else after them all.
 */
export function useSite() {
  const undo = [];
  const undoFrom = async (first) => {
    for (const step of undo.splice(first).reverse()) await step();
  };
  let shared;
  beforeEach(() => void (shared = undo.length));
  afterEach(() => undoFrom(shared));
  afterAll(() => undoFrom(0));
  const clusterUrl = process.env.TEST_DATABASE_URL;

  return {
    afterwards: (step) => undo.push(step),

    /** The settings for an empty database. */
    async database(options) {
      const { url, drop } = await createDatabase(clusterUrl, options);
      undo.push(drop);
      return settingsFor(url, { LOG_LEVEL: 'warn' });
    },

    /** Make it before the databases in which it will have rights. */
    async role(attributes = '') {
      const username = `Server ${randomUUID()}`;
      const password = randomUUID();
      await query(
        clusterUrl,
        `CREATE ROLE "${username}" LOGIN PASSWORD '${password}' ${attributes}`,
      );
      undo.push(() => query(clusterUrl, `DROP ROLE "${username}"`));
      const on = (env) => ({
        ...env,
        DATABASE_URL: urlWith(env.DATABASE_URL, { username, password }),
      });
      return { name: username, password, on };
    },

    /** A PostgreSQL of its own, or with a `primary` a standby of that. */
    async cluster(settings, primary) {
      const cluster = await startCluster(settings, primary);
      undo.push(cluster.remove);
      return cluster;
    },

    async server(env) {
      const server = await spawnServer(env);
      undo.push(server.kill);
      return server;
    },

    /** An operator's own wallet that takes every call, but no credit while `refusesCredits`, and nothing while it `hangs`. */
    async wallet() {
      const wallet = { taken: [], requests: [], refusesCredits: false };
      const server = createServer(async (request, response) => {
        const body = await text(request);
        const call = JSON.parse(body);
        wallet.requests.push({ body, headers: request.headers });
        if (wallet.hangs) return;
        if (wallet.refusesCredits && call.type === 'credit') return response.writeHead(500).end();
        wallet.taken.push(call);
        response.writeHead(200, { 'Content-Type': 'application/json' }).end('{"balance":100000}');
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      undo.push(() => server.close().closeAllConnections());
      return Object.assign(wallet, { url: `http://127.0.0.1:${server.address().port}` });
    },
  };
}

export const operatorAt = async ({ url }, env, name = 'acme') =>
  new Operator(url, await createKey(env, name, 'operator'));

/** What a server logged as an error. */
export const errorsOf = ({ output }) =>
  output.stdout.split('\n').filter((line) => line.includes('"level":"error"'));
