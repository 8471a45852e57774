import { eventually, ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { errorsOf, operatorAt, useSite } from './support';
import { boldly, openRound, playShared } from './workload';

const NOT_PERMITTED = '42501';
const APPEND_ONLY = '23001';
const reason = 'A test of the role';

describeOnPostgres('the servers’ own database role', () => {
  const site = useSite();
  let role, owner, env, server, operator;

  beforeAll(async () => {
    role = await site.role();
    owner = await site.database();
    env = role.on(owner);
    expect(await ventuno(['migrate', '--grant', role.name], owner)).toMatchObject({ status: 0 });
    server = await site.server({ ...env, VENTUNO_DEMO: 'true' });
    operator = await operatorAt(server, env);
  });
  afterEach(() => expect(errorsOf(server)).toEqual([]));

  it('deals solo and shared rounds, times out, voids and seals', async () => {
    ok(await operator.post('/games', { id: 'h17', rules: { dealerHitsSoft17: true } }));
    const solo = await operator.createTable({ gameId: 'h17' });
    const player = await operator.seat(solo, { balance: 100_000, realityCheckSeconds: 600 });
    for (let count = 0; count < 20; count += 1) await player.play(100, boldly);
    ok(await operator.post(`/rounds/${(await openRound(player)).id}/void`, { reason }));

    const shared = await operator.createTable({ mode: 'shared', seats: 2 });
    const pair = [await operator.seat(shared), await operator.seat(shared)];
    const stream = await pair[0].stream();
    await playShared(pair);
    await eventually(() => stream.rounds.at(-1)?.status === 'settled');
    stream.close();

    ok(await operator.patch(`/tables/${solo.id}`, { turnSeconds: 1, reason }));
    const { id } = await openRound(player);
    await eventually(async () => (await player.read(`/rounds/${id}`)).endedAt);
    expect((await operator.sealed()).size).toBeGreaterThanOrEqual(23);
    expect(await operator.replay(id)).toMatchObject({ verified: true, sealed: true });
    expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({ balanced: true });

    const { playerId, session } = player;
    ok(await player.post('/sessions/current/reality-check'));
    ok(await operator.withdraw(playerId, 100));
    ok(await operator.exclude(playerId));
    expect(verdict(await player.bet())).toBe('403 player_blocked');
    ok(await operator.send('delete', `/sessions/${session.id}`));
    ok(await operator.patch('/operator', { status: 'closed', reason }));
    ok(await operator.post('/demo/sessions', { tableId: 'six-deck' }));
    for (const path of ['/games/h17/analysis', '/audit/reports/returns', '/audit/export']) {
      await operator.read(path);
    }
  });

  it('plays on an operator’s own wallet, and runs the other commands', async () => {
    const wallet = await site.wallet();
    const other = await operatorAt(server, env, 'other');
    const run = async (...args) =>
      expect(await ventuno(args, env)).toMatchObject({ status: 0, stderr: '' });
    await run('wallet', 'connect', '--operator', 'other', '--url', wallet.url);
    const player = await other.seat(await other.createTable(), { balance: 0 });

    wallet.refusesCredits = true;
    await player.play();
    const [stuck] = await eventually(async () => {
      const calls = await other.all('/wallet-calls');
      return calls.length > 0 && calls;
    });
    wallet.refusesCredits = false;
    ok(await other.post(`/wallet-calls/${stuck.transactionId}/retry`));
    await eventually(() => wallet.taken.some(({ type }) => type === 'credit'));

    await run('wallet', 'disconnect', '--operator', 'other');
    await run('recover');
    await run('keys', 'revoke', other.credential);
    expect(verdict(await other.get('/tables'))).toBe('401 unauthenticated');
  });

  it('cannot alter history, or remove what guards it', async () => {
    const stateOf = (text) =>
      query(env.DATABASE_URL, text).then(
        () => 'allowed',
        ({ code }) => code,
      );
    const history =
      'rounds player_rounds ledger log_leaves checkpoints changes table_versions games';
    const refused = [
      ...history.split(' ').map((table) => `UPDATE ${table} SET operator_id = 'other'`),
      ...`${history} places wallets migrations installation`
        .split(' ')
        .flatMap((table) => [
          `DELETE FROM ${table}`,
          `TRUNCATE ${table} CASCADE`,
          `ALTER TABLE ${table} DISABLE TRIGGER USER`,
          `DROP TABLE ${table} CASCADE`,
        ]),
      'SET session_replication_role = replica',
      'DROP FUNCTION refuse_edit CASCADE',
      'DROP SCHEMA public CASCADE',
      `INSERT INTO migrations (id, timestamp, name) VALUES (99, 1, 'Skipped')`,
    ];
    // It may drop checkpoints, but only those that are old and have a later one.
    const stateFor = (text) => (text === 'DELETE FROM checkpoints' ? APPEND_ONLY : NOT_PERMITTED);
    for (const text of refused) expect([text, await stateOf(text)]).toEqual([text, stateFor(text)]);
    expect(await stateOf('UPDATE places SET version = version - 1')).toBe(APPEND_ONLY);
    expect(await stateOf("UPDATE wallets SET player_id = 'other'")).toBe(APPEND_ONLY);
    expect(await stateOf('UPDATE ledger_entries SET amount = 1')).toBe(NOT_PERMITTED);
  });

  it('is told who must migrate and grant', async () => {
    expect(await ventuno(['serve'], role.on(await site.database()))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/run "ventuno migrate --grant ROLE" as its owner/),
    });
    expect(await ventuno(['migrate', '--grant', role.name], env)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^Only the owner/),
    });
  });

  it('may not be one that is missing, or that could take the owner’s rights', async () => {
    const [maker, landlord] = [await site.role('CREATEROLE'), await site.role()];
    const another = await site.database();
    const { pathname, username } = new URL(another.DATABASE_URL);
    await query(
      another.DATABASE_URL,
      `ALTER DATABASE ${pathname.slice(1)} OWNER TO "${landlord.name}"`,
    );
    const names = ['no"body', username, maker.name, landlord.name];
    const results = await Promise.all(
      names.map((name) => ventuno(['migrate', '--grant', name], another)),
    );
    expect(results.map(({ status, stderr }) => `${status} ${stderr}`)).toEqual([
      expect.stringMatching(/^2 There is no database role/),
      ...Array(3).fill(expect.stringMatching(/^2 .*could alter history/)),
    ]);
  });
});
