import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { query, startCluster } from '../support/postgres';
import { Drill } from './drill';

describeWithPostgresTools('a failover to a synchronous standby, in the thick of play', () => {
  it('loses nothing that was acknowledged, and the books and the log hold', async () => {
    const drill = new Drill();
    const primary = await startCluster();
    const standby = await startCluster({}, primary);
    const acknowledged = () => drill.gamblers.reduce((sum, each) => sum + each.acknowledged, 0);
    const playOn = (commands, from = acknowledged()) =>
      eventually(() => acknowledged() > from + commands);
    try {
      await primary.configure("synchronous_standby_names = '*'");
      const isSynchronous = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'";
      await eventually(async () => (await query(primary.url, isSynchronous)).length > 0);
      await drill.open(21, () => primary);

      await drill.playDuring(async () => {
        await playOn(150);
        // The primary now has commits that the standby never will. None may have been acknowledged.
        await query(standby.url, "ALTER SYSTEM SET primary_conninfo = ''");
        await query(standby.url, 'SELECT pg_reload_conf()');
        const isWaiting = "SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        await eventually(async () => (await query(primary.url, isWaiting)).length > 1);
        await sleep(1000);
        primary.crash();
        for (const relay of drill.relays) relay.target = standby.url;
        await sleep(500);
        standby.promote();
        await playOn(150);
      });
      expect(await drill.check(drill.auditors[0])).toBeGreaterThan(50);
    } finally {
      await drill.close();
      for (const cluster of [primary, standby]) cluster.remove();
    }
  }, 120_000);
});
