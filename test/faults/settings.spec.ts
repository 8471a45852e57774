import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorsOf, operatorAt, urlWith, useSite } from '../deploy/support';
import { boldly } from '../deploy/workload';
import { ok, verdict } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { alterDatabase, query, startCluster } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { openHouse, times } from './house';

const AWKWARD = {
  datestyle: 'SQL, DMY',
  intervalstyle: 'sql_standard',
  timezone: 'Asia/Kathmandu',
  timezone_abbreviations: 'India',
  bytea_output: 'escape',
  array_nulls: 'off',
  extra_float_digits: '-15',
  client_encoding: 'LATIN1',
  standard_conforming_strings: 'off',
  transform_null_equals: 'on',
  quote_all_identifiers: 'on',
  exit_on_error: 'on',
  client_min_messages: 'debug1',
  default_transaction_isolation: 'serializable',
  default_transaction_deferrable: 'on',
  enable_indexscan: 'off',
  enable_nestloop: 'off',
  lock_timeout: '1ms',
  idle_session_timeout: '700ms',
};

const expectRefusal = async (env, cause) =>
  expect(await ventuno(['migrate'], env)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`^[^\\n]*${cause}.*\\n$`)),
  });

describeWithPostgresTools('the database’s own defaults', () => {
  const site = useSite();
  const withDefaults = (defaults) =>
    openHouse(site, {
      prepare: async (url) => {
        for (const [name, value] of Object.entries(defaults)) {
          await alterDatabase(url, `SET ${name} = '${value}'`);
        }
      },
    });

  it('leave times and exclusions right under another DateStyle', async () => {
    const { operator, table } = await withDefaults({ datestyle: 'SQL, DMY' });
    const player = await operator.seat(table);
    const excludedUntil = '2999-02-01T00:00:00.000Z';
    ok(await operator.exclude(player.playerId, { until: excludedUntil }));

    const [{ at }] = await operator.entries(player.playerId);
    expect(Math.abs(Date.parse(at) - Date.now())).toBeLessThan(600_000);
    expect(await operator.read(`/players/${player.playerId}`)).toMatchObject({ excludedUntil });
    expect(verdict(await player.bet())).toBe('403 player_blocked');
  });

  it('take eight deposits to one wallet at once under repeatable read, on two servers', async () => {
    const house = await withDefaults({ default_transaction_isolation: 'repeatable read' });
    const cashiers = [house.operator, house.operator.on(await site.server(house.env))];
    const answers = await times(8, (_, i) => cashiers[i % 2].deposit('p', 100));

    expect(answers.map(verdict)).toEqual(Array(8).fill('201'));
    expect((await house.operator.wallet('p')).balance).toBe(800);
  });

  it('change nothing in play, the log or the books, however awkward', async () => {
    const { operator, table, server } = await withDefaults(AWKWARD);
    const players = await times(4, (_, i) => operator.seat(table, { playerId: `Ünal-田中-${i}` }));
    const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 10 ** 6 }];
    ok(
      await operator.patch(`/players/${encodeURIComponent(players[0].playerId)}`, {
        limits,
        reason: 'a\\b',
      }),
    );
    const rounds = [];
    for (let turn = 0; turn < 3; turn++) {
      rounds.push(...(await Promise.all(players.map((player) => player.play(100, boldly)))));
      await sleep(700);
    }

    expect((await operator.sealed()).size).toBe(12);
    for (const { id } of rounds) expect((await operator.replay(id)).verified).toBe(true);
    expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    expect((await operator.read('/audit/reports/revenue')).real.rows.at(-1).day).toBe(
      rounds.at(-1).endedAt.slice(0, 10),
    );
    expect(errorsOf(server)).toEqual([]);
  });

  it.each([
    ['off', 'on'],
    ['local', 'local'],
    ['remote_apply', 'remote_apply'],
  ])('commit with synchronous_commit = %s as %s', async (setting, used) => {
    const { operator, table, sql } = await withDefaults({ synchronous_commit: setting });
    await sql(`CREATE TABLE used (setting text);
               CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                 'BEGIN INSERT INTO used VALUES (current_setting(''synchronous_commit'')); RETURN NULL; END';
               CREATE TRIGGER note AFTER INSERT ON ledger EXECUTE FUNCTION note();
               CREATE TRIGGER note AFTER INSERT OR UPDATE ON sessions EXECUTE FUNCTION note()`);
    const player = await operator.seat(table);
    await sleep(1100);
    await player.play();

    expect(await sql('SELECT DISTINCT setting FROM used')).toEqual([{ setting: used }]);
  });

  it('keep a settled round through a crash under synchronous_commit = off', async () => {
    const cluster = await startCluster({
      synchronous_commit: 'off',
      wal_writer_delay: '10s',
      fsync: 'off',
    });
    site.afterwards(cluster.remove);
    const env = settingsFor(cluster.url);
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const player = await operator.seat(await operator.createTable());
    await query(cluster.url, 'CHECKPOINT');
    const settled = await player.play();
    cluster.crash();
    cluster.start();

    expect(await player.read(`/rounds/${settled.id}`)).toEqual(settled);
    expect(ok(await player.bet()).id).not.toBe(settled.id);
    const { status, checks } = await operator.read('/health/ready');
    expect([status, ...checks.filter(({ ok }) => !ok)]).toMatchObject([
      'degraded',
      { name: 'durability', detail: expect.stringContaining('fsync = off') },
    ]);
    await server.stop();
  });

  it.each([
    ['session_replication_role', 'replica'],
    ['search_path', 'nowhere'],
    ['default_transaction_read_only', 'on'],
  ])('are refused at start, by name, for %s = %s', async (name, value) => {
    const env = await site.database();
    await alterDatabase(env.DATABASE_URL, `SET ${name} = '${value}'`);
    await expectRefusal(env, name);
  });

  it('are refused when the path leads past the tables to an empty schema', async () => {
    const env = await site.database();
    await ventuno(['migrate'], env);
    await query(env.DATABASE_URL, 'CREATE SCHEMA other');
    await alterDatabase(env.DATABASE_URL, 'SET search_path = other, public');
    await expectRefusal(env, 'search_path');
  });

  it('must give an encoding that holds any text', async () => {
    const encoded = (name) => site.database(`TEMPLATE template0 LOCALE 'C' ENCODING '${name}'`);
    await expectRefusal(await encoded('LATIN1'), 'server_encoding.*LATIN1');

    const env = await encoded('SQL_ASCII');
    const operator = await operatorAt(await site.server(env), env);
    const player = await operator.seat(await operator.createTable(), { playerId: '田中' });
    const { id } = await player.play();
    await operator.sealed();
    expect(await operator.replay(id)).toMatchObject({ verified: true, sealed: true });
  });
});

