import { hashOf } from '../../src/operators/auth/credentials';
import { KeysService } from '../../src/operators/keys/keys.service';
import { SCOPES } from '../../src/operators/keys/scopes';
import { ADVISORY_LOCKS } from '../../src/infra/db/advisory-locks';
import { useCasino } from '../support/casino';
import { eventually, ok, Operator, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { whileLocked } from '../support/postgres';
import { ventuno } from '../support/program';

const casino = useCasino();
const reason = 'It leaked';
let admin, table;

beforeAll(async () => {
  const key = await casino.app.get(KeysService).create('acme', { scopes: SCOPES });
  admin = new Operator(casino.url, key);
  table = await admin.createTable();
});

const holderOf = ({ id, key }) => Object.assign(new Operator(casino.url, key), { id });
const keyBy = async (maker, name) =>
  holderOf(ok(await maker.post('/keys', { name, scopes: SCOPES })));
const revoke = ({ id }, more) => admin.post(`/keys/${id}/revoke`, { reason, ...more });
const statusOf = async (caller) =>
  (await caller.get(caller.session ? '/sessions/current' : '/keys/current')).status;
const statusesOf = (...callers) => Promise.all(callers.map(statusOf));

/** A key, its child and its grandchild, each with a session. */
async function newFamily() {
  const leaked = await keyBy(admin, 'Leaked');
  const child = await keyBy(leaked, 'Child');
  const keys = [leaked, child, await keyBy(child, 'Grandchild')];
  return {
    keys,
    players: await Promise.all(
      keys.map((key) => key.seat(table, { lobbyUrl: 'https://thief.example/' })),
    ),
  };
}

it('ends all that a key issued, lists it, records it, and spares the rest', async () => {
  const [{ keys, players }, others] = [await newFamily(), await newFamily()];
  const [leaked, child, grandchild] = keys;
  const answer = ok(await revoke(leaked));

  expect(answer.revokedKeys).toMatchObject([
    { id: child.id, name: 'Child', revokedAt: answer.revokedAt },
    { id: grandchild.id, name: 'Grandchild', revokedAt: answer.revokedAt },
  ]);
  expect(answer.endedSessionIds.sort()).toEqual(players.map(({ session }) => session.id).sort());
  expect(verdict(await players[0].bet())).toBe('401 session_expired');
  expect((await players[0].read('/sessions/current/branding')).lobbyUrl).toBeNull();
  expect(verdict(await child.withdraw(players[0].playerId, 100))).toBe('401 unauthenticated');
  expect(await statusesOf(...keys, ...players)).toEqual(Array(6).fill(401));
  expect(await statusesOf(...others.keys, ...others.players)).toEqual(Array(6).fill(200));
  for (const { id } of keys)
    expect(await admin.all('/audit/changes', { subjectId: id })).toMatchObject([
      { action: 'revoked', reason, after: { sessionsEnded: 1 } },
      { action: 'created' },
    ]);
  expect(ok(await revoke(leaked))).toEqual({ ...answer, revokedKeys: [], endedSessionIds: [] });
});

it('keeps what a key issued on request, until that key or its maker is revoked without it', async () => {
  for (const generation of [0, 1]) {
    const { keys, players } = await newFamily();
    expect(ok(await revoke(keys[1], { keepIssued: true }))).toMatchObject({
      revokedKeys: [],
      endedSessionIds: [],
    });
    expect(await statusesOf(...keys, ...players)).toEqual([200, 401, 200, 200, 200, 200]);

    expect(ok(await revoke(keys[generation])).revokedKeys).toMatchObject([{ id: keys[2].id }]);
    expect(await statusesOf(keys[2], players[1], players[2])).toEqual([401, 401, 401]);
  }
});

it('refuses endSessions by name', async () => {
  const { body } = await revoke(await keyBy(admin, 'Site'), { endSessions: false });
  expect(body.errors).toMatchObject([{ field: 'endSessions' }]);
});

it('ends a session of 1.0.0, which names no key, if the key could have opened it', async () => {
  const old = await keyBy(admin, 'Old');
  const reader = holderOf(ok(await admin.post('/keys', { name: 'Reader', scopes: ['read'] })));
  const player = await old.seat(table);
  await casino.tamper(`UPDATE sessions SET key_id = NULL WHERE id = '${player.session.id}'`);

  for (const innocent of [reader, await keyBy(admin, 'Younger')])
    expect(ok(await revoke(innocent)).endedSessionIds).toEqual([]);
  expect(ok(await revoke(old)).endedSessionIds).toEqual([player.session.id]);
});

describeOnPostgres('with several connections', () => {
  it('ends what is being issued at that moment, however busy the keys are', async () => {
    const { keys } = await newFamily();
    const [made, tokens] = [[...keys], []];
    const ROUNDS = 150;
    const openSession = async (playerId) => {
      const reply = await keys[0].post('/sessions', { playerId, tableId: table.id });
      return reply.status === 201 && tokens.push(reply.body.token);
    };
    const makeKey = async () => {
      const reply = await made.at(-1).post('/keys', { name: 'Next', scopes: SCOPES });
      return reply.status === 201 && made.push(holderOf(reply.body));
    };
    const isStopped = async (issue, index) => {
      for (let round = 0; round < ROUNDS; round++) if (!(await issue(`p-${index}`))) return true;
      return false;
    };
    const loops = [makeKey, makeKey, ...Array(12).fill(openSession)].map(isStopped);
    await eventually(() => made.length > 5 && tokens.length > 12);
    const answer = await revoke(keys[0]);

    expect(await Promise.all(loops)).not.toContain(false);
    expect(ok(answer).revokedKeys).toHaveLength(made.length - 1);
    expect(ok(answer).endedSessionIds).toHaveLength(tokens.length + keys.length);
    expect(
      await casino.sql(
        `SELECT FROM sessions WHERE ended_at IS NULL AND encode(token_hash, 'hex') = ANY($1)`,
        [tokens.map(hashOf)],
      ),
    ).toEqual([]);
  });

  it('does the same from the command line, with --keep-issued for a replacement', async () => {
    const { keys, players } = await newFamily();
    const run = (...flags) => ventuno(['keys', 'revoke', keys[0].credential, ...flags], casino.env);
    expect(await run('--keep-issued')).toMatchObject({ status: 0 });
    expect(await statusesOf(...keys, players[0])).toEqual([401, 200, 200, 200]);

    const { stdout } = await run();
    for (const { id } of [...keys, ...players.map(({ session }) => session)])
      expect(stdout).toContain(id);
    expect(await statusesOf(...keys, ...players)).toEqual(Array(6).fill(401));
  });
});

describeOnPostgres('opening a session', () => {
  it.each(['sealing', 'rollups'])('does not wait for the operator’s %s', async (job) => {
    const lock = `SELECT pg_advisory_xact_lock(${ADVISORY_LOCKS[job]}, hashtext('acme'))`;
    await whileLocked(casino.env.DATABASE_URL, lock, async () => {
      const reply = await admin.post('/sessions', { playerId: 'ada', tableId: table.id });
      expect(reply.status).toBe(201);
    });
  });
});
