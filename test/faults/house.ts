// A server process on a database of its own, for tests that see only what its callers and its administrator do.
import { eventually, ok, Operator } from '../support/client';
import { addOperators } from '../support/crowds';
import { query } from '../support/postgres';
import { relayTo } from '../support/wire';

/** `prepare` is given the database's URL before the server starts. */
export async function openHouse(site, { prepare, wired, settings } = {}) {
  const direct = await site.database();
  const url = direct.DATABASE_URL;
  const prepared = await prepare?.(url);
  const wire = wired && (await relayTo(url));
  if (wire) site.afterwards(wire.close);
  const env = { ...direct, ...settings, ...(wire && { DATABASE_URL: wire.url }) };
  const server = await site.server(env);
  const operator = new Operator(server.url, ...(await addOperators(url, ['acme'])));
  return {
    url,
    env: direct,
    prepared,
    wire,
    server,
    operator,
    table: await operator.createTable(),
    sql: (text, values) => query(url, text, values),
    /** As the database's owner can: with the triggers off. */
    tamper: (text) => query(url, `SET session_replication_role = replica; ${text}`),
    logged: (text) => eventually(() => server.output.stdout.includes(text), 10),
  };
}

/** Bets until a round offers `action`, since the cards here are not stacked. */
export async function roundOffering(player, action, bet = 100) {
  for (;;) {
    const round = ok(await player.bet(bet));
    if (round.turn?.options.some((option) => option.action === action)) return round;
    await player.finish(round);
  }
}

export const times = (count, make) => Promise.all(Array.from({ length: count }, make));
