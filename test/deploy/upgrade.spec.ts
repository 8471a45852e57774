import { readFileSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { eventually, ok, Operator, Player, verdict } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { fixture, restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { errorsOf, useSite } from './support';

const FIXTURE = 'in-flight-1.0.0';
const facts = JSON.parse(readFileSync(fixture(FIXTURE, 'facts.json'), 'utf8'));

const VIEWS = [
  'round_events ORDER BY round_id, seq',
  'round_players ORDER BY round_id, player_id',
  'ledger_entries ORDER BY id',
];

/** As if the dump had just been made, so that its sessions, turns and limits are still running. */
const JUST_NOW = `
  UPDATE sessions SET expires_at = now() + interval '1 hour';
  UPDATE rounds SET deadline = now() + interval '50 minutes' WHERE ended_at IS NULL`;

describeWithPostgresTools('a database that 1.0.0 was killed on', () => {
  const site = useSite();

  async function upgraded(edits = '') {
    const env = await site.database();
    const sql = (text) => query(env.DATABASE_URL, text);
    restoreFixture(FIXTURE, env.DATABASE_URL);
    await sql(`SET session_replication_role = replica; ${JUST_NOW}; ${edits}`);
    const rows = () => Promise.all(VIEWS.map((view) => sql(`SELECT * FROM ${view}`)));
    const before = await rows();
    expect(await ventuno(['migrate'], env)).toMatchObject({ status: 0 });
    const after = await rows();
    // The new columns are for side bets and free chips.
    before[0] = before[0].map((event) => ({ ...event, kind: null, grant_id: null }));
    const server = await site.server(env);
    const player = ({ token }) => new Player(server.url, token);
    return {
      before,
      after,
      sql,
      server,
      player,
      operator: new Operator(server.url, facts.operatorKey),
    };
  }

  it('keeps every row, open round, key and owed call, and replaces an unused seed on the record', async () => {
    const wallet = await site.wallet();
    const { before, after, sql, server, operator, player } = await upgraded(
      `UPDATE operator_wallets SET url = '${wallet.url}'; UPDATE wallet_calls SET due_at = now()`,
    );
    expect(after).toEqual(before);

    const { solo, betting, idle } = facts;
    const [ada, bo] = [player(solo), player(betting)];
    const repeat = await ada.bet({ bets: [{ amount: 100 }], clientSeed: 'mine' }, solo.key);
    expect(repeat.headers['idempotent-replayed']).toBe('true');
    expect({ ...repeat.body, turn: null }).toMatchObject({
      ...solo.round,
      turn: null,
      receipt: expect.any(String),
    });
    expect(ok(await operator.deposit('ada', 100_000, { key: 'first' }))).toEqual({
      ...facts.deposit,
      receipt: expect.any(String),
    });
    expect((await bo.read('/sessions/current')).lastBets).toEqual([{ seat: 2, amount: 300 }]);

    const joiner = await operator.seat({ id: 'oslo', currency: 'EUR' });
    let shared = ok(await joiner.bet());
    while (shared.turn) {
      const action = shared.status === 'insurance' ? 'decline' : 'stand';
      shared = ok(await (shared.turn.seat === 2 ? bo : joiner).act(shared, action));
    }
    // Nothing shows whether this database is a restored backup, so its unused seeds may be known.
    const stale = { bets: [{ amount: 100 }], serverSeedHash: idle.nextServerSeedHash };
    expect(verdict(await player(idle).bet(stale))).toBe('409 stale_seed');
    const { nextServerSeedHash: serverSeedHash } = await player(idle).read('/sessions/current');
    const rounds = [
      shared,
      await ada.finish(repeat.body),
      await ada.play(),
      await player(idle).play({ bets: [{ amount: 100 }], serverSeedHash }),
    ];
    expect(shared.fairness).toMatchObject({
      ...betting.round.fairness,
      serverSeed: expect.any(String),
    });

    await operator.sealed();
    expect(await operator.read('/audit/books/export')).toMatch(
      new RegExp(`"from":"${idle.nextServerSeedHash}".*"to":"${serverSeedHash}"`),
    );
    for (const id of [...facts.ended, facts.unsealedRoundId, ...rounds.map(({ id }) => id)]) {
      expect(await operator.replay(id)).toMatchObject({ verified: true, sealed: true });
    }
    expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    const credit = await eventually(() => wallet.requests[0]);
    expect(JSON.parse(credit.body)).toMatchObject({ type: 'credit', roundId: facts.owedRoundId });
    const stored = await sql('SELECT call::text AS body FROM wallet_calls');
    expect(stored).toContainEqual({ body: credit.body });
    expect(() => new Webhook(facts.walletSecret).verify(credit.body, credit.headers)).not.toThrow();
    expect(errorsOf(server)).toEqual([]);
  });

  it('still shows what had been edited in it', async () => {
    const event = (set) => `UPDATE round_events SET ${set} WHERE round_id = $round AND seq = 1`;
    const edits = [
      event("card = card || ' '"),
      event("card = 'seat1', seat = NULL"),
      event("at = 'infinity'"),
      event('seq = 99'),
      event("operator_id = 'other'"),
      "UPDATE round_players SET listed_at = '2000-01-01' WHERE round_id = $round",
      "UPDATE ledger_entries SET player_id = 'nobody' WHERE round_id = $round",
      'DELETE FROM rounds WHERE id = $round',
    ].map((edit, index) => edit.replace('$round', `'${facts.ended[index]}'`));
    const { solo, unsealedRoundId } = facts;
    const { operator, player, sql } = await upgraded(`${edits.join(';')};
      UPDATE round_events SET amount = 5000 WHERE round_id = '${solo.round.id}' AND seq = 0;
      UPDATE seal_queue SET leaf_hash = sha256(leaf_hash)`);

    for (const id of facts.ended.slice(0, -1))
      expect((await operator.replay(id)).verified).toBe(false);
    expect(await sql('SELECT DISTINCT round_id FROM orphaned_rows')).toEqual([
      { round_id: facts.ended[7] },
    ]);
    expect((await operator.read('/audit/reports/reconciliation')).roundsRemoved).toBe(1);
    expect(await operator.replay(unsealedRoundId)).toMatchObject({
      verified: false,
      sealed: false,
    });
    expect(verdict(await player(solo).act(solo.round, 'stand'))).toBe('503 unavailable');
    const { ledger } = ok(
      await operator.post(`/rounds/${solo.round.id}/void`, { reason: 'Edited' }),
    );
    expect(ledger.map(({ amount }) => amount)).toEqual([-100, 100]);
  });

  it.each([
    ['another hash', 'server_seed_hash = sha256(server_seed_hash)'],
    ['the id of an ended round', `round_id = '${facts.ended[0]}'`],
  ])('does not vouch for a commitment that was given %s', async (_, set) => {
    const { idle } = facts;
    const { operator, player } = await upgraded(
      `UPDATE commitments SET ${set} WHERE server_seed_hash = '\\x${idle.nextServerSeedHash}'`,
    );
    const { id } = await player(idle).play();
    expect((await operator.replay(id)).verified).toBe(true);
    expect(await operator.all('/audit/changes', { subject: 'table' })).toContainEqual(
      expect.objectContaining({ action: 'seed_replaced' }),
    );
  });

  it('counts what a player staked before the upgrade against their limit', async () => {
    const limits = JSON.stringify([
      { kind: 'stake', period: 'month', currency: 'EUR', amount: 10 ** 6 },
    ]);
    const { sql, operator, player } = await upgraded(`
      UPDATE ledger_entries SET at = now() WHERE player_id = 'ada';
      UPDATE players SET limits = '${limits}' WHERE id = 'ada'`);
    const [{ staked }] = await sql(
      "SELECT sum(in_play)::int AS staked FROM ledger_entries WHERE player_id = 'ada' AND in_play > 0",
    );
    const ada = player(facts.solo);
    await ada.finish(await ada.read(`/rounds/${facts.solo.round.id}`));
    await sql(
      `UPDATE players SET limits = jsonb_set(limits, '{0,amount}', '${staked + 100}') WHERE id = 'ada'`,
    );

    expect(staked).toBeGreaterThan(0);
    expect(verdict(await ada.bet({ bets: [{ amount: 200 }] }))).toBe('422 limit_exceeded');
    ok(await ada.bet());
    expect((await operator.read('/players/ada')).limits[0].used).toBe(staked + 100);
  });

  it('is left as it was by the wrong secret', async () => {
    const env = await site.database();
    restoreFixture(FIXTURE, env.DATABASE_URL);
    expect(await ventuno(['migrate'], { ...env, VENTUNO_SECRET: 'x'.repeat(32) })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not the secret'),
    });
    expect(await query(env.DATABASE_URL, 'SELECT FROM migrations')).toHaveLength(2);
  });
});
