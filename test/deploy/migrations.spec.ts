import { SCHEMA } from '../../src/server/schema';
import { Client } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { useSite } from './support';

describeOnPostgres('migrations', () => {
  const site = useSite();
  const names = SCHEMA.migrations.map(({ name }) => ({ name }));
  const applied = (env) => query(env.DATABASE_URL, 'SELECT name FROM migrations ORDER BY id');

  it('run once when several servers start together on an empty database', async () => {
    const env = await site.database();
    const servers = await Promise.all([1, 2, 3, 4].map(() => site.server(env)));

    for (const { url } of servers) {
      expect(await new Client(url).read('/health/ready')).toMatchObject({ status: 'ok' });
    }
    expect(await applied(env)).toEqual(names);
  });

  it('leave nothing behind when one fails, and run once the cause has gone', async () => {
    const env = await site.database();
    await query(env.DATABASE_URL, 'CREATE TABLE wallets (id int)');
    const failed = await ventuno(['migrate'], env);
    expect(failed).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^[^\n]*wallets.*\n$/),
    });
    expect(
      await query(env.DATABASE_URL, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`),
    ).toEqual([{ tablename: 'wallets' }]);

    await query(env.DATABASE_URL, 'DROP TABLE wallets');
    expect((await ventuno(['migrate'], env)).stdout).toMatch(/^Ran Tables/);
    expect((await ventuno(['migrate'], env)).stdout).toBe('The database is up to date.\n');
  });

  it('let only one of two secrets claim a new database', async () => {
    const env = await site.database();
    const results = await Promise.all(
      ['a', 'b'].map((each) => ventuno(['migrate'], { ...env, VENTUNO_SECRET: each.repeat(32) })),
    );
    expect(results.map(({ status }) => status).sort()).toEqual([0, 2]);
    expect(results.map(({ stderr }) => stderr).join('')).toMatch(
      /VENTUNO_SECRET is not the secret/,
    );
  });
});
