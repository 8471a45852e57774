import { Auditor, linesIn } from '../support/auditor';
import { eventually } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { freePort } from '../support/ports';
import { query, startCluster } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { errorsOf, operatorAt, useSite } from './support';

describeWithPostgresTools('VENTUNO_READ_URL', () => {
  const site = useSite();

  async function openSite(beforeStart = () => undefined) {
    const primary = await startCluster();
    site.afterwards(primary.remove);
    const standby = await startCluster({}, primary);
    site.afterwards(standby.remove);
    await beforeStart(standby);
    const VENTUNO_METRICS_PORT = String(await freePort());
    const env = settingsFor(primary.url, { VENTUNO_READ_URL: standby.url, VENTUNO_METRICS_PORT });
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const player = await operator.seat(await operator.createTable(), { balance: 10 ** 6 });
    let played = 0;

    async function reads() {
      const text = await (await fetch(`http://127.0.0.1:${VENTUNO_METRICS_PORT}/metrics`)).text();
      const from = (source) => Number(new RegExp(`source="${source}"} (\\d+)`).exec(text)[1]);
      return { standby: from('standby'), primary: from('primary') };
    }

    /** Plays a round, and expects every kind of heavy read to have it at once. Says who answered. */
    async function playAndRead() {
      const { id } = await player.play();
      played += 1;
      const before = await reads();
      expect((await operator.read('/audit/rounds')).items[0].id).toBe(id);
      expect((await operator.read('/audit/reports/revenue')).real.totals[0].rounds).toBe(played);
      expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
      await eventually(async () => (await operator.read('/audit/checkpoint')).size === played);
      expect(linesIn(await operator.read('/audit/export')).at(-1).record.id).toBe(id);
      expect((await operator.read('/audit/feed')).nextIndex).toBe(played);
      const after = await reads();
      return Object.keys(after)
        .filter((source) => after[source] > before[source])
        .join(' and ');
    }
    const isBack = async () => (await playAndRead()) === 'standby';
    return { primary, standby, server, operator, playAndRead, isBack };
  }

  it('serves searches, reports and exports, until it lags and again once it has caught up', async () => {
    const { standby, server, operator, playAndRead, isBack } = await openSite();
    await eventually(isBack);
    const auditor = await Auditor.of(operator);
    site.afterwards(() => auditor.remove());
    expect(await auditor.audit()).toMatchObject({ status: 0, warnings: [] });

    await query(standby.url, 'SELECT pg_wal_replay_pause()');
    expect(await playAndRead()).toBe('primary');
    expect(await auditor.audit()).toMatchObject({ status: 0, warnings: [] });
    expect(await operator.read('/health/ready')).toMatchObject({ status: 'ok' });
    expect(server.output.stdout).toContain('the standby is not used');

    await query(standby.url, 'SELECT pg_wal_replay_resume()');
    await eventually(isBack);
    expect(errorsOf(server)).toEqual([]);
  });

  it('is done without while it is absent, from the start or later, or has been promoted', async () => {
    const { standby, server, playAndRead, isBack } = await openSite((standby) => standby.crash());
    expect(await playAndRead()).toBe('primary');
    standby.start();
    await eventually(isBack);
    standby.crash();
    expect(await playAndRead()).toBe('primary');

    standby.start();
    await eventually(isBack);
    standby.promote();
    await query(standby.url, "UPDATE heartbeat SET marked_at = '3000-01-01'");
    expect(await playAndRead()).toBe('primary');
    expect(errorsOf(server)).toEqual([]);
  });

  it('is not used if it holds another installation', async () => {
    const { primary, standby, playAndRead } = await openSite();
    await query(primary.url, "UPDATE heartbeat SET marked_at = '3000-01-01'");
    expect(await playAndRead()).toBe('standby');
    const env = {
      ...(await site.database()),
      VENTUNO_SECRET: 'x'.repeat(32),
      VENTUNO_READ_URL: standby.url,
    };
    const operator = await operatorAt(await site.server(env), env);

    expect(await operator.all('/audit/rounds')).toEqual([]);
  });

  it.each([
    [{ DATABASE_URL: undefined }, 'VENTUNO_READ_URL names a standby of DATABASE_URL'],
    [
      { VENTUNO_READ_URL: 'mysql://127.0.0.1/db' },
      'VENTUNO_READ_URL must be a URL that starts with',
    ],
  ])('is refused by name with %j', async (settings, message) => {
    const url = process.env.TEST_DATABASE_URL;
    expect(
      await ventuno(['serve'], settingsFor(url, { VENTUNO_READ_URL: url, ...settings })),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
