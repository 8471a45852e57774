import { createHash } from 'node:crypto';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
let sixDeck, singleDeck;

beforeAll(async () => {
  sixDeck = await casino.operator.createTable();
  singleDeck = await casino.operator.createTable({ gameId: 'single-deck' });
});

const movements = async ({ playerId }) =>
  (await casino.operator.entries(playerId)).map((e) => [e.kind, e.amount, e.balanceAfter]);

it('deals against the commitment, pays, and reveals the seed', async () => {
  const player = await casino.seatFor(sixDeck, 'T 9 T T', { balance: 1000 });
  const { nextServerSeedHash } = player.session;

  const dealt = ok(
    await player.bet({ bets: [{ amount: 500 }], serverSeedHash: nextServerSeedHash }),
  );
  expect(dealt).toMatchObject({
    status: 'playing',
    dealer: { total: 9, hasHiddenCard: false },
    seats: [{ seat: 1, mine: true, bet: 500, hands: [{ total: 20, outcome: null, payout: null }] }],
    turn: { step: 0, seat: 1, hand: 0 },
    fairness: { serverSeedHash: nextServerSeedHash, serverSeed: null, clientSeeds: [] },
    staked: 500,
    balance: 500,
    endedAt: null,
  });
  expect(await casino.operator.wallet(player.playerId)).toMatchObject({
    balance: 500,
    inPlay: 500,
  });

  const round = ok(await player.act(dealt, 'stand'));
  expect(round).toMatchObject({ status: 'settled', turn: null, paid: 1000, balance: 1500 });
  expect(round.events.map(({ type }) => type).join(' ')).toBe(
    'bet_placed card_dealt card_dealt card_dealt action_taken card_dealt hand_settled round_settled',
  );
  expect(createHash('sha256').update(round.fairness.serverSeed, 'hex').digest('hex')).toBe(
    nextServerSeedHash,
  );
  expect(await player.read(`/rounds/${round.id}`)).toEqual(round);
  expect(await movements(player)).toEqual([
    ['deposit', 1000, 1000],
    ['bet', -500, 500],
    ['payout', 1000, 1500],
  ]);
  expect(await player.read('/sessions/current')).toMatchObject({
    nextServerSeedHash: round.fairness.nextServerSeedHash,
    lastBets: [{ seat: 1, amount: 500 }],
    totals: { rounds: 1, staked: 500, paid: 1000 },
    netResult: 500,
    openRoundId: null,
  });

  await casino.operator.sealed();
  const { checks, frames, ...replay } = await casino.operator.auditor.replay(round.id);
  expect(replay).toEqual({ verified: true, sealed: true });
  expect(checks.map(({ name }) => name).join(' ')).toBe(
    'commitment cards actions payouts ledger log',
  );
  expect(frames).toHaveLength(round.events.length);
  expect(round).toMatchObject({ dealer: frames.at(-1).dealer, seats: frames.at(-1).seats });
});

it('settles a blackjack at the deal, and takes the next bet at once', async () => {
  const player = await casino.seatFor(sixDeck, 'A 9 T', { balance: 100 });

  expect(ok(await player.bet(100))).toMatchObject({ status: 'settled', paid: 250, balance: 250 });
  expect(await movements(player)).toEqual([
    ['deposit', 100, 100],
    ['bet', -100, 0],
    ['payout', 250, 250],
  ]);
  expect(verdict(await player.bet(100))).toBe('201');
});

it('takes a stake for insurance, a split and a double', async () => {
  const player = await casino.seatFor(sixDeck, '5 A 5 T');
  let round = ok(await player.bet(200));
  expect(round.turn.options).toEqual([
    { action: 'insure', cost: 100 },
    { action: 'decline', cost: 0 },
  ]);
  for (const action of ['insure', 'split', 'double']) round = ok(await player.act(round, action));
  round = await player.finish(round);

  expect(round.staked).toBe(700);
  expect((await movements(player)).slice(1)).toEqual([
    ['bet', -200, 9800],
    ['insurance', -100, 9700],
    ['split', -200, 9500],
    ['double', -200, 9300],
    ['payout', round.paid, 9300 + round.paid],
  ]);
  expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
});

it.each([
  ['double', '5 6 6 T'],
  ['split', '8 6 8'],
  ['insure', '9 A 9'],
])('refuses to %s without funds, whatever the next card, and plays on', async (action, cards) => {
  const player = await casino.seatFor(sixDeck, cards, { balance: 100 });
  const round = ok(await player.bet(100));

  expect(round.turn.options.map((option) => option.action)).toContain(action);
  expect(verdict(await player.act(round, action))).toBe('422 insufficient_funds');
  expect(await player.read(`/rounds/${round.id}`)).toEqual(round);
  expect((await player.finish(round)).staked).toBe(100);
});

it('seats one player several times, filling the lowest free seats', async () => {
  const player = await casino.operator.seat(sixDeck);
  const round = await player.play({
    bets: [{ amount: 100 }, { seat: 1, amount: 200 }, { seat: 7, amount: 300 }],
    clientSeed: 'abc',
  });

  expect(round.seats.map(({ seat, bet }) => [seat, bet])).toEqual([
    [1, 200],
    [2, 100],
    [7, 300],
  ]);
  expect(round.fairness.clientSeeds).toEqual(['abc']);
  expect(round.balance).toBe(10_000 - 600 + round.paid);
  expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
});

