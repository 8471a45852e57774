import { Database } from '../../src/infra/db/database';
import { sql } from '../../src/infra/db/sql';
import { DeliveriesRepository } from '../../src/wallet/external/deliveries.repository';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { describeOnPostgres, isOnCitus } from '../support/database';
import { useHouse, WINS } from './outside';

const CROWD = 3000;

const ROWS_READ = sql`
  SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS count FROM pg_class
  WHERE relnamespace = 'public'::regnamespace`;

const copies = (table, which, changes) => `
  INSERT INTO ${table} SELECT copy.* FROM (SELECT * FROM ${table} WHERE ${which} LIMIT 1) original, generate_series(1, ${CROWD}) n,
  jsonb_populate_record(NULL::${table}, to_jsonb(original) || jsonb_build_object('id', gen_random_uuid(), ${changes})) copy;`;

const OF_OTHERS = `'player_id', 'player-' || n, 'round_id', gen_random_uuid()`;

const creditsDueIn = (interval) =>
  copies(
    'wallet_calls',
    `type = 'credit'`,
    `${OF_OTHERS}, 'status', 'pending', 'due_at', now() + interval '${interval}'`,
  );

// On Citus the workers read the rows, and the coordinator counts none.
const describeCounted = isOnCitus ? describe.skip : describeOnPostgres;

describeCounted('play at a casino that has changed since Postgres took its statistics', () => {
  const casino = useCasino();
  const house = useHouse(casino);

  /** Runs `work`, and gives the prepared statements of each transaction that read the crowd's rows. */
  async function costlyDuring(work) {
    const database = casino.app.get(Database);
    const batch = database.batch.bind(database);
    const costly = [];
    const spy = jest.spyOn(database, 'batch').mockImplementation(async (statements, options) => {
      if (!options.isPrepared || statements.length === 0) return batch(statements, options);
      const results = await batch([ROWS_READ, ...statements, ROWS_READ], options);
      const [[before], [after]] = [results.shift(), results.pop()];
      if (after.count - before.count > CROWD / 2)
        costly.push(statements.map((statement) => statement.render([]).slice(0, 200)));
      return results;
    });
    await work().finally(() => spy.mockRestore());
    return costly;
  }

  async function playInEveryWay(table) {
    const { seat, wallet, operator } = house;
    const player = await seat(WINS, table, { reference: 'a token' });
    const stream = await player.stream('round,session');
    wallet.failOnce({ type: 'credit', playerId: player.playerId }, 'error');
    await player.play();
    const [credit] = wallet.calls({ type: 'credit', playerId: player.playerId });
    ok(await operator.post(`/wallet-calls/${credit.transactionId}/retry`, {}));
    await eventually(() => stream.sessions.at(-1)?.totals.rounds === 1);
    stream.close();
    await house.operator.read(`/sessions/${player.session.id}`);
  }

  // The statistics know of one table, no grant and no call that is still open.
  beforeAll(async () => {
    await playInEveryWay(house.table);
    await house.operator.sealed();
    await casino.tamper(`
      ALTER TABLE wallet_calls SET (autovacuum_enabled = false);
      ALTER TABLE changes SET (autovacuum_enabled = false);
      ALTER TABLE grants SET (autovacuum_enabled = false);
      ${copies('rounds', 'true', `'ended_at', now() - n * interval '1 second'`)}
      ${copies('wallet_calls', `type = 'debit'`, OF_OTHERS)}
      ${creditsDueIn('1 minute')}`);
    await casino.sql(`UPDATE wallet_calls SET status = 'delivered' WHERE status = 'pending'`);
    await casino.sql('ANALYZE');
    await playInEveryWay(house.table);
  });

  it('does not read the rounds of other tables at a new shared table', async () => {
    const table = await house.operator.createTable({ mode: 'shared', seats: 1 });
    expect(await costlyDuring(() => playInEveryWay(table))).toEqual([]);
  });

  it('does not read the free chips of other players', async () => {
    ok(await house.operator.grant(['someone'], { campaign: 'Welcome' }));
    await casino.tamper(copies('grants', 'true', `'player_id', 'player-' || n, 'position', n + 1`));
    expect(await costlyDuring(() => playInEveryWay(house.table))).toEqual([]);
  });

  it('does not read the credits that wait for other players', async () => {
    await casino.tamper(creditsDueIn('1 minute'));
    expect(await costlyDuring(() => playInEveryWay(house.table))).toEqual([]);
  });

  it('does not read the finishes of other rounds for a page of a player’s history', async () => {
    const table = await house.operator.createTable({ mode: 'shared', seats: 1, turnSeconds: 1 });
    const player = await house.seat(WINS, table);
    ok(await player.bet());
    await eventually(async () =>
      (await player.read('/rounds')).items[0].events.some(({ by }) => by === 'timeout'),
    );
    const finished = `'subject', 'round', 'subject_id', gen_random_uuid(), 'action', 'finished', 'at', now() - n * interval '1 second'`;
    await casino.tamper(copies('changes', `operator_id = '${house.operator.name}'`, finished));
    expect(await costlyDuring(() => player.read('/rounds'))).toEqual([]);
  });

  it('does not search the due credits of an operator whose wallet has no room for more', async () => {
    const deliveries = casino.app.get(DeliveriesRepository);
    const claimDue = deliveries.claimDue.bind(deliveries);
    jest
      .spyOn(deliveries, 'claimDue')
      .mockImplementation((_, count) => claimDue([house.operator.name], count));
    const poll = async () => {
      await casino.runJob('delivering wallet calls');
      await casino.runJob('rolling back abandoned debits');
    };
    await poll();
    await casino.tamper(creditsDueIn('-1 minute'));
    expect(await costlyDuring(poll)).toEqual([]);
  });
});
