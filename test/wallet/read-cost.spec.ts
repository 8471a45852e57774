import { Database } from '../../src/infra/db/database';
import { sql } from '../../src/infra/db/sql';
import { useCasino } from '../support/casino';
import { describeOnPostgres } from '../support/database';
import { openHouse, WINS } from './outside';

describeOnPostgres('a session with an operator’s wallet', () => {
  const casino = useCasino();

  it('does not read the calls that other players have made since', async () => {
    const { seat, table } = await openHouse(casino);
    const quiet = await seat(WINS, table, { reference: 'a token' });
    await quiet.play();
    const { id } = await (await seat(WINS)).play();
    await casino.tamper(`
      INSERT INTO wallet_calls SELECT copy.* FROM wallet_calls original, generate_series(1, 10000) n,
      jsonb_populate_record(original, jsonb_build_object(
        'id', md5(original.id::text || n), 'round_id', md5('' || n), 'created_at', now() + n * interval '1 ms')) copy
      WHERE original.round_id = '${id}' AND original.type = 'debit';
      ANALYZE wallet_calls`);

    const database = casino.app.get(Database);
    const batch = jest.spyOn(database, 'batch');
    await quiet.read('/sessions/current');
    const [[statement], options] = batch.mock.calls.find(([[first]]) =>
      first?.render([]).includes('is_signed_out'),
    );
    batch.mockRestore();
    const [[row]] = await database.batch(
      [sql`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${statement}`],
      options,
    );
    const [[{ Plan: plan }]] = Object.values(row);
    expect(plan['Shared Hit Blocks'] + plan['Shared Read Blocks']).toBeLessThan(150);
  });
});