it('answers an action by the first rule that fits', async () => {
  const player = await casino.seatFor(sixDeck, '2 9 3 4');
  const dealt = ok(await player.bet());
  expect(verdict(await player.act(dealt, 'split', 1))).toBe('409 stale_step');
  expect(verdict(await player.act(dealt, 'split', 0))).toBe('422 action_not_allowed');
  expect(verdict(await player.bet())).toBe('409 round_in_progress');

  const hit = await player.act(dealt, 'hit');
  expect(hit.headers['idempotent-replayed']).toBeUndefined();
  expect(verdict(await player.act(dealt, 'stand', 0))).toBe('409 stale_step');

  const settled = ok(await player.act(hit.body, 'stand'));
  const again = await player.act(dealt, 'hit', 0);
  expect([again.headers['idempotent-replayed'], again.body]).toEqual(['true', settled]);
  expect(verdict(await player.act(dealt, 'hit', 1))).toBe('409 round_over');
});

it('shows no seed or hole card anywhere while the round is open', async () => {
  const player = await casino.seatFor(singleDeck, '9 8 7 6');
  const stream = await player.stream();
  const round = ok(await player.bet());
  const { auditor } = casino.operator;
  const tables = await casino.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const seen = [
    round,
    await player.read('/rounds'),
    await player.read('/sessions/current'),
    (await player.act(round, 'split')).body,
    await auditor.read(`/audit/rounds/${round.id}`),
    await auditor.read('/audit/rounds', { playerId: player.playerId }),
    (await auditor.get(`/audit/rounds/${round.id}/replay`)).body,
    await casino.sql('SELECT * FROM round_events WHERE round_id = $1', [round.id]),
    stream.text,
  ];
  const dump = [];
  for (const { tablename } of tables)
    dump.push(await casino.sql(`SELECT t::text FROM ${tablename} t`));
  stream.close();

  const ended = await player.finish(round);
  expect(round.dealer).toMatchObject({ cards: [ended.dealer.cards[0]], hasHiddenCard: true });
  expect(JSON.stringify(seen)).not.toContain(`"${ended.dealer.cards[1]}`);
  for (const secret of [ended.fairness.serverSeed, player.credential, auditor.credential]) {
    expect(JSON.stringify([seen, dump, casino.logged])).not.toContain(secret);
  }
});

it('refuses a bet on another commitment', async () => {
  const player = await casino.operator.seat(sixDeck);
  await player.play();
  const stale = { bets: [{ amount: 100 }], serverSeedHash: player.session.nextServerSeedHash };

  expect(verdict(await player.bet(stale))).toBe('409 stale_seed');
});

it('lists a player’s own rounds, newest first, page by page', async () => {
  const player = await casino.operator.seat(sixDeck);
  const played = [];
  for (let i = 0; i < 5; i++) played.unshift((await player.play()).id);

  const listed = [];
  for (let cursor; cursor !== null;) {
    const page = await player.read('/rounds', { limit: 2, ...(cursor && { cursor }) });
    listed.push(page.items.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  expect(listed).toEqual([played.slice(0, 2), played.slice(2, 4), played.slice(4)]);
  expect((await player.read('/rounds', { tableId: singleDeck.id })).items).toEqual([]);
});

describe('a void', () => {
  const voidRound = (round, reason = 'Dealer error') =>
    casino.operator.post(`/rounds/${round.id}/void`, { reason });

  it('refunds every stake, and reveals the seed and the hole card', async () => {
    const player = await casino.seatFor(singleDeck, '9 A 7 6');
    const round = ok(await player.act(ok(await player.bet(200)), 'insure'));

    const { record, ledger } = ok(await voidRound(round));
    expect(record).toMatchObject({
      status: 'void',
      void: { reason: 'Dealer error' },
      players: [{ staked: 300, paid: 300 }],
    });
    expect(record.serverSeed).toHaveLength(64);
    expect(
      record.events.slice(round.events.length).map(({ type, amount }) => [type, amount]),
    ).toEqual([
      ['card_revealed', undefined],
      ['insurance_settled', 100],
      ['hand_settled', 200],
      ['round_voided', undefined],
    ]);
    expect(ledger.at(-1)).toMatchObject({ kind: 'refund', amount: 300, balanceAfter: 10_000 });
    expect(ok(await voidRound(round, 'Again'))).toEqual({
      record,
      ledger,
      voidKeyName: null,
      finish: null,
      walletCalls: [],
    });
    expect(verdict(await player.act(round, 'stand'))).toBe('409 round_over');
    expect((await player.read('/sessions/current')).totals).toEqual({
      rounds: 0,
      staked: 0,
      paid: 0,
    });
    expect(await casino.operator.replay(round.id)).toMatchObject({ verified: true });
  });

  it('is refused once the round is settled', async () => {
    const round = await (await casino.operator.seat(sixDeck)).play();
    expect(verdict(await voidRound(round))).toBe('409 round_over');
  });
});
