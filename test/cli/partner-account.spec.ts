import { describeOnPostgres } from '../support/database';
import { eventually } from '../support/client';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { useSite } from '../deploy/support';

describeOnPostgres('a partner’s account', () => {
  const site = useSite();

  it('is no casino to the commands or the self-check', async () => {
    const env = await site.database();
    await ventuno(['partners', 'create', 'group'], env);
    expect(await ventuno(['recover'], env)).toMatchObject({ status: 0, stdout: '' });
    // The self-check goes by name, so it would reach the account before this operator.
    const made = await ventuno(['keys', 'create', '--operator', 'roma', '--role', 'auditor'], env);
    expect(made.stderr).toBe('Created the new operator "roma".\n');
    expect((await ventuno(['recover'], env)).stdout).toMatch(/^roma: .*\n$/);

    await site.server(env);
    const checked = await eventually(async () => {
      const rows = await query(
        env.DATABASE_URL,
        `SELECT operator_id FROM book_leaves WHERE entry LIKE '%"software"%'`,
      );
      return rows.length > 0 && rows;
    });
    expect(checked).toEqual([{ operator_id: 'roma' }]);
  });
});
