import { hash, randomUUID } from 'node:crypto';
import { ADVISORY_LOCKS } from '../../src/infra/db/advisory-locks';
import { operatorAt, useSite } from '../deploy/support';
import { eventually, ok, Operator, verdict } from '../support/client';
import { installClock } from '../support/clock';
import { addEntries, addOperators, oweCredits } from '../support/crowds';
import { describeOnPostgres } from '../support/database';
import { ofRound, place, strayEvent } from '../support/edits';
import { query, whileLocked } from '../support/postgres';
import { ventuno } from '../support/program';
import { openHouse, roundOffering, times } from './house';

/** The protocol's Sync message ends a round trip, however the network has cut it up. */
/** A prepared statement is sent by its name. */
const COMMIT = hash('sha1', 'COMMIT');
const SYNC = 'S\0\0\0\x04';

/** For each of the sealer's transactions, from its lock to its commit. Other chores send all the while. */
function tripsOfSealing(wire) {
  const trips = [];
  let sealer;
  wire.onSend = (bytes, connection) => {
    if (bytes.includes(String(ADVISORY_LOCKS.sealing))) {
      sealer = connection;
      trips.push(0);
    }
    if (connection !== sealer) return;
    if (bytes.toString('latin1').endsWith(SYNC)) trips[trips.length - 1] += 1;
    if (bytes.includes(COMMIT)) sealer = undefined;
  };
  return trips;
}