describeWithPostgresTools('DATABASE_URL', () => {
  const site = useSite();
  let cluster, address;
  const migrate = (url) => ventuno(['migrate'], settingsFor(url));

  beforeAll(async () => {
    cluster = await startCluster({ fsync: 'off' });
    site.afterwards(cluster.remove);
    await query(cluster.url, "CREATE ROLE odd SUPERUSER LOGIN PASSWORD 's3#c?r@t+% x'");
    await query(cluster.url, 'CREATE DATABASE "d#b"');
    const rules = 'host all odd 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n';
    writeFileSync(join(cluster.folder, 'data/pg_hba.conf'), rules);
    await query(cluster.url, 'SELECT pg_reload_conf()');
    address = new URL(cluster.url).host;
  });

  it.each([
    'postgres://odd:s3#c?r@t+%25 x@$/postgres',
    'postgresql://odd:s3%23c%3Fr%40t%2B%25%20x@$/d#b',
    ' postgres://postgres@$/postgres\n',
    'postgres://$/?user=odd&password=s3#c?r@t+%25%20x&dbname=d%23b',
    'postgres://postgres@$/postgres?sslmode=prefer&connect_timeout=3&application_name=x',
  ])('is read as libpq reads it: %j', async (url) => {
    expect(await migrate(url.replace('$', address))).toMatchObject({ status: 0, stderr: '' });
  });

  it.each([
    ['postgres://odd:s3cret%@$/postgres', 'password.*%25'],
    ['postgres://odd:s3cret%ff@$/postgres', 'password.*%25'],
    ['postgres://odd:wrong@$/postgres', 'password authentication failed'],
    ['postgres://postgres@$/postgres?schema=x', '"schema".*search_path'],
    ['postgres://postgres@$/postgres?pgbouncer=true', '"pgbouncer"'],
    ['postgres://postgres@$/postgres?sslmode=requird', 'sslmode=requird'],
    ['postgres://postgres@$/postgres?sslmode=require', 'does not support SSL'],
  ])('is refused in one sentence: %j', async (url, cause) => {
    const result = await migrate(url.replace('$', address));
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(new RegExp(`^.*${cause}.*\\n$`)),
    });
    expect(result.stderr).not.toContain('s3cret');
  });

  it('passes its options on', () =>
    expectRefusal(
      settingsFor(urlWith(cluster.url, { search: 'options=-c%20search_path%3Dnowhere' })),
      'search_path',
    ));
});
