import { Writable } from 'node:stream';
import { Stream } from '../../src/sessions/streams/stream';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';

const casino = useCasino();

async function sharedTable(count, terms, cards) {
  const table = await casino.operator.createTable({
    mode: 'shared',
    seats: 2,
    bettingSeconds: 600,
    turnSeconds: 600,
    ...terms,
  });
  if (cards) casino.stack(table, cards);
  const players = [];
  for (let i = 0; i < count; i++)
    players.push(await casino.operator.seat(table, { balance: 7777 + 1111 * i }));
  return players;
}

const at = (seat, more) => ({ bets: [{ seat, amount: 100 }], ...more });
const once = (player, { id }, holds) =>
  eventually(async () => {
    const round = await player.read(`/rounds/${id}`);
    return holds(round) && round;
  });

it('holds the seats of the last round, until their players bet or leave', async () => {
  const [ada, bo, cy] = await sharedTable(3, {}, 'T T 9 T T T');
  const freeSeats = async () =>
    (await casino.operator.all('/tables')).find(({ id }) => id === ada.session.table.id).freeSeats;
  ok(await ada.bet(at(1)));
  const dealt = ok(await bo.bet(at(2)));
  const { endedAt } = ok(await bo.act(ok(await ada.act(dealt, 'stand')), 'stand'));
  const until = new Date(Date.parse(endedAt) + 30_000).toISOString();

  expect((await bo.read('/sessions/current')).heldSeats).toEqual([
    { seat: 1, mine: false, until },
    { seat: 2, mine: true, until },
  ]);
  expect(await freeSeats()).toEqual([]);
  expect((await cy.bet(at(1))).body).toMatchObject({ code: 'seat_taken', retryAt: until });
  expect((await cy.read('/sessions/current')).betting).toEqual({
    allowed: false,
    reason: 'seat_taken',
    until,
  });

  expect(ok(await bo.bet(100)).seats).toMatchObject([{ seat: 2 }]);
  expect(await freeSeats()).toEqual([]);
  ok(await ada.send('delete', '/sessions/current'));
  expect(await freeSeats()).toEqual([1]);
  expect(ok(await cy.bet(100)).seats).toMatchObject([{ seat: 1, mine: true }, { seat: 2 }]);
});

it('takes bets until the table is full, then turns from the left', async () => {
  const [ada, bo, cy] = await sharedTable(3, {}, '5 6 A 7 8');
  const betting = ok(await ada.bet(at(2)));
  expect(betting).toMatchObject({
    status: 'betting',
    turn: null,
    dealer: { cards: [] },
    balance: 7677,
  });
  expect(Date.parse(betting.bettingClosesAt) - Date.parse(betting.startedAt)).toBe(600_000);
  expect(await bo.read('/sessions/current')).toMatchObject({
    openRoundId: null,
    nextServerSeedHash: betting.fairness.serverSeedHash,
  });
  expect(verdict(await bo.bet(at(2)))).toBe('409 seat_taken');
  expect(verdict(await ada.bet(at(1)))).toBe('409 round_in_progress');
  expect(verdict(await ada.act(betting, 'hit', 0))).toBe('409 not_your_turn');

  let round = ok(await bo.bet(100));
  expect(round).toMatchObject({
    id: betting.id,
    status: 'insurance',
    turn: { seat: 1 },
    seats: [{ mine: true }, { mine: false }],
  });
  expect(verdict(await cy.bet(100))).toBe('409 round_in_progress');
  expect(await cy.read(`/rounds/${round.id}`)).toMatchObject({ staked: 0, balance: 9999 });
  for (const other of [ada, cy])
    expect(verdict(await other.act(round, 'decline'))).toBe('409 not_your_turn');

  for (const [player, action] of [
    [bo, 'decline'],
    [ada, 'insure'],
    [bo, 'stand'],
    [ada, 'stand'],
  ]) {
    round = ok(await player.act(round, action));
  }
  expect(round).toMatchObject({ status: 'settled', staked: 150, balance: 7777 - 150 + round.paid });
  expect(verdict(await ada.act(round, 'decline', 0))).toBe('409 round_over');
  expect(await cy.read(`/rounds/${round.id}`)).toMatchObject({ status: 'settled', staked: 0 });
  expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
});

it('orders client seeds by seat, not by arrival', async () => {
  const [ada, bo, cy] = await sharedTable(3, { seats: 3 });
  await ada.bet(at(3, { clientSeed: 'ada' }));
  await bo.bet(at(2));
  expect(ok(await cy.bet(at(1, { clientSeed: 'cy' }))).fairness.clientSeeds).toEqual(['cy', 'ada']);
});

