import { Client, eventually, ok } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { freePort } from '../support/ports';
import { query, whileLocked } from '../support/postgres';
import { ventuno } from '../support/program';
import { operatorAt, useSite } from './support';
import { openRound } from './workload';

describeOnPostgres('metrics', () => {
  const site = useSite();
  let env, port, server, operator;

  beforeAll(async () => {
    [env, port] = [await site.database(), String(await freePort())];
    server = await site.server({ ...env, VENTUNO_METRICS_PORT: port });
    operator = await operatorAt(server, env);
  });

  async function scrape() {
    const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    const samples = [...text.matchAll(/^ventuno_(\S+) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
  }
  const until = (name, holds) => eventually(async () => holds((await scrape())[name]));

  it('are not on the public port, and their own serves nothing else', async () => {
    expect((await new Client(server.url).get('/metrics')).status).toBe(404);
    expect((await fetch(`http://127.0.0.1:${port}/health/live`)).status).toBe(404);
    expect(await ventuno(['serve'], { ...env, VENTUNO_METRICS_PORT: port })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('set VENTUNO_METRICS_PORT'),
    });
  });

  it('count rounds and time requests by route, naming no player', async () => {
    const player = await operator.seat(await operator.createTable(), { playerId: 'p-17' });
    await player.play();
    ok(await operator.post(`/rounds/${(await openRound(player)).id}/void`, { reason: 'A test' }));
    const { size } = await operator.sealed();
    // A chore queues the self-check's entry in its own time, and the scrape would see it wait.
    const areBooksSealed = `SELECT FROM book_leaves WHERE entry LIKE '%"software"%' AND NOT EXISTS (TABLE book_queue)`;
    await eventually(async () => (await query(env.DATABASE_URL, areBooksSealed)).length > 0);
    const stream = await player.stream();
    const metrics = await scrape();
    stream.close();

    expect(metrics).toMatchObject({
      'rounds_total{status="settled"}': size - 1,
      'rounds_total{status="void"}': 1,
      'request_seconds_count{method="POST",route="/rounds",status="201"}': size,
      streams: 1,
      pool_size: 10,
      sealing_lag_seconds: 0,
      overdue_deadlines: 0,
      stuck_wallet_calls: 0,
      log_faults: 0,
    });
    expect(metrics.pool_connections).toBeGreaterThan(0);
    expect(Object.keys(metrics).join()).not.toContain('p-17');
  });

  it('show a sealer that has fallen behind', async () => {
    const player = await operator.seat(await operator.createTable());
    await whileLocked(env.DATABASE_URL, 'LOCK log_leaves IN SHARE MODE', async () => {
      await player.play();
      await until('sealing_lag_seconds', (seconds) => seconds > 0.5);
    });
    expect(await until('sealing_lag_seconds', (seconds) => seconds === 0)).toBe(true);
  });

  it('show a deadline that nobody can work', async () => {
    const { id } = await openRound(await operator.seat(await operator.createTable()));
    await query(
      env.DATABASE_URL,
      `UPDATE places SET version = version + 1, deadline = now() - interval '1 minute' WHERE round_id = $1`,
      [id],
    );
    expect(await scrape()).toMatchObject({ overdue_deadlines: 1 });
  });

  const OWED = 'wallet_owed{operator="acme",currency="EUR"}';

  it('show a credit that the wallet has not taken, and how each wallet is doing', async () => {
    const wallet = Object.assign(await site.wallet(), { refusesCredits: true });
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], env);
    const player = await operator.seat(await operator.createTable(), { balance: 0 });
    const failures = (type) => `wallet_call_failures_total{operator="acme",type="${type}"}`;
    await scrape();
    expect(await scrape()).toMatchObject({ [OWED]: 0, [failures('credit')]: 0 });

    let [rounds, paid] = [0, 0];
    for (; paid === 0; rounds++) ({ paid } = await player.play());
    await until('stuck_wallet_calls', (count) => count === rounds);
    const metrics = await scrape();
    expect(metrics).toMatchObject({
      [OWED]: paid,
      [failures('debit')]: 0,
      'wallet_call_seconds_count{operator="acme",type="debit"}': rounds,
    });
    expect(metrics[failures('credit')]).toBeGreaterThanOrEqual(rounds);
    await whileLocked(env.DATABASE_URL, 'LOCK wallet_calls', async () => {
      expect((await scrape())[OWED]).toBeNaN();
    });

    wallet.refusesCredits = false;
    expect(await until('stuck_wallet_calls', (count) => count === 0)).toBe(true);
    expect((await scrape())[OWED]).toBe(0);
  });

  it('still answer while the database is stalled', () =>
    whileLocked(env.DATABASE_URL, 'LOCK seal_queue', async () => {
      expect(await scrape()).toMatchObject({ sealing_lag_seconds: NaN, pool_size: 10 });
    }));
});
