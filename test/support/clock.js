// A database whose clock the test sets: its own `now()` and `clock_timestamp()` come first in the path.
const { workerUrlsOf } = require('./citus');
const { alterDatabase, query } = require('./postgres');

/** Before any server connects. */
async function installClock(url) {
  const nodes = [url, ...(await workerUrlsOf(url))];
  // Each node of a Citus cluster has a clock of its own.
  const onEach = (text) =>
    Promise.all(
      nodes.map((node) => query(node, `SET citus.enable_ddl_propagation = off; ${text}`)),
    );
  await onEach(
    `CREATE SCHEMA clock;
     CREATE TABLE clock.state AS SELECT interval '0' AS step, NULL::text AS slow;
     CREATE FUNCTION clock.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
       'SELECT pg_catalog.clock_timestamp() + step FROM clock.state';
     CREATE FUNCTION clock.now() RETURNS timestamptz LANGUAGE sql STABLE AS
       'SELECT pg_sleep(100) FROM clock.state WHERE current_query() LIKE slow;
        SELECT pg_catalog.now() + step FROM clock.state'`,
  );
  await alterDatabase(url, 'SET search_path = public, clock, pg_catalog');
  const update = (change, value) =>
    Promise.all(nodes.map((node) => query(node, `UPDATE clock.state SET ${change}`, [value])));
  return {
    step: (interval) => update('step = step + $1', interval),
    set: (time) => update('step = $1::timestamptz - pg_catalog.now()', time),
    /** Statements like this that read the clock take 100 s. */
    slowDown: (pattern) => update('slow = $1', pattern),
  };
}

module.exports = { installClock };
