import { operatorAt, useSite } from '../deploy/support';
import { ok } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';

describeOnPostgres('the command line says on standard error', () => {
  const site = useSite();

  it('that it made a new operator, which may be a misspelt one', async () => {
    const env = await site.database();
    const create = (name) =>
      ventuno(['keys', 'create', '--operator', name, '--role', 'auditor'], env);
    await create('acme');

    expect(await create('acme')).toMatchObject({ status: 0, stderr: '' });
    expect(await create('acem')).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^vk_\S+\n$/),
      stderr: 'Created the new operator "acem". The others include acme.\n',
    });
  });

  it('which built-in balances a connected wallet puts out of reach', async () => {
    const env = await site.database();
    const operator = await operatorAt(await site.server(env), env);
    for (const [playerId, currency] of [
      ['a', 'EUR'],
      ['b', 'EUR'],
      ['a', 'FUN'],
    ]) {
      ok(await operator.deposit(playerId, 700, { currency }));
    }
    const { url } = await site.wallet();

    expect(await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', url], env)).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^whsec_\S+\n$/),
      stderr: expect.stringMatching(/^Built-in balances of 1400 EUR .*players: 2.*\n$/),
    });
  });
});
