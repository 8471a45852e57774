import { hash, randomUUID } from 'node:crypto';
import { hashOf, newCredential } from '../../src/operators/auth/credentials';
import { canonicalJson } from '../../src/evidence/leaf';
import { eventually, ok, Operator, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { createKey, ventuno } from '../support/program';
import { errorsOf, operatorAt, useSite } from './support';

const REFUSED = { code: '23001' };
const EVEN_MONEY = '{"blackjackPays":"1:1"}';
const reason = 'A test of forgery';

describeOnPostgres('settings written by the servers’ role, without the secret', () => {
  const site = useSite();
  let owner, env, server, operator;

  beforeAll(async () => {
    const role = await site.role();
    owner = await site.database();
    env = role.on(owner);
    expect(await ventuno(['migrate', '--grant', role.name], owner)).toMatchObject({ status: 0 });
    server = await site.server(env);
    operator = await operatorAt(server, env);
  });

  const asRole = (text, ...values) => query(env.DATABASE_URL, text, values);
  const logged = (...words) =>
    eventually(() => errorsOf(server).some((line) => words.every((word) => line.includes(word))));
  const change = (id, fields) => operator.patch(`/tables/${id}`, { ...fields, reason });
  const idsIn = async (path) => (await operator.all(path, { limit: 2 })).map(({ id }) => id);

  /** For a 500, which the document does not declare and so the test client refuses. */
  async function statusOf({ credential }, method, path, body) {
    const response = await fetch(server.url + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        Authorization: `Bearer ${credential}`,
        ...(body && { 'Content-Type': 'application/json', 'Idempotency-Key': randomUUID() }),
      },
    });
    await response.text();
    return response.status;
  }

  describe('a table', () => {
    const forgeVersion = (id, version, rules = EVEN_MONEY) =>
      asRole(
        `INSERT INTO table_versions (operator_id, table_id, version, rules, terms, mac)
         SELECT operator_id, table_id, $2, rules || $3, terms, mac FROM table_versions
         WHERE table_id = $1 AND version = 1`,
        id,
        version,
        rules,
      );
    const edit = (id, assignment) => asRole(`UPDATE tables SET ${assignment} WHERE id = $1`, id);

    it.each([
      ['pays 1:1', EVEN_MONEY],
      ['is a copy of an older one', '{}'],
      ['has no canonical form', '{"decks":1e999}'],
    ])('whose version %s is not dealt or shown, until a change mends it', async (_, rules) => {
      const [table, neighbour] = [await operator.createTable(), await operator.createTable()];
      const { id } = table;
      const player = await operator.seat(table);
      ok(await change(id, { maxBet: 5000 }));
      await forgeVersion(id, 3, rules);
      await edit(id, 'version = 3');

      expect(await statusOf(player, 'POST', '/rounds', { bets: [{ amount: 100 }] })).toBe(503);
      expect(await operator.wallet(player.playerId)).toMatchObject({ balance: 10_000 });
      expect(await statusOf(operator, 'GET', `/tables/${id}`)).toBe(500);
      const listed = await idsIn('/tables');
      expect(listed).toContain(neighbour.id);
      expect(listed).not.toContain(id);
      await logged('table version is not authentic', id);

      const mended = ok(await change(id, { minBet: 200 }));
      expect(mended).toMatchObject({ rules: table.rules, minBet: 200, maxBet: 5000 });
      expect(await operator.read(`/tables/${id}`)).toEqual(mended);
      const round = await player.play(200);
      expect((await operator.read(`/audit/rounds/${round.id}`)).record.rules).toEqual(table.rules);
    });

    it('can be changed past any number of forged versions', async () => {
      const { id, rules } = await operator.createTable();
      await asRole(
        `INSERT INTO table_versions (operator_id, table_id, version, rules, terms, mac)
         SELECT operator_id, table_id, generate_series(2, 250), rules || $2, terms, mac
         FROM table_versions WHERE table_id = $1`,
        id,
        EVEN_MONEY,
      );

      expect(ok(await change(id, {})).rules).toEqual(rules);
      expect(await asRole('SELECT version FROM tables WHERE id = $1', id)).toEqual([
        { version: 251 },
      ]);
    });

    it('can be changed after being pointed at no version, and cannot run out of numbers', async () => {
      const table = await operator.createTable();
      await expect(forgeVersion(table.id, 2 ** 31 - 1)).rejects.toMatchObject(REFUSED);
      await expect(edit(table.id, `version = ${2 ** 31 - 1}`)).rejects.toMatchObject(REFUSED);
      await edit(table.id, 'version = 2');
      await edit(table.id, 'version = 3');

      ok(await change(table.id, {}));
      expect(await operator.read(`/tables/${table.id}`)).toEqual(table);
    });

    it.each([
      'version = 1',
      "operator_id = 'other'",
      "id = 'other'",
      "game_id = 'single-deck'",
      "currency = 'JPY'",
      "mode = 'shared'",
    ])('refuses %s', async (assignment) => {
      const { id } = await operator.createTable();
      const changed = ok(await change(id, { maxBet: 5000 }));

      await expect(edit(id, assignment)).rejects.toMatchObject(REFUSED);
      expect(await operator.read(`/tables/${id}`)).toEqual(changed);
    });
  });

  describe('a key', () => {
    const tryKey = async (key) => verdict(await new Operator(server.url, key).get('/operator'));
    const revoke = async (key) =>
      expect(await ventuno(['keys', 'revoke', key], env)).toMatchObject({ status: 0 });
    const copy = (from, to, operatorId = 'acme') =>
      asRole(
        `INSERT INTO api_keys (id, operator_id, role, key_hash, created_at, mac)
         SELECT gen_random_uuid(), $3, role, decode($2, 'hex'), created_at, mac FROM api_keys
         WHERE key_hash = decode($1, 'hex') RETURNING id, mac`,
        hashOf(from),
        hashOf(to),
        operatorId,
      );
    const edit = (key, assignment) =>
      `UPDATE api_keys SET ${assignment} WHERE key_hash = '\\x${hashOf(key)}'`;

    it('that is forged is unknown, and gets no MAC by being revoked', async () => {
      const key = newCredential('key');
      const [{ id, mac }] = await copy(operator.credential, key);
      expect(await tryKey(key)).toBe('401 unauthenticated');
      await logged('key is not authentic', id);

      await revoke(id);
      expect(
        await asRole('SELECT mac, revoked_at < now() AS revoked FROM api_keys WHERE id = $1', id),
      ).toEqual([{ mac, revoked: true }]);
    });

    it('cannot be promoted, moved or brought back', async () => {
      const key = await createKey(env, 'acme', 'auditor');
      for (const assignment of [
        "role = 'operator'",
        "operator_id = 'other'",
        "key_hash = sha256('mine')",
        'id = gen_random_uuid()',
      ]) {
        await expect(asRole(edit(key, `${assignment}, revoked_at = now()`))).rejects.toMatchObject(
          REFUSED,
        );
      }
      await expect(asRole(edit(key, "mac = ''"))).rejects.toMatchObject(REFUSED);
      expect(await tryKey(key)).toBe('200');

      await revoke(key);
      const unrevoke = edit(key, 'revoked_at = NULL');
      await expect(asRole(unrevoke)).rejects.toMatchObject(REFUSED);
      await query(owner.DATABASE_URL, `SET session_replication_role = replica; ${unrevoke}`);
      expect(await tryKey(key)).toBe('401 unauthenticated');
    });

    it('is revoked even when a copy stands in front of it', async () => {
      const key = await createKey(env, 'zenith', 'operator');
      await copy(key, key, 'acme');

      expect((await ventuno(['keys', 'revoke', key], env)).stdout).toMatch(/of zenith is revoked/);
      expect(await tryKey(key)).toBe('401 unauthenticated');
    });
  });

  it('a forged game is not shown, and is the base of no game or table', async () => {
    ok(await operator.post('/games', { id: 'true', rules: {}, allowPlayerAdvantage: true }));
    await asRole(
      `INSERT INTO games (operator_id, id, name, rules, seats, created_at, mac)
       SELECT operator_id, 'forged', name, rules || $1, seats, now(), mac FROM games`,
      EVEN_MONEY,
    );
    const table = { id: 'rigged', gameId: 'forged', currency: 'EUR', minBet: 100, maxBet: 100 };
    const game = { id: 'heir', basedOn: 'forged', rules: {} };

    expect(await statusOf(operator, 'GET', '/games/forged')).toBe(500);
    expect(await statusOf(operator, 'POST', '/tables', table)).toBe(500);
    expect(await statusOf(operator, 'POST', '/games', game)).toBe(500);
    expect(await idsIn('/games')).toEqual(['true', 'six-deck', 'single-deck', 'spade-bonus']);
    expect(verdict(await operator.get('/tables/rigged'))).toBe('404 not_found');
    await logged('game is not authentic', 'forged');
  });

  it('a forged analysis is ignored, and the true one is stored beside it', async () => {
    const { rules } = await operator.read('/games/single-deck');
    await asRole(
      `INSERT INTO game_analyses VALUES (decode($1, 'hex'), '{"rtpOfAllStakesPercent":50}', '')`,
      hash('sha256', canonicalJson(rules)),
    );
    const analysis = await operator.read('/games/single-deck/analysis');

    expect(analysis.rtpOfAllStakesPercent).toBeCloseTo(99.59, 2);
    expect(await operator.read('/games/single-deck/analysis')).toEqual(analysis);
    expect(await asRole('SELECT FROM game_analyses')).toHaveLength(2);
    await logged('analysis is not authentic');
  });
});
