import { readFileSync } from 'node:fs';
import { Database } from '../../src/infra/db/database';
import { distribute } from '../../src/infra/db/distribute';
import { connect } from '../../src/infra/db/storage';
import { SCHEMA } from '../../src/server/schema';
import { operatorAt, useSite } from '../deploy/support';
import { boldly } from '../deploy/workload';
import { Auditor, linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { moveOperator, workerUrlsOf } from '../support/citus';
import { ok, Operator, verdict } from '../support/client';
import { describeOnCitus, describeOnPostgres, freshDatabase } from '../support/database';
import { fixture, restoreFixture } from '../support/dumps';
import { query, whileLocked } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { openHouse, WINS } from '../wallet/outside';

const ADDED_SINCE_1_1_0 = [
  'PlayerSums',
  'SessionTotalsRow',
  'Grant',
  'PlayedChip',
  'Theme',
  'ThemeImage',
  'OwnLanguage',
  'RefusedStake',
  'WebhookRow',
  'WebhookDelivery',
];

describeOnPostgres('ventuno migrate --distribute', () => {
  const site = useSite();

  it('says what is missing on a database without Citus', async () => {
    expect(await ventuno(['migrate', '--distribute'], await site.database())).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('run CREATE EXTENSION citus'),
    });
  });

  describeOnCitus('on Citus', () => {
    async function expectToReplayAndPlayOn(version, env) {
      const facts = JSON.parse(readFileSync(fixture(version, 'facts.json'), 'utf8'));
      const operator = new Operator((await site.server(env)).url, facts.operatorKey);
      const [, ...lines] = linesIn(readFileSync(fixture(version, 'export.ndjson'), 'utf8'));
      for (const { record } of lines) {
        expect((await operator.read(`/audit/rounds/${record.id}`)).record).toEqual(record);
        expect(await operator.replay(record.id)).toMatchObject({ verified: true, sealed: true });
      }
      await (await operator.seat({ id: 'house' })).play(100, boldly);
      const auditor = await Auditor.of(operator);
      site.afterwards(() => auditor.remove());
      await operator.sealed();
      expect(await auditor.verify(await auditor.fetch())).toMatchObject({ status: 0 });
      expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    }

    it('shards what 1.0.0 stored, which then replays and plays on under the servers’ own role', async () => {
      const role = await site.role();
      const { url, drop } = await freshDatabase({ isEmpty: true });
      site.afterwards(drop);
      restoreFixture('1.0.0', url);
      const env = settingsFor(url);
      const flags = ['migrate', '--distribute', '--grant', role.name];
      expect((await ventuno(flags, env)).stdout).toMatch(/Distributed \d+ tables/);
      expect((await ventuno(flags, env)).stdout).toContain('It is already distributed.');
      expect(await query(url, "SELECT pg_relation_size('rounds')::int AS left")).toEqual([
        { left: 0 },
      ]);

      await expectToReplayAndPlayOn('1.0.0', role.on(env));
    }, 120_000);

    it('migrates a database that 1.1.0 had sharded', async () => {
      const { url, drop } = await freshDatabase({ isEmpty: true });
      site.afterwards(drop);
      restoreFixture('1.1.0', url);
      const entities = SCHEMA.entities.filter(({ name }) => !ADDED_SINCE_1_1_0.includes(name));
      const unmigrated = await connect(url, { ...SCHEMA, entities }, 1);
      expect(await distribute(new Database(unmigrated))).toContain('rounds');
      await unmigrated.destroy();

      const env = settingsFor(url);
      expect(await ventuno(['migrate'], env)).toMatchObject({ status: 0, stderr: '' });
      await expectToReplayAndPlayOn('1.1.0', env);
    }, 120_000);

    it('is distributed by a plain owner, whose commands then rotate the secret and recover', async () => {
      const owner = await site.role();
      const { url, drop } = await freshDatabase({ isEmpty: true });
      site.afterwards(drop);
      await query(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} OWNER TO "${owner.name}"`);
      let env = owner.on(settingsFor(url));
      const run = async (...command) => {
        const { status, stdout, stderr } = await ventuno(command, env);
        expect([command, status, status && stderr]).toEqual([command, 0, 0]);
        return stdout.trim();
      };
      await run('migrate', '--distribute');
      const keys = [];
      for (const name of ['acme', 'bolt', 'cobra'])
        keys.push(await run('keys', 'create', '--operator', name, '--role', 'operator'));
      let server = await site.server(env);
      const players = [];
      for (const key of keys) {
        const operator = new Operator(server.url, key);
        const player = await operator.seat(await operator.createTable(), { reference: 'a token' });
        players.push({ operator, player, round: await player.play() });
      }

      for (const flags of [[], ['--leaked', '--reason', 'Lost']]) {
        await server.stop();
        const VENTUNO_SECRET = `${flags.length}`.repeat(32);
        env = { ...env, VENTUNO_PREVIOUS_SECRET: env.VENTUNO_SECRET, VENTUNO_SECRET };
        await run('secret', 'rotate', ...flags);
        env = { ...env, VENTUNO_PREVIOUS_SECRET: '' };
        await run('recover', '--reason', 'A restore');
        server = await site.server({ ...env, PORT: new URL(server.url).port });
        for (const { operator, player, round } of players) {
          const { id } = await player.play();
          await operator.sealed();
          for (const each of [round.id, id])
            expect(await operator.replay(each)).toMatchObject({ verified: true, sealed: true });
        }
      }
      expect(await run('keys', 'list')).toContain('cobra');
      await run('log', 'faults');
      await run('witness', 'list', '--operator', 'acme');
    }, 240_000);
  });
});

describeOnCitus('an operator on Citus', () => {
  const casino = useCasino();
  const site = useSite();

  it('plays from its own worker alone, with limits and its own wallet', async () => {
    const url = casino.env.DATABASE_URL;
    const { operator, seat } = await openHouse(casino);
    const player = await seat('5 T 6');
    const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 10 ** 6 }];
    ok(await operator.patch(`/players/${player.playerId}`, { limits, reason: 'Asked for' }));
    const others = await query(
      url,
      `SELECT nodeport, string_agg(logicalrelid::text || '_' || shardid, ', ') AS shards
       FROM pg_dist_shard JOIN pg_dist_shard_placement USING (shardid)
       WHERE nodeport <> (SELECT nodeport FROM pg_dist_shard_placement
                          WHERE shardid = get_shard_id_for_distribution_column('operators', $1::text)) GROUP BY 1`,
      [operator.name],
    );
    const [{ nodeport, shards }] = others;
    const other = (await workerUrlsOf(url)).find((each) => each.includes(`:${nodeport}/`));

    await whileLocked(
      other,
      `SET citus.enable_manual_changes_to_shards = on; LOCK ${shards}`,
      async () => {
        // An unknown key is looked for on every worker, which shows that the lock bites.
        const stranger = new Operator(casino.url, 'vk_unknown');
        expect(verdict(await stranger.get('/tables'))).toBe('503 unavailable');
        for (let count = 0; count < 5; count++)
          expect((await player.play(100, boldly)).status).toBe('settled');
      },
    );
  });

  it('records a credit as delivered when its second attempt succeeds, and a late resolve', async () => {
    const { operator, wallet, seat, quiet } = await openHouse(casino);
    wallet.failOnce({ type: 'credit' }, 'error');
    await (await seat(WINS)).play();
    await quiet();

    expect(await operator.all('/audit/wallet-calls', { type: 'credit' })).toMatchObject([
      { status: 'delivered', attempts: 2 },
    ]);
    const [{ transactionId }] = await operator.all('/audit/wallet-calls', { type: 'credit' });
    ok(await operator.post(`/wallet-calls/${transactionId}/resolve`, { reason: 'Paid' }));
    expect(await operator.all('/audit/wallet-calls', { mayBePaidTwice: true })).toHaveLength(1);
  });

  it.each(['force_logical', 'block_writes'])(
    'is moved by %s during play, and its history is guarded as before',
    async (mode) => {
      const url = casino.env.DATABASE_URL;
      const operator = await casino.newOperator();
      const player = await operator.seat(await operator.createTable(), { balance: 10 ** 6 });
      const insist = async (send) => {
        const response = await send();
        return response.status === 503 ? insist(send) : ok(response);
      };
      let [isMoved, net, count] = [false, 0, 0];
      const moving = moveOperator(url, operator.name, mode).then(() => (isMoved = true));
      for (let after = 0; after < 3; after += Number(isMoved)) {
        const key = `bet-${count++}`;
        let round = await insist(() => player.bet(100, key));
        while (round.turn) round = await insist(() => player.act(round, boldly(round.turn, round)));
        net += round.paid - round.staked;
      }
      await moving;

      expect((await operator.wallet(player.playerId)).balance).toBe(10 ** 6 + net);
      expect((await operator.sealed()).size).toBe(count);
      for (const edit of [
        'DELETE FROM ledger',
        'UPDATE rounds SET paid = 0',
        'UPDATE places SET version = 1',
      ])
        await expect(query(url, `${edit} WHERE operator_id = $1`, [operator.name])).rejects.toThrow(
          'append-only',
        );
    },
    120_000,
  );

  it('commits durably on a worker whose default is not to, and says which workers are unsafe', async () => {
    const { url, drop } = await freshDatabase();
    site.afterwards(drop);
    const env = settingsFor(url);
    const onWorkers = async (setting) => {
      const alter = `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET ${setting}`;
      for (const each of await workerUrlsOf(url))
        await query(each, `SET citus.enable_ddl_propagation = off; ${alter}`);
    };
    for (const setting of [
      'synchronous_commit = off',
      'bytea_output = escape',
      'array_nulls = off',
    ])
      await onWorkers(setting);
    await query(
      url,
      `CREATE FUNCTION durable() RETURNS trigger LANGUAGE plpgsql AS $$
       BEGIN ASSERT current_setting('synchronous_commit') = 'on'; RETURN NULL; END $$`,
    );
    await query(
      `${url}?options=-c%20citus.enable_unsafe_triggers%3Don`,
      `CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON ledger INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION durable()`,
    );
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const { id } = await (await operator.seat(await operator.createTable())).play();
    await operator.sealed();
    expect(await operator.replay(id)).toMatchObject({ verified: true, sealed: true });

    for (const worker of await workerUrlsOf(url)) {
      const [{ fsync }] = await query(worker, 'SHOW fsync');
      const warning = `fsync = off on the worker ${new URL(worker).host}`;
      expect(server.output.stdout.includes(warning)).toBe(fsync === 'off');
    }
    await onWorkers('session_replication_role = replica');
    expect(await ventuno(['migrate'], env)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"replica" on the worker'),
    });
  }, 120_000);

  it('does not acknowledge a bet whose worker died at the commit', async () => {
    const url = casino.env.DATABASE_URL;
    const withTriggers = `${url}?options=-c%20citus.enable_unsafe_triggers%3Don`;
    const player = await casino.operator.seat(await casino.operator.createTable());
    await query(
      url,
      `CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1); END'`,
    );
    await query(
      withTriggers,
      `CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON ledger INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die()`,
    );
    expect(verdict(await player.bet(100, 'once'))).toBe('503 unavailable');
    await query(withTriggers, 'DROP TRIGGER at_commit ON ledger');
    expect(ok(await player.bet(100, 'once')).staked).toBe(100);
  });
});
