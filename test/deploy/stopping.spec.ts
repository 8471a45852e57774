import { Client as Connection } from 'pg';
import { eventually } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { query } from '../support/postgres';
import { errorsOf, operatorAt, useSite } from './support';

describeOnPostgres('a server that is told to stop', () => {
  const site = useSite();

  it('ends its streams, takes no new request, finishes the one under way and exits', async () => {
    const env = await site.database();
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const player = await operator.seat(await operator.createTable());
    const stream = await player.stream();

    const holder = new Connection(env.DATABASE_URL);
    await holder.connect();
    await holder.query('BEGIN; LOCK changes');
    const slow = operator.get('/audit/changes');
    const waiting = `SELECT FROM pg_locks WHERE relation = 'changes'::regclass AND NOT granted`;
    await eventually(async () => (await query(env.DATABASE_URL, waiting)).length > 0);

    const stopped = server.stop();
    await stream.ended;
    await eventually(() =>
      fetch(`${server.url}/health/live`).then(
        () => false,
        () => true,
      ),
    );
    await holder.end();

    expect((await slow).status).toBe(200);
    expect(await stopped).toMatchObject({ status: 0, stderr: '' });
    expect(errorsOf(server)).toEqual([]);
  });
});
