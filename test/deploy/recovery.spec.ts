import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Auditor } from '../support/auditor';
import { eventually, ok, verdict } from '../support/client';
import { describeWithPostgresTools, scratchFolder } from '../support/database';
import { pgTool, query } from '../support/postgres';
import { ventuno } from '../support/program';
import { errorsOf, operatorAt, useSite } from './support';
import { finishShared, openRound, playShared } from './workload';

describeWithPostgresTools('a backup taken mid-play', () => {
  const site = useSite();
  const folder = scratchFolder();
  site.afterwards(() => rmSync(folder, { recursive: true }));
  const dump = join(folder, 'ventuno.dump');

  let acme, owning, wallet, idle, deciding, pair, owed, external;
  let open, closed, kept, shown, recovered, env, server, auditors;

  async function restore() {
    const restored = await site.database();
    const options = ['--single-transaction', '--no-owner', '--no-privileges'];
    execFileSync(pgTool('pg_restore'), [...options, '-d', restored.DATABASE_URL, dump]);
    return restored;
  }

  /** Every kind of place at which a seed waits, and a credit that the wallet has not had. */
  async function seatEveryone(first) {
    const solo = await acme.createTable();
    const shared = await acme.createTable({ mode: 'shared', seats: 2, bettingSeconds: 600 });
    [idle, deciding] = [await acme.seat(solo), await acme.seat(solo)];
    pair = [await acme.seat(shared), await acme.seat(shared)];
    await idle.play();

    await ventuno(['wallet', 'connect', '--operator', 'owning', '--url', wallet.url], first);
    const table = await owning.createTable();
    [owed, external] = [
      await owning.seat(table, { balance: 0 }),
      await owning.seat(table, { balance: 0 }),
    ];
    const unfinished = await openRound(external);
    await eventually(async () => {
      const pending = `SELECT FROM wallet_calls WHERE status = 'pending'`;
      return (await query(first.DATABASE_URL, pending)).length === 0;
    });
    wallet.refusesCredits = true;
    await owed.play();
    open = [await openRound(deciding), ok(await pair[0].bet()), unfinished];
  }

  const playEverywhere = async (at) => [
    ...(await Promise.all([idle, deciding, owed, external].map((each) => each.on(at).play()))),
    (await playShared(pair.map((each) => each.on(at))))[0],
  ];

  beforeAll(async () => {
    const [role, owner] = [await site.role(), await site.database()];
    await ventuno(['migrate', '--grant', role.name], owner);
    const first = role.on(owner);
    const lost = await site.server(first);
    wallet = await site.wallet();
    [acme, owning] = [await operatorAt(lost, first), await operatorAt(lost, first, 'owning')];
    await seatEveryone(first);
    kept = await acme.sealed();
    // The first two keep what the backup holds, and the third what the restore loses.
    auditors = await Promise.all([acme, owning, acme].map(Auditor.of));
    site.afterwards(() => auditors.forEach((auditor) => auditor.remove()));
    for (const auditor of auditors.slice(0, 2)) expect((await auditor.audit()).status).toBe(0);
    execFileSync(pgTool('pg_dump'), ['-Fc', '-f', dump, first.DATABASE_URL]);

    // Play goes on after the backup, and shows every seed that the backup holds.
    wallet.refusesCredits = false;
    ok(await pair[1].bet());
    const [sharedRound] = await Promise.all(
      pair.map(async (each) => finishShared(each, await each.read(`/rounds/${open[1].id}`))),
    );
    const ended = [await deciding.finish(open[0]), sharedRound, await external.finish(open[2])];
    shown = [...ended, ...(await playEverywhere(lost))].map(({ fairness }) => fairness);
    expect((await auditors[2].audit()).status).toBe(0);
    await lost.kill();
    closed = wallet.requests
      .map(({ body }) => JSON.parse(body))
      .filter(({ type }) => type === 'credit');

    env = await restore();
    recovered = await ventuno(['recover', '--reason', 'The disk failed'], env);
    wallet.taken.length = 0;
    server = await site.server(env);
    [acme, owning] = [acme.on(server), owning.on(server)];
  });

  const wasShown = ({ serverSeed }) => shown.some((each) => each.serverSeed === serverSeed);

  it('takes no stake and calls no wallet until it is recovered, however often servers restart', async () => {
    const restored = await restore();
    wallet.requests.length = 0;
    await (await site.server(restored)).stop();
    const careless = await site.server(restored);
    const refusal = { status: 503, body: { detail: expect.stringContaining('ventuno recover') } };
    expect(await acme.on(careless).get('/health/ready')).toMatchObject(refusal);
    expect(await idle.on(careless).bet()).toMatchObject(refusal);
    expect(await acme.on(careless).withdraw(idle.playerId, 100)).toMatchObject(refusal);
    expect(await deciding.on(careless).act(open[0], 'stand')).toMatchObject(refusal);
    const [{ transactionId }] = await owning
      .on(careless)
      .all('/audit/wallet-calls', { status: 'pending' });
    const retry = `/wallet-calls/${transactionId}/retry`;
    expect(await owning.on(careless).post(retry)).toMatchObject(refusal);
    expect(await owning.on(careless).wallet(owed.playerId)).toMatchObject({ balance: null });
    const check = ['wallet', 'check', '--operator', 'owning', '--player', 'tester'];
    expect(await ventuno(check, restored)).toMatchObject({ status: 2 });
    expect(wallet.requests).toEqual([]);

    // What the restore undid can be repeated before anyone plays.
    const exclusion = { kind: 'self_exclusion', reason: 'Asked for after the backup' };
    ok(await acme.on(careless).post(`/players/${idle.playerId}/exclusions`, exclusion));
    expect((await ventuno(['recover'], restored)).status).toBe(0);
    expect(verdict(await idle.on(careless).bet())).toBe('403 player_blocked');
    expect(wasShown((await deciding.on(careless).play()).fairness)).toBe(false);
    expect((await acme.on(careless).read('/health/ready')).status).toBe('ok');
  });

  it('deals no unused seed that has been shown, even if the host wrongly says that nothing was lost', async () => {
    const restored = await restore();
    expect(await ventuno(['recover', '--nothing-lost'], restored)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('taken while a server was running'),
    });
    await query(restored.DATABASE_URL, 'UPDATE servers SET is_stopped = true');
    expect((await ventuno(['recover', '--nothing-lost'], restored)).status).toBe(0);
    const careless = await site.server(restored);
    const round = await idle.on(careless).play();
    await careless.kill();
    wallet.taken.length = 0;
    expect(wasShown(round.fairness)).toBe(false);
  });

  it('gives a held credit the id under which the wallet has already closed that round', async () => {
    const held = await owning.all('/wallet-calls');
    const closing = ({ transactionId, roundId, playerId }) => ({
      transactionId,
      roundId,
      playerId,
    });
    expect(held).toHaveLength(2);
    expect(closed.map(closing)).toEqual(expect.arrayContaining(held.map(closing)));
  });

  it('says what recovery did, and records it for the auditor', async () => {
    expect(recovered).toEqual({
      status: 0,
      stderr: '',
      stdout:
        'acme: seeds replaced 3, rounds voided 2, wallet calls held 0\n' +
        'owning: seeds replaced 2, rounds voided 1, wallet calls held 2\n',
    });
    expect((await acme.all('/audit/changes'))[0]).toMatchObject({
      action: 'recovered',
      reason: 'The disk failed',
      after: { seedsReplaced: 3, roundsVoided: 2 },
    });
  });

  it('voids and refunds the rounds that were open', async () => {
    for (const [index, player] of [deciding, pair[0], external].entries()) {
      const round = await player.on(server).read(`/rounds/${open[index].id}`);
      expect(round).toMatchObject({ status: 'void', staked: 100, paid: 100 });
    }
    expect(await acme.wallet(pair[0].playerId)).toMatchObject({ balance: 10_000, inPlay: 0 });
    expect(verdict(await deciding.on(server).act(open[0], 'stand'))).toBe('409 round_over');
  });

  it('holds credits until the operator sends or resolves each', async () => {
    const held = await owning.all('/wallet-calls');
    expect(held.map(({ status }) => status)).toEqual(['held', 'held']);
    await eventually(async () => {
      const early = `SELECT FROM wallet_calls WHERE status = 'held' AND due_at > now() - interval '1 second'`;
      return (await query(env.DATABASE_URL, early)).length === 0;
    });
    expect(wallet.taken.filter(({ type }) => type === 'credit')).toEqual([]);

    const idOf = ({ playerId }) => held.find((call) => call.playerId === playerId).transactionId;
    ok(await owning.post(`/wallet-calls/${idOf(owed)}/retry`));
    ok(await owning.post(`/wallet-calls/${idOf(external)}/resolve`, { reason: 'It was settled' }));
    expect(wallet.taken.filter(({ type }) => type === 'credit')).toMatchObject([
      { transactionId: idOf(owed) },
    ]);
    expect(await owning.all('/wallet-calls')).toEqual([]);
  });

  it('deals no seed that has been shown, at any place', async () => {
    expect(new Set(shown.map(({ serverSeed }) => serverSeed)).size).toBe(8);
    const waiting = await query(
      env.DATABASE_URL,
      `SELECT FROM places WHERE encode(next_server_seed_hash, 'hex') = ANY($1)`,
      [shown.map(({ serverSeedHash }) => serverSeedHash)],
    );
    expect(waiting).toEqual([]);

    const bet = { bets: [{ amount: 100 }], serverSeedHash: shown[3].serverSeedHash };
    expect(verdict(await idle.on(server).bet(bet))).toBe('409 stale_seed');
    const dealt = await playEverywhere(server);
    expect(dealt.map(({ fairness }) => wasShown(fairness))).toEqual(Array(5).fill(false));
  });

  it('leaves balanced books, and a log that extends a checkpoint from before the backup', async () => {
    await acme.sealed();
    const [log, checkpoint] = [join(folder, 'log.ndjson'), join(folder, 'kept.json')];
    writeFileSync(log, await acme.read('/audit/export'));
    writeFileSync(checkpoint, JSON.stringify(kept));

    const args = ['verify', log, '--key', kept.verifierKey, '--since', checkpoint];
    expect(await ventuno(args)).toMatchObject({ status: 0 });
    for (const operator of [acme, owning]) {
      expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    }
    expect(errorsOf(server)).toEqual([]);
  });

  it('raises no alarm in an audit but the fork, and reports the replaced seeds', async () => {
    for (const auditor of auditors) auditor.operator = auditor.operator.on(server);
    const [before, outside, since] = auditors;
    const seeds = (count) => Array(count).fill({ check: 'seeds' });
    expect(await before.audit()).toMatchObject({ status: 0, warnings: seeds(3) });
    expect(await outside.audit()).toMatchObject({ status: 0, warnings: seeds(2) });

    expect(await since.audit()).toMatchObject({ status: 1, failed: ['consistency'] });
    expect(await since.audit('--accept', 'The disk failed')).toMatchObject({
      failed: ['consistency'],
      audit: { state: 'accepted' },
    });
    expect(await since.audit()).toMatchObject({ status: 0, rounds: 0, warnings: [] });
  });

  it('can be recovered twice', async () => {
    await server.stop();
    expect((await ventuno(['recover'], env)).stdout).toMatch(
      /^acme: seeds replaced 3, rounds voided 0/,
    );
  });
});
