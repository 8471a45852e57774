import { readFileSync } from 'node:fs';
import { Client, eventually, ok, Operator } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { freePort } from '../support/ports';
import { query, whileLocked } from '../support/postgres';
import { ventuno } from '../support/program';
import { ALERTS_FILE, DASHBOARD_FILE } from './monitoring';
import { operatorAt, useSite } from './support';
import { openRound } from './workload';

describeOnPostgres('metrics', () => {
  const site = useSite();
  let env, port, server, operator;

  beforeAll(async () => {
    [env, port] = [await site.database(), String(await freePort())];
    server = await site.server({
      ...env,
      VENTUNO_METRICS_PORT: port,
      VENTUNO_ALLOWED_HOSTS: '127.0.0.1',
    });
    operator = await operatorAt(server, env);
  });

  const scrapeText = async (at = port) => (await fetch(`http://127.0.0.1:${at}/metrics`)).text();

  async function scrape(at = port) {
    const text = await scrapeText(at);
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

  it('count each operator’s rounds and money, which add up over servers to its revenue report', async () => {
    const otherPort = String(await freePort());
    const other = await site.server({ ...env, VENTUNO_METRICS_PORT: otherPort });
    expect((await ventuno(['partners', 'create', 'group'], env)).status).toBe(0);
    const roma = await operatorAt(server, env, 'roma');
    ok(await roma.post('/currencies', { code: 'GOLD', decimals: 3 }));
    const tables = [await roma.createTable(), await roma.createTable({ currency: 'GOLD' })];
    const ofMoney = (name, currency) =>
      `operator_${name}_total{operator="roma",currency="${currency}"}`;
    const ofRounds = (status) => `operator_rounds_total{operator="roma",status="${status}"}`;
    expect(await scrape(otherPort)).toMatchObject({
      [ofMoney('stakes', 'EUR')]: 0,
      [ofMoney('payouts', 'GOLD')]: 0,
      [ofRounds('void')]: 0,
      'currency_decimals{operator="roma",currency="EUR"}': 2,
      'currency_decimals{operator="roma",currency="GOLD"}': 3,
    });

    for (const table of tables) {
      const player = await roma.seat(table);
      for (const at of [server, other, server, other]) await player.on(at).play();
      const { id } = await openRound(player);
      for (const at of [other, server])
        ok(await roma.on(at).post(`/rounds/${id}/void`, { reason: 'A test' }));
    }
    const both = [await scrape(), await scrape(otherPort)];
    const sum = (name) => both[0][name] + both[1][name];
    const { totals } = (await roma.read('/audit/reports/revenue')).real;
    expect(totals).toHaveLength(2);
    for (const { currency, stakes, payouts } of totals)
      expect([sum(ofMoney('stakes', currency)), sum(ofMoney('payouts', currency))]).toEqual([
        stakes,
        payouts,
      ]);
    expect(sum(ofRounds('settled'))).toBe(totals[0].rounds + totals[1].rounds);
    expect(both.map((metrics) => metrics[ofRounds('void')])).toEqual([0, 2]);
    expect(Object.keys(both[0]).join()).not.toContain('partner:');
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

  const STUCK = 'operator_stuck_wallet_calls{operator="acme"}';

  it('show a credit that the wallet has not taken, and how each wallet is doing', async () => {
    const wallet = Object.assign(await site.wallet(), { refusesCredits: true });
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], env);
    const player = await operator.seat(await operator.createTable(), { balance: 0 });
    const failures = (type) => `wallet_call_failures_total{operator="acme",type="${type}"}`;
    await scrape();
    expect(await scrape()).toMatchObject({ [OWED]: 0, [STUCK]: 0, [failures('credit')]: 0 });

    let [rounds, paid] = [0, 0];
    for (; paid === 0; rounds++) ({ paid } = await player.play());
    await until('stuck_wallet_calls', (count) => count === rounds);
    const metrics = await scrape();
    expect(metrics).toMatchObject({
      [OWED]: paid,
      [STUCK]: rounds,
      [failures('debit')]: 0,
      'wallet_call_seconds_count{operator="acme",type="debit"}': rounds,
    });
    expect(metrics[failures('credit')]).toBeGreaterThanOrEqual(rounds);
    await whileLocked(env.DATABASE_URL, 'LOCK wallet_calls', async () => {
      expect(await scrape()).toMatchObject({ [OWED]: NaN, [STUCK]: NaN });
    });

    wallet.refusesCredits = false;
    expect(await until('stuck_wallet_calls', (count) => count === 0)).toBe(true);
    expect(await scrape()).toMatchObject({ [OWED]: 0, [STUCK]: 0 });
  });

  it('count the webhooks that are disabled', async () => {
    const disabled = 'operator_disabled_webhooks{operator="oslo"}';
    const { stdout } = await ventuno(['partners', 'create', 'nordic'], env);
    const partner = new Operator(server.url, stdout.trim());
    ok(await partner.post('/operators', { id: 'oslo' }));
    const hook = { url: `https://127.0.0.1:${port}`, events: ['player.excluded'] };
    ok(await partner.at('oslo').post('/webhooks', hook));
    expect(await scrape()).toMatchObject({ [disabled]: 0 });
    await query(env.DATABASE_URL, `UPDATE webhooks SET status = 'disabled'`);
    expect(await scrape()).toMatchObject({ [disabled]: 1 });
  });

  it.each([
    ['the alerts', ALERTS_FILE],
    ['the dashboard', DASHBOARD_FILE],
  ])('include every metric in %s', async (_, file) => {
    const given = (await scrapeText()).match(/^\w+/gm);
    const named = readFileSync(file, 'utf8').match(/\b(ventuno|process|nodejs)_\w+/g);
    expect(named.length).toBeGreaterThan(15);
    expect(named.filter((name) => !given.includes(name))).toEqual([]);
  });

  it('still answer while the database is stalled', () =>
    whileLocked(env.DATABASE_URL, 'LOCK seal_queue', async () => {
      expect(await scrape()).toMatchObject({ sealing_lag_seconds: NaN, pool_size: 10 });
    }));
});
