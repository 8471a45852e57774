import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgresTools } from '../support/database';
import { query } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { operatorAt, urlWith, useSite } from './support';

describeWithPostgresTools('the manual’s installation', () => {
  const site = useSite();

  it('works for an administrator who is no superuser', async () => {
    const manual = readFileSync(join(__dirname, '../../docs/guides/hosting.md'), 'utf8');
    const [, statements] = /<<END\n(.*?)END/s.exec(manual);
    const { url } = await site.cluster();
    await query(url, 'CREATE ROLE admin LOGIN CREATEDB CREATEROLE');
    for (const statement of statements.trim().split('\n'))
      await query(urlWith(url, { username: 'admin' }), statement);

    const as = (username) => settingsFor(urlWith(url, { username, pathname: 'ventuno' }));
    const migrated = await ventuno(['migrate', '--grant', 'ventuno_server'], as('ventuno_owner'));
    expect(migrated).toMatchObject({ status: 0 });
    const env = as('ventuno_server');
    const operator = await operatorAt(await site.server(env), env);
    const player = await operator.seat(await operator.createTable());
    expect((await player.play()).status).toBe('settled');
    expect((await ventuno(['recover'], env)).status).toBe(0);
  });
});
