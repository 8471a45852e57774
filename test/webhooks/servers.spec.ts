import { useSite } from '../deploy/support';
import { eventually, Operator } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { createKey, ventuno } from '../support/program';
import { ALLOW_LOOPBACK, subscribe } from './endpoint';

describeOnPostgres('webhooks on real servers', () => {
  const site = useSite();

  it('delivers every event under its first id after a server is killed, and none from a copy', async () => {
    const role = await site.role();
    const owner = { ...(await site.database()), ...ALLOW_LOOPBACK };
    await ventuno(['migrate', '--grant', role.name], owner);
    const env = role.on(owner);
    const server = await site.server(env);
    const operator = new Operator(server.url, await createKey(env, 'acme', 'operator'));
    const endpoint = await subscribe(operator, ['round.ended']);
    const player = await operator.seat(await operator.createTable());

    // The server dies with one event in flight, and another perhaps not even sealed.
    endpoint.answer = () => new Promise(() => undefined);
    const rounds = [await player.play()];
    await endpoint.received();
    rounds.push(await player.play());
    await server.kill();
    const taken = [];
    endpoint.answer = ({ data }) => (taken.push(data.roundId), 204);

    const [next, another] = await Promise.all([site.server(env), site.server(env)]);
    rounds.push(await player.on(another).play());
    await eventually(
      async () =>
        (await operator.on(next).all(`${endpoint.path}/deliveries`, { status: 'delivered' }))
          .length === 3,
    );
    expect(taken.sort()).toEqual(rounds.map(({ id }) => id).sort());
    expect([endpoint.bodies.length > 3, new Set(endpoint.bodies).size]).toEqual([true, 3]);

    await Promise.all([next.stop(), another.stop()]);
    // A copy is on a PostgreSQL that none of its servers has used.
    await query(owner.DATABASE_URL, 'DELETE FROM servers');
    expect(await ventuno(['recover', '--copy'], env)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('webhook'),
    });
    expect(
      await query(owner.DATABASE_URL, 'SELECT status, length(encrypted_secret) FROM webhooks'),
    ).toEqual([{ status: 'deleted', length: 0 }]);
  }, 120_000);
});
