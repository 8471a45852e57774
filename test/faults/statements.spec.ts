import { setTimeout as sleep } from 'node:timers/promises';
import { useSite } from '../deploy/support';
import { boldly } from '../deploy/workload';
import { eventually, ok } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';
import { openHouse, roundOffering } from './house';

/** What a server reads across operators: its searches for work that is due, and the first look-up of a credential. */
const ACROSS_OPERATORS =
  /FROM places (p\s+)?WHERE wake_at|ORDER BY due_at LIMIT|due_at > now\(\) \+ \$1|_hash = ANY|FROM operators o\s+WHERE|stretches WHERE ends_at|SELECT operator_id, id FROM sessions|AS type FROM webhooks/;

describeOnPostgres('a server’s statements', () => {
  const site = useSite();
  const limits = ['day', 'week', 'month'].map((period) => ({
    kind: 'loss',
    period,
    currency: 'EUR',
    amount: 10 ** 9,
  }));
  let house, tenantTables;

  beforeAll(async () => {
    house = await openHouse(site, { wired: true });
    const rows = await house.sql(`
      SELECT attrelid::regclass::text AS name FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
      WHERE attname = 'operator_id' AND relkind = 'r'`);
    tenantTables = rows.map(({ name }) => name);
  });

  it('meet no unique key of an operator’s rows that lacks operator_id', async () => {
    const keys = await house.sql(
      'SELECT pg_get_indexdef(indexrelid) AS key FROM pg_index WHERE indisunique AND indrelid::regclass::text = ANY($1)',
      [tenantTables],
    );
    expect(keys.length).toBeGreaterThan(20);
    expect(keys.filter(({ key }) => !/\([^)]*operator_id/.test(key))).toEqual([]);
  });

  it('give the operator as a constant for each table that they touch', async () => {
    const { operator, table, wire, env } = house;
    const texts = new Set();
    // A statement's text ends in a zero byte, as in the protocol's Parse and Query messages.
    wire.onSend = (bytes) => {
      for (const [, text] of bytes
        .toString('latin1')
        .matchAll(/\0\s*((?:SELECT|WITH|UPDATE|DELETE|INSERT)\s[^\0]*)/g))
        texts.add(text);
    };
    wire.cut();
    await eventually(async () => (await operator.get('/tables')).status === 200);
    const wallet = await site.wallet();
    const player = await operator.seat(table, { balance: 10 ** 6 });
    const { playerId, session } = player;
    ok(await operator.patch(`/players/${playerId}`, { limits, reason: 'Asked for' }));
    const { id } = await player.play(100, boldly);
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], env);
    ok(
      await operator.post(`/rounds/${(await roundOffering(player, 'stand')).id}/void`, {
        reason: 'A test',
      }),
    );
    ok(await operator.patch(`/tables/${table.id}`, { maxBet: 20_000, reason: 'A test' }));
    await operator.sealed();
    for (const path of ['/rounds', `/rounds/${id}`, '/sessions/current', '/games'])
      await player.read(path);
    await operator.read(`/wallets/${playerId}/EUR/entries`);
    await operator.read('/wallet-calls');
    for (const path of [
      `rounds?sessionId=${session.id}`,
      `rounds/${id}/replay`,
      `rounds/${id}/proof`,
      `export?playerId=${playerId}`,
      'entries',
      'changes',
      'reports/revenue',
      'reports/reconciliation',
      'reports/returns',
    ]) {
      await operator.read(`/audit/${path}`);
    }

    const count = (text, pattern) => text.match(new RegExp(pattern, 'g'))?.length ?? 0;
    const touching = `(FROM|JOIN|UPDATE)\\s+"?(${tenantTables.join('|')})\\b`;
    const own = [...texts].filter(
      (text) => count(text, touching) > 0 && !ACROSS_OPERATORS.test(text),
    );
    expect(own.length).toBeGreaterThan(40);
    expect(
      own.filter((text) => count(text, 'operator_id"? = \\$') < count(text, touching)),
    ).toEqual([]);
  });

  it('take two round trips for a limited player’s bet or action, at a human pace', async () => {
    const { operator, table, wire, sql } = await openHouse(site, { wired: true });
    const player = await operator.seat(table, { balance: 10 ** 6, idleSeconds: 5 });
    ok(await operator.patch(`/players/${player.playerId}`, { limits, reason: 'Asked for' }));
    // The deposit and the limits name the player on their way into the books.
    await eventually(async () => (await sql('SELECT FROM book_queue')).length === 0);
    const names = [player.playerId, player.session.id];
    let trips;
    wire.onSend = (bytes) => (trips += Number(names.some((name) => bytes.includes(name))));
    const counted = async (request) => {
      await sleep(150);
      trips = 0;
      const round = ok(await request());
      expect(trips).toBe(2);
      return round;
    };

    for (let doubled = false; !doubled;) {
      let round = await counted(() => player.bet());
      while (round.turn) {
        const action = boldly(round.turn, round);
        doubled ||= action === 'double';
        round = await counted(() => player.act(round, action));
      }
    }
    expect(
      Date.parse((await operator.read(`/sessions/${player.session.id}`)).expiresAt),
    ).toBeGreaterThan(Date.parse(player.session.expiresAt));
  });
});
