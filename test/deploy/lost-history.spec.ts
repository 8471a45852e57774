import { execFileSync } from 'node:child_process';
import { Auditor } from '../support/auditor';
import { eventually, ok, verdict } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { pgTool, query } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { relayTo } from '../support/wire';
import { startWitness } from '../trust/witness';
import { operatorAt, useSite } from './support';
import { finishShared, openRound } from './workload';

const halted = (words) => ({ status: 503, body: { detail: expect.stringContaining(words) } });

describeWithPostgresTools('a database that restarts, fails over or moves', () => {
  const site = useSite();
  let primary, wire, env, server, acme, idle, deciding, pair, open, betting;

  const readiness = (at = server) => acme.on(at).get('/health/ready');
  const untilReady = () => eventually(async () => (await readiness()).status === 200);
  const untilHalted = (words, at = server) =>
    eventually(async () => (await readiness(at)).body.detail?.includes(words));
  const commitmentOf = async (player) =>
    (await player.read('/sessions/current')).nextServerSeedHash;
  const restartServer = () => site.server({ ...env, PORT: new URL(server.url).port });

  /** A server behind an address that can be moved, with an unused seed, a dealt round and one that takes bets. */
  beforeEach(async () => {
    primary = await site.cluster();
    wire = await relayTo(primary.url);
    site.afterwards(wire.close);
    env = settingsFor(wire.url, { LOG_LEVEL: 'warn' });
    server = await site.server(env);
    acme = await operatorAt(server, env);
    const solo = await acme.createTable();
    const shared = await acme.createTable({ mode: 'shared', seats: 2, bettingSeconds: 600 });
    [idle, deciding] = [await acme.seat(solo), await acme.seat(solo)];
    pair = [await acme.seat(shared), await acme.seat(shared)];
    [open, betting] = [await openRound(deciding), ok(await pair[0].bet())];
  });

  async function startStandby({ isSynchronous }) {
    const standby = await site.cluster({}, primary);
    const startedAt = new Date();
    if (isSynchronous) await primary.configure("synchronous_standby_names = '*'");
    const seen = 'SELECT FROM servers WHERE is_synchronous = $1 AND seen_at > $2';
    await eventually(
      async () => (await query(standby.url, seen, [isSynchronous, startedAt])).length > 0,
    );
    return standby;
  }

  async function cutOff(standby) {
    await standby.configure("primary_conninfo = ''");
    await eventually(
      async () => (await query(standby.url, 'TABLE pg_stat_wal_receiver')).length === 0,
    );
  }

  function failOver(standby) {
    primary.crash();
    wire.target = standby.url;
    standby.promote();
  }

  async function expectOpenRoundsToGoOn() {
    expect(await deciding.finish(open)).toMatchObject({ id: open.id, status: 'settled' });
    const joined = ok(await pair[1].bet());
    const [ended] = await Promise.all(
      pair.map(async (each) => finishShared(each, await each.read(`/rounds/${joined.id}`))),
    );
    expect(ended).toMatchObject({ id: betting.id, status: 'settled' });
  }

  it('goes on after a failover that lost nothing, with its open rounds and new unused seeds', async () => {
    const auditor = await Auditor.of(acme);
    site.afterwards(() => auditor.remove());
    const serverSeedHash = await commitmentOf(idle);
    failOver(await startStandby({ isSynchronous: true }));
    await untilReady();

    await expectOpenRoundsToGoOn();
    const bets = [{ amount: 100 }];
    expect(verdict(await idle.bet({ bets, serverSeedHash }))).toBe('409 stale_seed');
    await idle.play({ bets, serverSeedHash: await commitmentOf(idle) });
    await acme.sealed();
    expect(await auditor.audit()).toMatchObject({ status: 0, discrepancies: [] });
  });

  it('shows the new commitment after a restart, in the session and on its stream', async () => {
    const other = await acme.seat(idle.session.table);
    const before = [await commitmentOf(idle), await commitmentOf(other)];
    const stream = await other.stream('session');
    site.afterwards(stream.close);
    await eventually(() => stream.sessions.length > 0);
    primary.crash();
    primary.start();
    await untilReady();

    await eventually(() => stream.sessions.at(-1).nextServerSeedHash !== before[1]);
    const shown = [await commitmentOf(idle), stream.sessions.at(-1).nextServerSeedHash];
    expect(shown[0]).not.toBe(before[0]);
    for (const [index, player] of [idle, other].entries())
      ok(await player.bet({ bets: [{ amount: 100 }], serverSeedHash: shown[index] }));
  });

  it('goes on after a synchronous failover that no server outlived', async () => {
    const standby = await startStandby({ isSynchronous: true });
    await server.kill();
    failOver(standby);
    server = await restartServer();
    await expectOpenRoundsToGoOn();
  });

  it('halts every server when a standby that lacks one commit is promoted, until it is recovered', async () => {
    const bystander = await site.server(env);
    const standby = await startStandby({ isSynchronous: false });
    await cutOff(standby);
    const exclusion = { kind: 'self_exclusion', reason: 'Case 4711' };
    ok(await acme.post(`/players/${idle.playerId}/exclusions`, exclusion));
    failOver(standby);

    expect(verdict(await idle.on(bystander).bet())).toBe('503 unavailable');
    await untilHalted('lost commits');
    await Promise.all([server.kill(), bystander.kill()]);
    server = await restartServer();
    expect(await idle.bet()).toMatchObject(halted('lost commits'));
    expect(await ventuno(['recover', '--nothing-lost'], env)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('lost commits'),
    });
    expect(await readiness()).toMatchObject(halted('ventuno recover'));

    expect((await ventuno(['recover'], env)).status).toBe(0);
    expect(await deciding.read(`/rounds/${open.id}`)).toMatchObject({ status: 'void' });
    await deciding.play();
  });

  it('asks a person about an asynchronous failover that no server outlived', async () => {
    const standby = await startStandby({ isSynchronous: false });
    await server.stop();
    failOver(standby);
    server = await restartServer();
    expect(await idle.bet()).toMatchObject(halted('--nothing-lost'));
    expect((await ventuno(['recover', '--nothing-lost'], env)).status).toBe(0);
    await expectOpenRoundsToGoOn();
  });

  it('halts on a copy of the disk if a server saw what came later, and needs no restart after recovery', async () => {
    const putBack = primary.snapshot();
    await untilReady();
    const table = `/tables/${idle.session.table.id}`;
    ok(await acme.patch(table, { minBet: 200, reason: 'This change is lost' }));
    const shown = await idle.play(200);
    await idle.play(200);
    await acme.sealed();
    const stream = await idle.stream();
    putBack();
    await untilHalted('lost commits');
    expect(await deciding.act(open, 'stand')).toMatchObject(halted('lost commits'));

    expect((await ventuno(['recover'], env)).status).toBe(0);
    await stream.ended;
    // This change takes the version number that the lost one had.
    ok(await acme.patch(table, { minBet: 50, reason: 'This change is kept' }));
    const dealt = await idle.play(50);
    expect(dealt.fairness.serverSeed).not.toBe(shown.fairness.serverSeed);
    await acme.sealed();
    expect(await acme.replay(dealt.id)).toMatchObject({ verified: true, sealed: true });
    expect((await readiness()).body.status).toBe('ok');
  });

  it('opens no round from a revealed seed, and voids one that takes bets, on a copy of the disk that no server can tell from a restart', async () => {
    await server.stop();
    const putBack = primary.snapshot();
    server = await restartServer();
    const shown = [await idle.play(), await deciding.finish(open)];
    await server.stop();
    putBack();
    server = await restartServer();

    const dealt = await idle.play();
    expect(dealt.fairness.serverSeed).not.toBe(shown[0].fairness.serverSeed);
    expect(dealt.id).not.toBe(shown[0].id);
    expect(ok(await pair[1].bet()).id).not.toBe(betting.id);
    expect(await pair[0].read(`/rounds/${betting.id}`)).toMatchObject({
      status: 'void',
      paid: 100,
    });
    expect(await deciding.finish(open)).toMatchObject({ id: open.id, status: 'settled' });
  });

  it('does not take a lagging standby for the synchronous one beside it', async () => {
    const far = await site.cluster({ cluster_name: 'far' }, primary);
    await site.cluster({ cluster_name: 'near' }, primary);
    await primary.configure("synchronous_standby_names = 'near'");
    const since = new Date(Date.now() + 500);
    await eventually(
      async () =>
        (await query(far.url, 'SELECT FROM servers WHERE seen_at > $1', [since])).length > 0,
    );
    await cutOff(far);
    await deciding.finish(open);
    await server.kill();
    failOver(far);
    server = await restartServer();
    expect(await pair[1].bet()).toMatchObject(halted('no server can confirm'));
  });

  it('asks a person about an old snapshot of the disk that was taken during play', async () => {
    await server.kill();
    await query(primary.url, "UPDATE servers SET seen_at = seen_at - interval '11 minutes'");
    primary.snapshot()();
    server = await restartServer();
    expect(await deciding.act(open, 'stand')).toMatchObject(halted('snapshot'));
    expect((await ventuno(['recover', '--nothing-lost'], env)).status).toBe(0);
    await expectOpenRoundsToGoOn();
  });

  it('opens no round from a revealed seed after a restore of the data alone', async () => {
    const input = execFileSync(pgTool('pg_dump'), ['-Fc', '--data-only', primary.url], {
      stdio: 'pipe',
    });
    const shown = await idle.play();
    await server.stop();
    const [{ tables }] = await query(
      primary.url,
      "SELECT string_agg(tablename, ', ') AS tables FROM pg_tables WHERE schemaname = 'public'",
    );
    await query(primary.url, `SET session_replication_role = replica; TRUNCATE ${tables}`);
    execFileSync(pgTool('pg_restore'), ['--disable-triggers', '--data-only', '-d', primary.url], {
      input,
    });
    server = await restartServer();
    expect((await idle.play()).fairness.serverSeed).not.toBe(shown.fairness.serverSeed);
  });

  it('serves a copy of a database that has no operator yet', async () => {
    const template = await site.database();
    await ventuno(['migrate'], template);
    const copy = await site.database(
      `TEMPLATE ${new URL(template.DATABASE_URL).pathname.slice(1)}`,
    );
    expect((await readiness(await site.server(copy))).status).toBe(200);
  });

  it('needs one command after a move to another cluster, and voids nothing', async () => {
    await server.stop();
    const target = await site.cluster();
    const input = execFileSync(pgTool('pg_dump'), ['-Fc', primary.url]);
    execFileSync(pgTool('pg_restore'), ['-d', target.url], { input });
    wire.target = target.url;
    server = await restartServer();
    expect(await readiness()).toMatchObject(halted('not the database'));

    const moved = await ventuno(['recover', '--nothing-lost', '--reason', 'New disks'], env);
    expect(moved).toMatchObject({ status: 0, stderr: '' });
    await expectOpenRoundsToGoOn();
    const [change] = await acme.all('/audit/changes');
    expect(change).toMatchObject({ action: 'database_moved', reason: 'New disks' });
  });

  it('lets a copy be rehearsed on without one call to the live wallet or witness', async () => {
    const wallet = await site.wallet();
    const witness = await startWitness('witness.example', (await acme.sealed()).verifierKey);
    site.afterwards(witness.close);
    const ofAcme = ['--operator', 'acme', '--url'];
    await ventuno(['wallet', 'connect', ...ofAcme, wallet.url], env);
    await ventuno(['witness', 'add', ...ofAcme, witness.url, '--key', witness.key], env);
    await eventually(() => witness.statuses.length > 0);
    const unfinished = await openRound(idle);
    const refusal = { status: 2, stderr: expect.stringContaining('may be production') };
    await server.stop();
    expect(await ventuno(['recover', '--copy'], env)).toMatchObject(refusal);

    env = await site.database();
    const input = execFileSync(pgTool('pg_dump'), ['-Fc', primary.url]);
    execFileSync(pgTool('pg_restore'), ['-d', env.DATABASE_URL], { input });
    await query(env.DATABASE_URL, 'UPDATE witnesses SET due_at = now()');
    wallet.requests.length = witness.statuses.length = 0;
    server = await restartServer();
    expect(await readiness()).toMatchObject(halted('--copy'));
    expect(await ventuno(['recover', '--copy'], env)).toMatchObject(refusal);
    await server.stop();
    expect(await ventuno(['recover', '--copy'], env)).toMatchObject({ status: 0, stderr: '' });
    server = await restartServer();

    await idle.play();
    expect(await idle.read(`/rounds/${unfinished.id}`)).toMatchObject({ status: 'void' });
    const refund = (await acme.all('/wallet-calls')).find(
      ({ roundId }) => roundId === unfinished.id,
    );
    const retried = ok(await acme.post(`/wallet-calls/${refund.transactionId}/retry`));
    expect(retried.lastError).toContain('erased');
    expect((await ventuno(['witness', 'list'], env)).stdout).toBe('There are no witnesses.\n');
    expect([wallet.requests, witness.statuses]).toEqual([[], []]);
  });
});