describeOnPostgres('neighbours', () => {
  const site = useSite();

  it('play on while one wallet is locked and its player resends', async () => {
    const { url, operator, table } = await openHouse(site);
    const [stuck, free] = await times(2, () => operator.seat(table, { balance: 10 ** 6 }));
    const lock = `SELECT FROM wallets WHERE player_id = '${stuck.playerId}' FOR UPDATE`;
    async function roundsWhileResending() {
      let [refusals, rounds] = [0, 0];
      const resending = times(3, async () => {
        expect(verdict(await stuck.bet(100, 'same'))).toBe('503 unavailable');
        refusals += 1;
      });
      for (; refusals < 3; rounds++) await free.play();
      await resending;
      return rounds;
    }

    // A cold or stalled machine may fall short once or twice. A neighbour who is held up always does.
    let rounds = 0;
    await whileLocked(url, lock, async () => {
      for (let tries = 0; tries < 3 && rounds <= 10; tries++) rounds = await roundsWhileResending();
    });
    expect(rounds).toBeGreaterThan(10);
    expect(verdict(await stuck.bet(100, 'same'))).toBe('201');
  });

  it('stop sharing batches with an operator whose statement ran too long', async () => {
    const { env, url, server, operator, table } = await openHouse(site);
    const other = await operatorAt(server, env, 'other');
    const [slow, neighbour] = [
      await operator.seat(table),
      await other.seat(await other.createTable()),
    ];
    await query(
      url,
      `CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); END';
       CREATE TRIGGER dawdle BEFORE INSERT ON ledger FOR EACH ROW WHEN (NEW.operator_id <> 'other') EXECUTE FUNCTION dawdle()`,
    );
    expect(verdict(await slow.bet())).toBe('503 unavailable');

    const again = slow.bet().then(verdict);
    const isAsleep = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`;
    await eventually(async () => (await query(url, isAsleep)).length > 0);
    expect(await Promise.race([again, neighbour.bet().then(verdict)])).toBe('201');
    await again;
  });

  it.each([
    ['an event of no seat', strayEvent],
    ['an unreadable time', place("started_at = 'infinity'")],
  ])('keep their streams when one round has %s', async (_, edit) => {
    const { env, server, operator, table, tamper, logged } = await openHouse(site);
    const player = await operator.seat(table);
    const spoilt = await roundOffering(player, 'stand');
    await tamper(ofRound(spoilt.id, edit));
    const other = await operatorAt(server, env, 'other');
    const neighbour = await other.seat(await other.createTable());
    const streams = [await player.stream(), await neighbour.stream()];

    const { id } = await neighbour.play();
    await eventually(() => streams[1].rounds.some((round) => round.id === id && round.endedAt), 10);
    expect(await logged(spoilt.id)).toBe(true);
    for (const stream of streams) stream.close();
  });

  describe('of heavy reads', () => {
    let house, other;
    const slowQueries = async () =>
      (
        await house.sql(
          "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()",
        )
      ).length;
    const begin = (path, signal, by = house.operator, init = {}) =>
      fetch(`${by.url}${path}`, {
        ...init,
        signal,
        headers: { Authorization: `Bearer ${by.credential}`, 'Content-Type': 'application/json' },
      });

    beforeAll(async () => {
      house = await openHouse(site, { prepare: installClock });
      other = await operatorAt(house.server, house.env, 'other');
    });

    it('are served while one operator’s reports queue, which are bounded and stop with their callers', async () => {
      await house.prepared.slowDown('%AT TIME ZONE $1');
      const leaving = new AbortController();
      const reports = Array.from({ length: 80 }, () =>
        begin('/audit/reports/revenue', leaving.signal),
      );
      const first = await Promise.race(reports);

      expect([first.status, await slowQueries()]).toEqual([503, 1]);
      expect(verdict(await house.operator.get('/audit/rounds'))).toBe('200');
      expect((await (await other.seat(await other.createTable())).play()).status).toBe('settled');
      leaving.abort();
      await Promise.allSettled(reports);
      await eventually(async () => (await slowQueries()) === 0, 10);
      await house.prepared.slowDown(null);
      expect(verdict(await house.operator.get('/audit/reports/revenue'))).toBe('200');
    });

    it('take turns with one operator’s downloads, of which there may be 32', async () => {
      await addEntries(house.url, 50_000);
      const leaving = new AbortController();
      const downloads = await times(36, () => begin('/audit/entries.csv', leaving.signal));

      expect(downloads.map(({ status }) => status).sort()).toEqual([
        ...Array(32).fill(200),
        ...Array(4).fill(429),
      ]);
      expect(verdict(await other.get('/audit/export'))).toBe('200');
      leaving.abort();
      await eventually(async () => (await house.operator.get('/audit/export')).status === 200);
    });

    it('have their game analysed ahead of another operator’s queue', async () => {
      const leaving = new AbortController();
      const done = [];
      const create = (by, doubleMin) => {
        const body = JSON.stringify({
          id: randomUUID(),
          rules: { decks: 1, maxHands: 1, doubleMin, blackjackPays: '1:1' },
        });
        return begin('/games', leaving.signal, by, { method: 'POST', body }).then(() =>
          done.push(by),
        );
      };
      const queued = [2, 3, 4, 5, 6, 7, 8, 9].map((doubleMin) => create(house.operator, doubleMin));
      await Promise.race(queued);
      await create(other, 10);
      leaving.abort();
      await Promise.allSettled(queued);

      expect(done.indexOf(other)).toBeLessThan(4);
    });
  });

  it('get about one call for each of thousands of credits that fall due at once', async () => {
    const { url, env, wire, server, sql } = await openHouse(site, { wired: true });
    const wallet = await site.wallet();
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], env);
    wire.delayMs = 40;
    await oweCredits(url, 4000);

    // On a busy machine the stand-in wallet answers a few too late, and gets them again.
    const TOO_MANY = 4400;
    const owed = () => sql("SELECT FROM wallet_calls WHERE status <> 'delivered' LIMIT 1");
    await eventually(() => wallet.taken.length >= 4000, 60);
    await eventually(async () => wallet.taken.length >= TOO_MANY || (await owed()).length === 0);
    expect(wallet.taken.length).toBeLessThan(TOO_MANY);
    expect(new Set(wallet.taken.map(({ transactionId }) => transactionId)).size).toBe(4000);
    expect((await server.stop()).status).toBe(0);
  }, 120_000);

  it('are paid while eight other operators’ wallets hang with every slot that they may have', async () => {
    const { url, env, operator: acme } = await openHouse(site);
    const [hanging, healthy] = [await site.wallet(), await site.wallet()];
    hanging.hangs = true;
    const names = Array.from({ length: 8 }, (_, i) => `slow-${i}`);
    await addOperators(url, names);
    const connect = (name, wallet) =>
      ventuno(['wallet', 'connect', '--operator', name, '--url', wallet.url], env);
    await Promise.all([connect('acme', healthy), ...names.map((name) => connect(name, hanging))]);
    const player = await acme.seat(await acme.createTable(), { balance: 0 });
    for (const name of names) await oweCredits(url, 1000, name);
    await eventually(() => hanging.requests.length >= 1024);

    // A credit that found no slot would be left to the queue, behind 8,000 older calls.
    for (let i = 0; i < 3; i++)
      expect(await player.play()).toMatchObject({ balance: 100_000, owed: 0 });
  });

  it('have their calls sent and their debits rolled back while another operator’s oldest are locked', async () => {
    const { url, env, server, sql } = await openHouse(site);
    const wallet = await site.wallet();
    await addOperators(url, ['locked']);
    for (const name of ['acme', 'locked'])
      await ventuno(['wallet', 'connect', '--operator', name, '--url', wallet.url], env);
    await server.stop();
    for (const [name, count] of [
      ['locked', 100],
      ['acme', 1],
    ])
      for (const type of ['credit', 'debit']) await oweCredits(url, count, name, type);

    await whileLocked(
      url,
      "SELECT FROM wallet_calls WHERE operator_id = 'locked' FOR UPDATE",
      async () => {
        site.afterwards((await server.respawn()).kill);
        await eventually(() => wallet.taken.length === 2, 10);
        expect(wallet.taken.map(({ type }) => type).sort()).toEqual(['credit', 'rollback']);
      },
    );
    await eventually(
      async () => (await sql("SELECT FROM wallet_calls WHERE status = 'pending'")).length === 0,
    );
    expect(wallet.taken).toHaveLength(202);
  });

  it('are sealed in a few round trips, however many operators there are', async () => {
    const { url, wire, server, sql } = await openHouse(site, { wired: true });
    const operators = (
      await addOperators(
        url,
        Array.from({ length: 50 }, (_, i) => `casino-${i + 1}`),
      )
    ).map((key) => new Operator(server.url, key));
    const players = await Promise.all(
      operators.map(async (each) => each.seat(await each.createTable())),
    );
    const sealed = async () => (await sql('SELECT FROM log_leaves')).length;
    await whileLocked(url, 'LOCK checkpoints', async () => {
      await Promise.all(players.map((player) => player.play()));
      await server.kill();
    });
    const trips = tripsOfSealing(wire);
    site.afterwards((await server.respawn()).kill);

    await eventually(async () => (await sealed()) === 50);
    expect(trips[0]).toBe(6);
    expect(await sql('SELECT DISTINCT xmin::text FROM log_leaves')).toHaveLength(1);
    expect(ok(await operators[0].get('/audit/checkpoint')).size).toBe(1);
  });
});