it('deals when betting closes, and declines and stands for an absent player', async () => {
  const [ada, broke] = await sharedTable(2, { bettingSeconds: 1, turnSeconds: 1 }, '5 A 6');
  expect(verdict(await broke.bet(10_000))).toBe('422 insufficient_funds');
  const round = await once(ada, ok(await ada.bet()), ({ endedAt }) => endedAt);

  expect(round.events.filter(({ by }) => by).map(({ action, by }) => [action, by])).toEqual([
    ['decline', 'timeout'],
    ['stand', 'timeout'],
  ]);
  expect(verdict(await ada.act(round, 'stand', 1))).toBe('409 round_over');
  expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
});

it('finishes and pays an abandoned solo round', async () => {
  const player = await casino.seatFor(
    await casino.operator.createTable({ turnSeconds: 1 }),
    'T 9 T T',
  );
  const round = await once(player, ok(await player.bet()), ({ endedAt }) => endedAt);
  expect(round).toMatchObject({ status: 'settled', paid: 200, balance: 10_100 });
});

it('judges a joining bet on the terms that the round began with', async () => {
  const [ada, bo] = await sharedTable(2);
  await ada.bet();
  await casino.operator.patch(`/tables/${ada.session.table.id}`, { minBet: 200, reason: 'Busy' });
  expect(verdict(await bo.bet(100))).toBe('201');
});

it('refunds everyone when it is voided during betting', async () => {
  const [ada, bo] = await sharedTable(2, { seats: 7 });
  await ada.bet(100);
  const { id } = ok(await bo.bet(200));
  const { ledger } = ok(await casino.operator.post(`/rounds/${id}/void`, { reason: 'Closing' }));

  expect(
    ledger
      .filter(({ kind }) => kind === 'refund')
      .map(({ balanceAfter }) => balanceAfter)
      .sort(),
  ).toEqual([7777, 8888]);
  expect(await casino.operator.replay(id)).toMatchObject({ verified: true });
  expect(ok(await ada.bet()).id).not.toBe(id);
});

describe('a stream', () => {
  it('shows each player the round to its end, and nothing of the others', async () => {
    const players = await sharedTable(3, {}, '5 6 9');
    const [ada, bo] = players;
    const streams = await Promise.all(players.map((player) => player.stream()));
    const replies = [[ok(await ada.bet())], [ok(await bo.bet())], []];
    replies[0].push(ok(await ada.act(replies[1][0], 'stand')));
    replies[1].push(ok(await bo.act(replies[0][1], 'stand')));
    await eventually(() => streams.every(({ rounds }) => rounds.at(-1)?.endedAt));

    expect(streams[1].rounds.at(-1)).toEqual(replies[1][1]);
    expect(streams[0].response.headers.get('content-type')).toBe(
      'text/event-stream; charset=utf-8',
    );
    for (const [index, viewer] of players.entries()) {
      streams[index].close();
      await streams[index].ended;
      const seen = JSON.stringify([
        streams[index].rounds,
        replies[index],
        await viewer.read('/rounds'),
        await viewer.read('/sessions/current'),
      ]);
      for (const other of players.filter((player) => player !== viewer)) {
        const { balance } = await casino.operator.wallet(other.playerId);
        for (const secret of [other.playerId, other.session.id, `:${balance},`])
          expect(seen).not.toContain(secret);
      }
    }
  });

  it('gives the open round again on reconnecting, and misses no quick round', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), '2 9 3');
    const open = ok(await player.bet());
    const stream = await player.stream();
    expect(await eventually(() => stream.rounds[0])).toEqual(open);

    const played = [await player.finish(open)];
    for (let i = 0; i < 10; i++) played.push(await player.play());
    await eventually(() => stream.rounds.filter(({ endedAt }) => endedAt).length >= played.length);
    expect(stream.rounds.filter(({ endedAt }) => endedAt).map(({ events }) => events)).toEqual(
      played.map(({ events }) => events),
    );
    stream.close();
  });

  it('beats, replaces the oldest of a session’s four, and ends with the session', async () => {
    const [ada] = await sharedTable(1);
    const streams = [];
    while (streams.length < 5) streams.push(await ada.stream());
    expect(streams[4].response.status).toBe(200);
    await streams.shift().ended;
    await eventually(() => streams[0].text.match(/^: heartbeat$/gm).length > 1);

    await casino.operator.send('delete', `/sessions/${ada.session.id}`);
    await Promise.all(streams.map(({ ended }) => ended));
  });

  it('drops a reader that takes nothing, holding a bounded amount until then', () => {
    const stalled = new Writable({ write: () => undefined });
    const stream = new Stream({}, 'round', stalled);
    let held = 0;
    for (let version = 1; version < 1000 && !stalled.destroyed; version++) {
      held = stalled.writableLength;
      stream.show('round', { padding: 'x'.repeat(4000) });
    }
    expect(stalled.destroyed).toBe(true);
    expect(held).toBeLessThan(300_000);
  });

  it('drops a reader that does not take its last words', async () => {
    const stalled = new Writable({ write: () => undefined });
    const stream = new Stream({}, 'round', stalled);
    stream.heartbeat();
    stream.end();
    expect(stalled.destroyed).toBe(false);
    await eventually(() => stalled.destroyed);
  });
});
