import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { signCheckpoint } from '../../src/evidence/checkpoint';
import { parseVerifierKey, signNote } from '../../src/evidence/note';
import { digestOf } from '../../src/evidence/receipt';
import { Keyring } from '../../src/infra/crypto/keyring';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { createSigningKey } from '../../src/log/signing-key';
import { KEYED_TABLES } from '../../src/ops/secret/keyed-rows';
import { Auditor, linesIn } from '../support/auditor';
import { eventually, ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { MAIN, SECRET, spawnServer, ventuno } from '../support/program';
import { ALLOW_LOOPBACK, subscribe } from '../webhooks/endpoint';
import { startWitness } from '../trust/witness';
import { errorsOf, operatorAt, useSite } from './support';
import { boldly, openRound, playShared } from './workload';

const [FIRST, SECOND, THIRD] = [SECRET, ...['second', 'third'].map((name) => name.padEnd(40, '!'))];
const under = (env, secret, previous) => ({
  ...env,
  VENTUNO_SECRET: secret,
  VENTUNO_PREVIOUS_SECRET: previous,
});
const reason = 'A test';

describeOnPostgres('rotating the secret', () => {
  const site = useSite();
  let owner, serving, servers, acme, owning, wallet, auditor, tables, regulars, idle, endpoint;
  const receipts = [];
  const errors = [];

  const rotate = (secret, previous, ...flags) =>
    ventuno(['secret', 'rotate', ...flags], under(owner, secret, previous));
  const state = () => query(owner.DATABASE_URL, 'TABLE installation');

  /** Makes a link to a new round, and gives a function that tries the link. */
  async function newLink() {
    const { id } = await (await acme.seat(tables.solo)).play();
    const [, token] = ok(await acme.post(`/rounds/${id}/links`, { reason })).url.split('#');
    return async () => verdict(await acme.post('/round-document', { token }));
  }

  /** On the same port, and kept until the file's end. */
  async function restart(index, ...secrets) {
    const { url, stop } = servers[index];
    await stop();
    errors.push(...errorsOf(servers[index]));
    servers[index] = await spawnServer({ ...under(serving, ...secrets), PORT: new URL(url).port });
  }
  const restartAll = (...secrets) => Promise.all([0, 1].map((index) => restart(index, ...secrets)));

  /** Any refusal fails it. Each round begins on one server and ends on the other. */
  async function underLoad(work) {
    let isDone = false;
    const loop = async (play) => {
      for (let count = 0; !isDone; count++)
        await play(servers[count % 2], servers[1 - (count % 2)]).then(() => sleep(100));
    };
    const solo = (player) =>
      loop(async (one, other) => {
        const round = ok(await player.on(one).bet());
        receipts.push(...(player.isAudited ? [round] : []));
        await player.on(other).finish(round, boldly);
      });
    const [result] = await Promise.all([
      work().finally(() => (isDone = true)),
      ...regulars.solo.map(solo),
      loop((one, other) => playShared([regulars.shared[0].on(one), regulars.shared[1].on(other)])),
      loop(async (one, other) => (await acme.on(one).seat(tables.solo)).on(other).play()),
    ]);
    return result;
  }

  /** The columns in which anything begins with this secret's id, whether or not the rotation knows of them. */
  async function columnsUnder(secret) {
    const columns = await query(
      owner.DATABASE_URL,
      `SELECT table_name, column_name FROM information_schema.columns JOIN pg_tables ON tablename = table_name
       WHERE table_schema = 'public' AND data_type = 'bytea' AND table_name <> 'installation'`,
    );
    const selects = columns.map(
      ({ table_name: table, column_name: column }) =>
        `SELECT '${table}.${column}' AS name FROM ${table} WHERE substr(${column}, 1, 4) = '\\x${new Keyring(secret).id}'
         ${table === 'wallet_calls' ? "AND status IN ('pending', 'held')" : ''}`,
    );
    return (await query(owner.DATABASE_URL, `${selects.join(' UNION ')} ORDER BY 1`)).map(
      ({ name }) => name,
    );
  }

  beforeAll(async () => {
    const role = await site.role();
    owner = await site.database();
    await ventuno(['migrate', '--grant', role.name], owner);
    serving = { ...role.on(owner), ...ALLOW_LOOPBACK };
    servers = await Promise.all([spawnServer(serving), spawnServer(serving)]);
    site.afterwards(() => Promise.all(servers.map((server) => server.kill())));
    wallet = await site.wallet();
    [acme, owning] = await Promise.all(
      ['acme', 'owning'].map((name) => operatorAt(servers[0], serving, name)),
    );
    await ventuno(['wallet', 'connect', '--operator', 'owning', '--url', wallet.url], serving);
    ok(
      await acme.post('/games', {
        id: 'own',
        basedOn: 'single-deck',
        rules: {},
        allowPlayerAdvantage: true,
      }),
    );
    tables = {
      solo: await acme.createTable({ gameId: 'own' }),
      shared: await acme.createTable({ mode: 'shared', seats: 2, bettingSeconds: 600 }),
      outside: await owning.createTable(),
    };
    const seat = async (table) =>
      Object.assign(await acme.seat(table, { balance: 10 ** 7 }), { isAudited: true });
    regulars = {
      solo: [
        await seat(tables.solo),
        await owning.seat(tables.outside, { balance: 0, reference: 'regular' }),
      ],
      shared: [await seat(tables.shared), await seat(tables.shared)],
    };
    idle = await seat(tables.solo);
    endpoint = await subscribe(acme, ['player.excluded']);
    ok(await acme.post(`${endpoint.path}/test`));
    auditor = await Auditor.of(acme);
    site.afterwards(() => auditor.remove());
  }, 120_000);

  it('knows of every MAC and ciphertext in the schema', async () => {
    const stored = await query(
      owner.DATABASE_URL,
      `SELECT table_name || '.' || column_name AS name FROM information_schema.columns
       WHERE table_schema = 'public' AND column_name ~ '^mac$|encrypted' AND table_name <> 'game_analyses'`,
    );
    const known = KEYED_TABLES.flatMap(({ table, fields }) =>
      fields.map(
        (field) => `${table}.${field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`,
      ),
    );
    expect(known.sort()).toEqual(stored.map(({ name }) => name).sort());
  });

  it('changes nothing for a wrong pair, or while a server would be stranded, and says which', async () => {
    await restart(0, SECOND, FIRST);
    const before = await state();
    const runs = await Promise.all([
      rotate(SECOND),
      rotate(SECOND, THIRD),
      rotate(FIRST, SECOND),
      rotate(FIRST, FIRST),
      rotate(SECOND, FIRST),
      ventuno(['secret', 'rotate'], under(serving, SECOND, FIRST)),
    ]);
    expect(runs).toEqual(
      [
        'VENTUNO_SECRET is not the secret',
        'Neither VENTUNO_SECRET nor VENTUNO_PREVIOUS_SECRET is the secret',
        'swapped',
        'is the same as',
        'A running server does not have this VENTUNO_SECRET',
        'Only the owner',
      ].map((cause) => ({ status: 2, stdout: '', stderr: expect.stringContaining(cause) })),
    );
    expect(await state()).toEqual(before);
  });

  it('moves the database under load, though it is interrupted, and the old secret can be dropped', async () => {
    const waiting = await acme.seat(tables.solo);
    const open = await openRound(waiting);
    expect((await auditor.audit()).status).toBe(0);
    const openLink = await newLink();
    await restart(1, SECOND, FIRST);
    expect((await columnsUnder(FIRST)).length).toBeGreaterThan(8);

    const done = await underLoad(async () => {
      const child = spawn(process.execPath, [MAIN, 'secret', 'rotate'], {
        env: under(owner, SECOND, FIRST),
      });
      await eventually(async () => (await state())[0].least_epoch === 1);
      child.kill('SIGKILL');
      await once(child, 'close');
      expect((await ventuno(['keys', 'list'], under(serving, SECOND))).stderr).toContain(
        'A rotation is under way',
      );
      return rotate(SECOND, FIRST);
    });
    expect(done).toMatchObject({ status: 0, stdout: expect.stringContaining('rows were moved') });
    expect(await columnsUnder(FIRST)).toEqual([]);
    expect((await rotate(SECOND, FIRST)).stdout).toContain('already');
    expect(await ventuno(['keys', 'list'], under(serving, FIRST))).toMatchObject({ status: 2 });

    await restartAll(SECOND);
    expect(await openLink()).toBe('200');
    expect((await waiting.finish(open)).fairness).toMatchObject({
      serverSeedHash: open.fairness.serverSeedHash,
    });
    const { nextServerSeedHash: serverSeedHash } = idle.session;
    await idle.finish(ok(await idle.bet({ bets: [{ amount: 100 }], serverSeedHash })));
    const resent = await acme.post(`${endpoint.path}/deliveries/${endpoint.events[0].id}/resend`);
    expect(ok(resent)).toMatchObject({ attempts: 2, lastError: null });
    wallet.taken.length = 0;
    await regulars.solo[1].play();
    expect(wallet.taken[0]).toMatchObject({ type: 'debit', reference: 'regular' });
    expect(await auditor.audit('--receipts', auditor.save(receipts))).toMatchObject({
      status: 0,
      said: '',
    });
    expect(errors).toEqual([]);
  }, 180_000);

  it('replaces the signing key and every unused seed after a leak, under load', async () => {
    const waiting = await acme.seat(tables.solo);
    const open = await openRound(waiting);
    const { nextServerSeedHash } = await idle.read('/sessions/current');
    const old = { key: auditor.key, log: (await auditor.fetch()).log };
    const witness = await startWitness('witness.example/w1', old.key);
    site.afterwards(witness.close);
    await ventuno(
      ['witness', 'add', '--operator', 'acme', '--url', witness.url, '--key', witness.key],
      under(serving, SECOND),
    );
    await ventuno(['partners', 'create', 'group'], under(serving, SECOND));
    await eventually(() => witness.heads.size === 2);
    const openLink = await newLink();
    await restartAll(THIRD, SECOND);

    const editNotes = (note) =>
      query(
        owner.DATABASE_URL,
        `SET session_replication_role = replica; UPDATE checkpoints SET note = ${note} WHERE operator_id = 'owning'`,
      );
    await editNotes("'x' || note");
    const { status, stdout } = await underLoad(async () => {
      expect(await rotate(THIRD, SECOND, '--leaked', '--reason', reason)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('checkpoint of owning has been edited'),
      });
      await editNotes("ltrim(note, 'x')");
      return rotate(THIRD, SECOND, '--leaked', '--reason', reason);
    });
    await eventually(
      async () => (await query(owner.DATABASE_URL, 'TABLE log_faults')).length === 0,
    );
    const [, retired, current] = /acme: seeds replaced \d+\n.*--key '(\S+)' --key '(\S+)'/.exec(
      stdout,
    );
    expect([status, retired.split('@')[0]]).toEqual([0, old.key]);
    for (const advice of ['Open rounds (', `wallet at ${wallet.url}`, 'secrets of the webhooks'])
      expect(stdout).toContain(advice);
    expect(stdout).not.toContain('partner:');
    expect((await rotate(THIRD, SECOND, '--leaked')).stdout).toContain(
      `--key '${retired}' --key '${current}'`,
    );
    expect((await rotate(SECOND, THIRD)).stderr).toContain('replaced as leaked');
    await restartAll(THIRD);
    expect(await openLink()).toBe('404 not_found');

    expect(
      verdict(await idle.bet({ bets: [{ amount: 100 }], serverSeedHash: nextServerSeedHash })),
    ).toBe('409 stale_seed');
    receipts.push(open, await waiting.finish(open));
    expect((await waiting.play()).fairness.serverSeedHash).not.toBe(
      open.fairness.nextServerSeedHash,
    );

    // The old key's word is not enough.
    expect(await auditor.audit()).toMatchObject({
      status: 1,
      failed: expect.arrayContaining(['signature']),
    });
    const across = await auditor.audit('--key', current);
    expect([across.status, new Set(across.warnings.map(({ check }) => check))]).toEqual([
      0,
      new Set(['seeds', 'signature']),
    ]);
    expect(
      await auditor.verify({ ...(await auditor.fetch()), receipts }, '--key', current, '--whole'),
    ).toMatchObject({
      status: 0,
      receipts: { agreed: receipts.length },
    });
    auditor.key = current;
    expect((await auditor.audit()).status).toBe(0);

    const submitted = (status) =>
      eventually(async () => {
        await query(owner.DATABASE_URL, 'UPDATE witnesses SET due_at = now()');
        return (await acme.get('/audit/export?witnessed=true')).status === status;
      });
    await submitted(409);
    expect(witness.statuses.at(-1)).toBe(403);
    witness.logKey = current;
    await submitted(200);
    await eventually(async () => (await auditor.audit('--witness', witness.key)).status === 0);

    // The thief signs the true log of today, which is past the size at the change.
    const [header, ...lines] = linesIn((await auditor.fetch()).log);
    const { size, rootHash } = header.checkpoint;
    const stolen = createSigningKey(new Keyring(FIRST).given.bytes('checkpoint/acme'));
    const checkpoint = signCheckpoint(nodeHashes, stolen, {
      origin: 'ventuno/acme',
      size,
      root: Buffer.from(rootHash, 'base64'),
    });
    const forged = [{ ...header, checkpoint }, ...lines];
    auditor.key = retired;
    expect((await auditor.verify({ log: old.log }, '--key', current)).status).toBe(0);
    expect(await auditor.verify({ log: forged }, '--key', current)).toMatchObject({
      status: 1,
      said: expect.stringContaining('good only up to'),
    });
    auditor.key = old.key;
    expect(await auditor.verify({ log: forged }, '--key', current)).toMatchObject({
      status: 1,
      failed: ['signature'],
    });

    // And a receipt for a hand that went otherwise, which counts only for one from before the change.
    const otherwise = (reply) => {
      const events = reply.events.with(0, { ...reply.events[0], at: '2020-01-01T00:00:00.000Z' });
      const text = reply.receipt
        .slice(0, reply.receipt.indexOf('\n\n') + 1)
        .replace(digestOf(nodeHashes, reply.events), digestOf(nodeHashes, events));
      const receipt = signNote(stolen, parseVerifierKey(nodeHashes, old.key), text);
      return { ...reply, events, receipt };
    };
    const [early, late] = [receipts[0], await waiting.play()].map(otherwise);
    const logs = await auditor.fetch();
    expect(await auditor.verify({ ...logs, receipts: [late] }, '--key', current)).toMatchObject({
      status: 3,
      receipts: { agreed: 0, notCovered: 1 },
    });
    expect(await auditor.verify({ ...logs, receipts: [early] }, '--key', current)).toMatchObject({
      status: 1,
      said: expect.stringContaining('the player saw'),
    });
    const invented = (reply) => {
      const [id, at] = [randomUUID(), reply.receipt.indexOf('\n\n') + 1];
      const text = reply.receipt.slice(0, at).replace(reply.id, id);
      return {
        ...reply,
        id,
        receipt: signNote(stolen, parseVerifierKey(nodeHashes, old.key), text),
      };
    };
    // By now the retirement is known only from the audit's state.
    const unheardOf = auditor.save([invented(await waiting.play())]);
    await waiting.play();
    expect(await auditor.audit('--key', current, '--receipts', unheardOf)).toMatchObject({
      status: 3,
      said: expect.stringContaining('had been retired'),
    });
    const unexpected = (line) => !/witness|owning/.test(line);
    expect([...errors, ...servers.flatMap(errorsOf)].filter(unexpected)).toEqual([]);
  }, 300_000);

  it('gives no transaction to a server that a rotation has left behind', async () => {
    await query(
      owner.DATABASE_URL,
      `UPDATE installation SET fingerprint = '\\x${new Keyring(SECOND).fingerprint}'`,
    );
    expect(verdict(await idle.bet())).toBe('503 unavailable');
    expect(verdict(await acme.get('/health/ready'))).toBe('503 unavailable');
  });
});
