import { hash, randomUUID } from 'node:crypto';
import { roundOffering } from '../faults/house';
import { Client, eventually, ok, Player, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import * as edits from '../support/edits';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { operatorAt, useSite } from './support';

describeOnPostgres('without the secret, the servers’ role', () => {
  const site = useSite();
  let env, server, operator, table;
  const sql = (text, values) => query(env.DATABASE_URL, text, values);
  const logged = (text) => eventually(() => server.output.stdout.includes(text), 10);

  beforeAll(async () => {
    const role = await site.role();
    const owner = await site.database();
    await ventuno(['migrate', '--grant', role.name], owner);
    env = role.on(owner);
    server = await site.server(env);
    operator = await operatorAt(server, env);
    table = await operator.createTable();
  });

  it.each([
    ['pull a deadline forward', 'deadline = now(), wake_at = now()'],
    [
      'add a decision',
      "events = events || 'action_taken step0 seat1 hand0 do:stand $0 by:timeout' || chr(10)",
    ],
    ['swap in the next seed', 'encrypted_seed = next_encrypted_seed'],
    ['choose the next round’s seed', 'next_server_seed_hash = server_seed_hash'],
  ])('cannot %s', async (_, set) => {
    const player = await operator.seat(table);
    const round = await roundOffering(player, 'stand');
    await sql(edits.ofRound(round.id, edits.place(set)));

    expect(verdict(await player.act(round, 'stand'))).toBe('503 unavailable');
    await logged(round.id);
    expect((await player.read(`/rounds/${round.id}`)).endedAt).toBeNull();
    ok(await operator.post(`/rounds/${round.id}/void`, { reason: 'Edited' }));
    expect((await operator.replay(round.id)).verified).toBe(false);
  });

  it('cannot have a seed that was shown dealt again', async () => {
    const player = await operator.seat(table);
    const mine = `player_id = '${player.playerId}'`;
    const [before] = await sql(`SELECT * FROM places WHERE ${mine}`);
    const shown = await player.play();
    const putBack = (version) =>
      sql(
        `UPDATE places SET (next_round_id, next_server_seed_hash, next_encrypted_seed, mac, version) = ($1, $2, $3, $4, ${version}) WHERE ${mine}`,
        [
          before.next_round_id,
          before.next_server_seed_hash,
          before.next_encrypted_seed,
          before.mac,
        ],
      );

    await expect(putBack(before.version)).rejects.toThrow('append-only');
    await putBack('version + 1');
    const next = await player.play();
    expect(next.fairness.serverSeed).not.toBe(shown.fairness.serverSeed);
    expect(await operator.all('/audit/changes', { subject: 'table' })).toContainEqual(
      expect.objectContaining({ action: 'seed_replaced', subjectId: table.id }),
    );
    await logged('a commitment was edited');
  });

  it('cannot make a token, or bring an ended session back', async () => {
    const { session } = await operator.seat(table);
    const token = `vs_${randomUUID()}`;
    const forged = { id: randomUUID(), token_hash: `\\x${hash('sha256', token)}` };
    await sql(
      'INSERT INTO sessions SELECT (json_populate_record(s, $1)).* FROM sessions s WHERE id = $2',
      [JSON.stringify(forged), session.id],
    );
    expect(verdict(await new Player(server.url, token).bet())).toBe('401 unauthenticated');

    await operator.send('delete', `/sessions/${session.id}`);
    const edit = (set) => sql(`UPDATE sessions SET ${set} WHERE id = $1`, [session.id]);
    await edit("expires_at = now() - interval '2 minutes'");
    for (const set of ['ended_at = NULL', 'id = gen_random_uuid()', 'expires_at = now()']) {
      await expect(edit(set)).rejects.toThrow('append-only');
    }
  });

  it('cannot hold a player off until the timeout, and then take the edit back', async () => {
    const player = await operator.seat(table);
    const round = await roundOffering(player, 'stand');
    const flip = (version) =>
      sql(`UPDATE places SET renewed = NOT renewed, version = ${version} WHERE round_id = $1`, [
        round.id,
      ]);

    for (const version of ['version', '1e18'])
      await expect(flip(version)).rejects.toThrow('append-only');
    await flip('version + 1');
    await expect(flip('version - 1')).rejects.toThrow('append-only');
    await flip('version + 1');
    expect(verdict(await player.act(round, 'stand'))).toBe('503 unavailable');
  });

  it('cannot add to an ended round through a place', async () => {
    const player = await operator.seat(table);
    const { id } = await player.play();
    const mine = `player_id = '${player.playerId}'`;
    const claim = { player_id: 'nobody', version: 1, round_id: id, wake_at: '2099-01-01' };
    for (const statement of [
      `UPDATE places SET round_id = '${id}', wake_at = now(), version = version + 1 WHERE ${mine}`,
      `INSERT INTO places SELECT (json_populate_record(p, '${JSON.stringify(claim)}')).* FROM places p WHERE ${mine}`,
    ]) {
      await expect(sql(statement)).rejects.toThrow('append-only');
    }
  });

  it('spoils no list with players that cannot be read', async () => {
    const shared = await operator.createTable({ mode: 'shared', bettingSeconds: 600 });
    const [victim, bystander] = [await operator.seat(shared), await operator.seat(shared)];
    const { id } = ok(await victim.bet());
    for (const players of ['{}', '[7]', 'null', '[["p"]]']) {
      await sql(edits.ofRound(id, edits.place(`players = '${players}'`)));
      expect((await bystander.read('/rounds')).items).toEqual([]);
      expect((await victim.read('/sessions/current')).openRoundId).toBeNull();
      expect((await operator.read('/audit/rounds', { tableId: shared.id })).items).toHaveLength(1);
    }
    const { ledger } = ok(await operator.post(`/rounds/${id}/void`, { reason: 'Edited' }));
    expect(ledger.map(({ amount }) => amount)).toEqual([-100, 100]);
  });

  it('cannot put a timeout off unseen', async () => {
    const round = await roundOffering(await operator.seat(table), 'stand');
    await sql(
      edits.ofRound(
        round.id,
        edits.place("deadline = now() - interval '1 hour', wake_at = '2099-01-01'"),
      ),
    );
    await sql("UPDATE heartbeat SET resumed_at = now() - interval '1 hour'");
    expect((await operator.read('/health/ready')).checks).toContainEqual(
      expect.objectContaining({ name: 'deadlines', ok: false }),
    );
    ok(await operator.post(`/rounds/${round.id}/void`, { reason: 'Edited' }));
  });

  it('cannot have a call signed, or a stake rolled back', async () => {
    const paying = await operatorAt(server, env, 'paying');
    const wallet = await site.wallet();
    await ventuno(['wallet', 'connect', '--operator', 'paying', '--url', wallet.url], env);
    await (await paying.seat(await paying.createTable(), { balance: 0 })).play();
    const calls = await sql(
      "SELECT * FROM wallet_calls WHERE operator_id = 'paying' ORDER BY type",
    );
    const [credit, debit] = [calls[0], calls.at(-1)];
    const copy = ({ id: from, call }, id, transactionId = id) =>
      sql(
        'INSERT INTO wallet_calls SELECT (json_populate_record(c, $1)).* FROM wallet_calls c WHERE id = $2',
        [
          JSON.stringify({
            id,
            status: 'pending',
            due_at: '2020-01-01',
            call: { ...call, transactionId },
          }),
          from,
        ],
      );
    const edit = (set) => sql(`UPDATE wallet_calls SET ${set} WHERE id = $1`, [debit.id]);

    await expect(edit("status = 'pending'")).rejects.toThrow('append-only');
    await expect(edit("call = '{}'")).rejects.toThrow('append-only');
    await expect(copy(debit, randomUUID(), debit.id)).rejects.toThrow('append-only');
    const sent = wallet.requests.length;
    await copy(credit, randomUUID());
    await copy(debit, randomUUID());
    await eventually(async () => (await paying.all('/wallet-calls')).length === 2);
    for (const { lastError } of await paying.all('/wallet-calls'))
      expect(lastError).toMatch('no server wrote');
    expect(wallet.requests).toHaveLength(sent);
  });

  it('cannot send signed calls to another address', async () => {
    const other = await operatorAt(server, env, 'other');
    const [own, thiefs] = [await site.wallet(), await site.wallet()];
    await ventuno(['wallet', 'connect', '--operator', 'other', '--url', own.url], env);
    const player = await other.seat(await other.createTable(), { balance: 0 });
    await sql('UPDATE operator_wallets SET url = $1', [thiefs.url]);

    expect((await player.read('/sessions/current')).balance).toBeNull();
    expect(verdict(await player.bet())).toBe('503 wallet_unavailable');
    expect(thiefs.taken).toEqual([]);
  });
});

describeOnPostgres('what a later release has written', () => {
  const site = useSite();
  const ready = ({ url }) => new Client(url).get('/health/ready');

  it('as a round in a new format is left alone, and reported', async () => {
    const env = await site.database();
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const player = await operator.seat(await operator.createTable());
    const round = await roundOffering(player, 'stand');
    await query(
      env.DATABASE_URL,
      edits.ofRound(round.id, edits.place('format = 99, deadline = now(), wake_at = now()')),
    );
    const stored = () => query(env.DATABASE_URL, 'SELECT version, mac, events FROM places');
    const before = await stored();

    await eventually(() => server.output.stdout.includes('format 99'), 10);
    for (const { body } of [
      await player.act(round, 'stand'),
      await operator.post(`/rounds/${round.id}/void`, { reason: 'No' }),
    ]) {
      expect(body).toMatchObject({
        code: 'unavailable',
        detail: expect.stringContaining('format 99'),
      });
    }
    expect(await ventuno(['recover'], env)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('format 99'),
    });
    expect(await stored()).toEqual(before);
    expect((await ready(server)).body.checks).toContainEqual(
      expect.objectContaining({ name: 'formats', ok: false }),
    );
  });

  it('as a new schema stops a server, unless it only adds', async () => {
    const env = await site.database();
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const migrate = (name) =>
      query(
        env.DATABASE_URL,
        'INSERT INTO migrations (timestamp, name) VALUES (4102444800000, $1)',
        [name],
      );
    await migrate('AdditiveColumn4102444800000');
    expect(verdict(await ready(server))).toBe('200');

    await migrate('Rework4102444800001');
    const tooNew = expect.stringMatching(/too new.*Rework4102444800001/);
    expect((await ready(server)).body).toMatchObject({ status: 503, detail: tooNew });
    expect((await operator.deposit('p', 1)).body).toMatchObject({ status: 503, detail: tooNew });
    expect(await ventuno(['serve'], env)).toMatchObject({ status: 2, stderr: tooNew });
  });
});
