import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { eventually, lastOption, ok } from '../support/client';
import { describeOnPostgres, freshDatabase, scratchFolder } from '../support/database';
import { query } from '../support/postgres';
import { ventuno } from '../support/program';
import { startServers } from '../support/servers';

describeOnPostgres('two server processes', () => {
  let database, servers, operator, stop;

  beforeAll(async () => {
    database = await freshDatabase();
    ({ servers, operator, stop } = await startServers(database.url, 2));
  });

  afterAll(async () => {
    await stop();
    await database.drop();
  });

  const seatAll = (table, count) =>
    Promise.all(
      Array.from({ length: count }, async (_, i) =>
        (await operator.seat(table)).on(servers[i % 2]),
      ),
    );
  const ended = (player, id) =>
    eventually(() => player.read(`/rounds/${id}`).then((round) => round.endedAt && round));

  /** Bets until a round waits for a decision, since the cards here are not stacked. */
  async function openRound(players) {
    let round;
    for (const player of players) round = ok(await player.bet());
    return round.turn ? round : openRound(players);
  }

  it('deal to seven players, one of them silent, who follow by stream', async () => {
    const table = await operator.createTable({
      mode: 'shared',
      turnSeconds: 2,
      bettingSeconds: 600,
    });
    const players = await seatAll(table, 7);
    const streams = await Promise.all(players.map((player) => player.stream()));
    const bets = await Promise.all(
      players.map((player, i) =>
        player.bet({ bets: [{ seat: i + 1, amount: 100 * (i + 1) }], clientSeed: `s${i}` }),
      ),
    );
    const { id } = ok(bets[0]);

    const follow = async (player, i) => {
      for (let done = -1; ;) {
        const isNews = ({ turn, endedAt } = {}) =>
          endedAt || (turn?.seat === i + 1 && turn.step > done && i !== 3);
        const round = await eventually(
          () => isNews(streams[i].rounds.at(-1)) && streams[i].rounds.at(-1),
        );
        if (round.endedAt) return round;
        done = round.turn.step;
        const mayHit = round.status === 'playing' && round.seats[i].hands[0].total < 13;
        await player.act(round, mayHit ? 'hit' : lastOption(round.turn));
      }
    };
    const views = await Promise.all(players.map(follow));
    for (const stream of streams) stream.close();

    const { record } = await operator.read(`/audit/rounds/${id}`);
    for (const [i, { playerId }] of players.entries()) {
      const { staked, paid, balance, events, fairness } = views[i];
      expect(record.players[i]).toMatchObject({ playerId, staked: 100 * (i + 1), paid });
      expect([balance, (await operator.wallet(playerId)).balance]).toEqual([
        10_000 - staked + paid,
        balance,
      ]);
      expect([events, fairness.clientSeeds.join()]).toEqual([
        views[0].events,
        's0,s1,s2,s3,s4,s5,s6',
      ]);
    }
    expect(record.events.filter(({ seat, by }) => seat === 4 && by === 'player')).toEqual([]);
    expect(await operator.replay(id)).toMatchObject({ verified: true });
  });

  it('leave the other to finish a round when one is killed', async () => {
    const table = await operator.createTable({ mode: 'shared', seats: 2, turnSeconds: 1 });
    const players = await seatAll(table, 2);
    const { id } = await openRound(players.map((player) => player.on(servers[1])));
    await servers[1].kill();

    expect((await ended(players[0], id)).status).toBe('settled');
    expect(await operator.replay(id)).toMatchObject({ verified: true });
    servers[1] = await servers[1].respawn();
  });

  it('renew a deadline that lapsed while both were down, once', async () => {
    const [player] = await seatAll(await operator.createTable({ turnSeconds: 3 }), 1);
    const round = await openRound([player]);
    const outage = async (until) => {
      await Promise.all(servers.map((server) => server.kill()));
      await sleep(Date.parse(until) - Date.now());
      servers[0] = await servers[0].respawn();
    };
    const turnAfter = ({ deadline }) =>
      eventually(() =>
        player.read(`/rounds/${round.id}`).then((now) => now.turn?.deadline !== deadline && now),
      );

    await outage(round.turn.deadline);
    const renewed = await turnAfter(round.turn);
    expect([renewed.events, renewed.turn.step]).toEqual([round.events, 0]);

    await outage(renewed.turn.deadline);
    expect((await turnAfter(renewed.turn)).events[round.events.length]).toMatchObject({
      by: 'timeout',
    });
    await ended(player, round.id);
    servers[1] = await servers[1].respawn();
  });

  it('give one log with no gap or repeat when 50 rounds end at once and the sealer is killed', async () => {
    const players = await seatAll(await operator.createTable(), 50);
    const open = await Promise.all(players.map((player) => openRound([player])));
    const before = await operator.sealed();

    // Holding up the checkpoint's insert catches a sealer in the middle of its transaction.
    const brake = new Client(database.url);
    await brake.connect();
    await brake.query('BEGIN; LOCK checkpoints IN SHARE MODE');
    await Promise.all(players.map((player, i) => player.finish(open[i])));
    const sealing = "SELECT FROM pg_locks WHERE relation = 'checkpoints'::regclass AND NOT granted";
    await eventually(async () => (await query(database.url, sealing)).length > 0);
    await Promise.all(servers.map((server) => server.kill()));
    await brake.end();
    for (const i of [0, 1]) servers[i] = await servers[i].respawn();
    await Promise.all(players.map((player) => player.play()));

    const { size } = await operator.sealed();
    const file = join(scratchFolder(), 'log.ndjson');
    writeFileSync(file, await operator.read('/audit/export'));
    writeFileSync(`${file}.since`, before.note);
    expect(size).toBe(before.size + 100);
    expect(
      await ventuno(['verify', file, '--key', before.verifierKey, '--since', `${file}.since`]),
    ).toMatchObject({
      status: 0,
    });
  });
});
