import { Database } from '../../src/infra/db/database';
import { sql } from '../../src/infra/db/sql';
import { SNAPSHOT } from '../../src/infra/db/transaction-options';
import { useCasino } from '../support/casino';
import { describeOnPostgres } from '../support/database';

describeOnPostgres('counting commits', () => {
  const casino = useCasino();

  it('does not fail a snapshot that writes after other transactions have committed', async () => {
    const database = casino.app.get(Database);
    await casino.sql('CREATE TABLE notes (id int)');
    await database.transaction(SNAPSHOT, async (tx) => {
      for (const id of [1, 2]) await database.rows(sql`INSERT INTO notes VALUES (${id})`);
      await tx.rows(sql`INSERT INTO notes VALUES (3)`);
    });
    expect(await casino.sql('TABLE notes')).toHaveLength(3);
  });
});
