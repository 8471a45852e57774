import { ok, Operator, verdict } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';
import { errorsOf, useSite } from './support';

/** More than one batch of the migration. */
const COUNT = 1100;

const MORE_SETTINGS = `
  INSERT INTO operators VALUES ('many', 'open');
  INSERT INTO api_keys
  SELECT gen_random_uuid(), 'many', 'operator', sha256(('vk_' || n)::bytea), now(), CASE n WHEN 2 THEN now() END
  FROM generate_series(1, ${COUNT}) n;
  INSERT INTO games SELECT 'many', 'game-' || n, 'Ventûno "' || n, rules, 7, now()
  FROM (SELECT rules FROM table_versions LIMIT 1) v, generate_series(1, ${COUNT}) n;
  INSERT INTO tables SELECT 'many', 'table-' || n, 'game-1', 'EUR', 'solo', 'open', 1, NULL, '[]', now()
  FROM generate_series(1, ${COUNT}) n;
  INSERT INTO table_versions SELECT 'many', 'table-' || n, 1, rules, terms
  FROM (SELECT * FROM table_versions WHERE terms ->> 'mode' = 'solo' LIMIT 1) v, generate_series(1, ${COUNT}) n`;

describeWithPostgresTools('the keys, games and tables of 1.0.0', () => {
  const site = useSite();

  it('are all authentic after the upgrade', async () => {
    const env = await site.database();
    restoreFixture('1.0.0', env.DATABASE_URL);
    await query(env.DATABASE_URL, MORE_SETTINGS);
    const server = await site.server(env);
    const operator = new Operator(server.url, 'vk_1');

    expect(await operator.all('/games')).toHaveLength(COUNT + 3);
    expect(await operator.all('/tables')).toHaveLength(COUNT);
    ok(await operator.patch('/tables/table-1', { status: 'closed', reason: 'After the upgrade' }));
    expect(verdict(await new Operator(server.url, 'vk_2').get('/tables'))).toBe(
      '401 unauthenticated',
    );
    await server.stop();
    expect(errorsOf(server).filter((line) => line.includes('not authentic'))).toEqual([]);
  });
});
