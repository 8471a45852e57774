import { setTimeout as sleep } from 'node:timers/promises';
import { errorsOf, operatorAt, useSite } from '../deploy/support';
import { Client, eventually, ok, verdict } from '../support/client';
import { describeWithPostgresTools } from '../support/database';
import { makeReadOnly, startCluster } from '../support/postgres';
import { settingsFor } from '../support/program';
import { openHouse, roundOffering, times } from './house';

const ready = ({ url }) => new Client(url).get('/health/ready').then(verdict);
const within = (seconds, answer) =>
  Promise.race([answer, sleep(seconds * 1000, `no answer in ${seconds} s`, { ref: false })]);

describeWithPostgresTools('a server', () => {
  const site = useSite();

  it('is not ready while the database is read-only, and recovers alone', async () => {
    const { url, server, operator, table } = await openHouse(site);
    const player = await operator.seat(table);
    const makeWritable = await makeReadOnly(url);
    await eventually(async () => (await player.bet()).body.detail.includes('read-only'), 10);
    await times(10, () => operator.get('/tables'));
    expect(await ready(server)).toBe('503 unavailable');

    await makeWritable();
    expect(await ready(server)).toBe('200');
    const answers = await times(10, (_, i) => operator.deposit(`p-${i}`, 100));
    expect(answers.map(verdict)).toEqual(Array(10).fill('201'));
    expect((await player.play()).status).toBe('settled');
  });

  describe('on a cluster that stalls', () => {
    let cluster, server, player;

    beforeEach(async () => {
      cluster = await startCluster({ fsync: 'off' });
      site.afterwards(cluster.remove);
      const env = settingsFor(cluster.url);
      server = await site.server(env);
      const operator = await operatorAt(server, env);
      player = await operator.seat(await operator.createTable());
    });

    it('says so while Postgres is frozen, turns play away, and can still be stopped', async () => {
      const thaw = await cluster.freeze();
      try {
        expect(await within(4, ready(server))).toBe('503 unavailable');
        expect(await within(20, player.bet().then(verdict))).toBe('503 unavailable');
        expect(await within(25, server.stop())).toMatchObject({ status: 0 });
      } finally {
        thaw();
      }
    });

    it('is not ready while commits wait for a standby that is gone', async () => {
      await cluster.configure("synchronous_standby_names = 'gone'");
      await eventually(async () => (await ready(server)) === '503 unavailable', 10);
      await cluster.configure("synchronous_standby_names = ''");
      await eventually(async () => (await ready(server)) === '200');
      expect((await player.play()).status).toBe('settled');
    });
  });

  it('frees the wallet that a vanished server had locked, and serves others meanwhile', async () => {
    const { wire, env, operator, table } = await openHouse(site, { wired: true });
    const cashier = operator.on(await site.server(env));
    const neighbour = await cashier.seat(table);
    ok(await operator.deposit('p', 100));
    const vanished = new Promise((resolve) => {
      wire.onSend = (bytes) => bytes.includes('INSERT INTO ledger') && resolve(wire.deafen());
    });
    operator.deposit('p', 50, { key: 'once' }).catch(() => undefined);
    await vanished;
    wire.onSend = () => wire.deafen();

    const retries = times(30, () => cashier.deposit('p', 50, { key: 'once' }));
    await sleep(300);
    expect((await neighbour.play()).status).toBe('settled');
    expect(verdict(await cashier.deposit('other', 100))).toBe('201');
    await eventually(
      async () => (await cashier.deposit('p', 50, { key: 'once' })).status === 201,
      15,
    );
    for (const answer of await retries) expect(verdict(answer)).toMatch(/^(201|503 unavailable)$/);
    expect((await cashier.wallet('p')).balance).toBe(150);
  });

  it('answers every request after a firewall has silently dropped its connections', async () => {
    const { wire, operator, table } = await openHouse(site, { wired: true });
    const player = await operator.seat(table);
    await times(20, () => operator.get('/tables'));
    wire.deafen();

    const answers = Promise.all([
      player.bet(),
      operator.deposit('p', 100),
      operator.get('/tables'),
      operator.get('/audit/reports/revenue'),
    ]).then((all) => all.map(verdict));
    expect(await within(15, answers)).toEqual(['201', '201', '200', '200']);
  });

  it('outlives a connection that Postgres ends in the very packet that opens it', async () => {
    const { wire, server } = await openHouse(site, { wired: true });
    const farewell = Buffer.from('E\0\0\0\x1bSFATAL\0C57P01\0Mending\0\0', 'latin1');
    const isGreeting = (bytes) =>
      bytes.includes('server_version') && bytes.includes('Z\0\0\0\x05I');
    let ended = 0;
    wire.alter = (bytes) =>
      isGreeting(bytes) && ++ended ? Buffer.concat([bytes, farewell]) : bytes;
    wire.cut();
    await eventually(() => ended > 0);
    wire.alter = (bytes) => bytes;
    await eventually(async () => (await ready(server)) === '200');
  });

  it('renews a turn that lapsed in an outage, though a blip had just renewed it', async () => {
    const { url, operator } = await openHouse(site);
    const player = await operator.seat(await operator.createTable({ turnSeconds: 5 }));
    let round = await roundOffering(player, 'stand');
    const { id, events } = round;
    for (const ms of [2000, 5500]) {
      const makeWritable = await makeReadOnly(url);
      await sleep(ms);
      await makeWritable();
      const { deadline } = round.turn;
      round = await eventually(() =>
        player.read(`/rounds/${id}`).then((now) => now.turn?.deadline !== deadline && now),
      );
      expect(round.events).toEqual(events);
    }
  });

  it.each([
    ['turn', { turnSeconds: 12 }, (round) => round.turn?.deadline],
    ['betting window', { mode: 'shared', bettingSeconds: 12 }, (round) => round.bettingClosesAt],
  ])('renews a %s that an outage cut into, before it lapses', async (_, terms, deadlineOf) => {
    const house = await openHouse(site);
    const player = await house.operator.seat(await house.operator.createTable(terms));
    const round = terms.mode ? ok(await player.bet()) : await roundOffering(player, 'stand');
    await house.server.kill();
    await sleep(2000);
    const backAt = Date.now();
    const server = await house.server.respawn();
    site.afterwards(server.kill);

    const renewed = await eventually(async () => {
      const now = await player.read(`/rounds/${round.id}`);
      return deadlineOf(now) !== deadlineOf(round) && now;
    });
    expect(renewed.events).toEqual(round.events);
    expect(Date.parse(deadlineOf(renewed))).toBeGreaterThan(backAt + 12_000);
    expect(errorsOf(server)).toEqual([]);
  });
});
