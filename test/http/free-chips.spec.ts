import { randomUUID } from 'node:crypto';
import { KeysService } from '../../src/operators/keys/keys.service';
import { Auditor, linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok, Operator, verdict } from '../support/client';

const casino = useCasino();
const [WINS, LOSES, PUSHES] = ['T 9 T T', 'T T 9 T', 'T T T T'];

/** A player with no money, who has a grant of chips of 500. */
async function gifted(
  cards,
  { grant: terms, table: tableTerms, operator = casino.operator, balance = 0 } = {},
) {
  const table = await operator.createTable(tableTerms);
  const player = cards
    ? await casino.seatFor(table, cards, { balance }, operator)
    : await operator.seat(table, { balance });
  const [grant] = ok(await operator.grant([player.playerId], terms)).items;
  const chip = { amount: grant.amount, grantId: grant.id };
  const remaining = async () => (await operator.read(`/grants/${grant.id}`)).remaining;
  return { table, player, grant, chip, remaining };
}

const playing =
  (...actions) =>
  () =>
    actions.shift();

describe('a chip of 500', () => {
  it.each([
    ['wins', WINS, ['stand'], 0, 500, 0],
    ['loses', LOSES, ['stand'], 0, 0, 0],
    ['pushes', PUSHES, ['stand'], 0, 0, 1],
    ['is a blackjack', 'A 9 T', [], 0, 750, 0],
    ['is doubled, and wins', '5 T 6 T T', ['double'], 500, 1500, 0],
    ['is doubled, and pushes', '4 T 6 T T', ['double'], 500, 500, 1],
    ['is split, and both hands win', 'K 9 K T T T', ['split', 'stand', 'stand'], 500, 1500, 0],
    ['is insured against a blackjack', '9 A T T', ['insure', 'stand'], 250, 750, 0],
  ])('%s', async (_, cards, actions, staked, paid, left) => {
    const { player, chip, remaining } = await gifted(cards, { balance: staked });
    const round = await player.play({ bets: [chip] }, playing(...actions));

    expect(round).toMatchObject({
      status: 'settled',
      staked,
      paid,
      balance: paid,
      seats: [{ grantId: chip.grantId, bet: 500 }],
    });
    expect(await remaining()).toBe(left);
    expect(await casino.operator.wallet(player.playerId)).toMatchObject({
      balance: paid,
      inPlay: 0,
    });
    expect((await casino.operator.replay(round.id)).verified).toBe(true);
    expect((await casino.operator.read(`/audit/rounds/${round.id}`)).record.format).toBe(3);
  });

  it('cannot be surrendered, or doubled without cash', async () => {
    ok(
      await casino.operator.post('/games', {
        id: 'late',
        rules: { surrender: true, holeCard: 'peek' },
      }),
    );
    const { player, chip } = await gifted('5 9 6', { table: { gameId: 'late' } });
    const round = ok(await player.bet({ bets: [chip] }));
    expect(round.turn.options.map(({ action }) => action)).toEqual(['hit', 'stand', 'double']);
    expect(verdict(await player.act(round, 'surrender'))).toBe('422 action_not_allowed');
    expect(verdict(await player.act(round, 'double'))).toBe('422 insufficient_funds');
  });

  it('returns when its round is void, and is used once however often the bet is repeated', async () => {
    const { player, chip, remaining } = await gifted(WINS, { grant: { count: 2 } });
    const [first, again] = [
      ok(await player.bet({ bets: [chip] }, 'k')),
      ok(await player.bet({ bets: [chip] }, 'k')),
    ];
    expect([again.id, await remaining()]).toEqual([first.id, 1]);
    for (let i = 0; i < 2; i++)
      await casino.operator.post(`/rounds/${first.id}/void`, { reason: 'Asked for' });
    expect(await player.read(`/rounds/${first.id}`)).toMatchObject({
      status: 'void',
      paid: 0,
      balance: 0,
    });
    expect(await remaining()).toBe(2);
  });

  it('does not count against a limit', async () => {
    const { player, chip } = await gifted(LOSES, { balance: 1000 });
    const limits = ['loss', 'stake'].map((kind) => ({
      kind,
      period: 'day',
      currency: 'EUR',
      amount: 100,
    }));
    ok(await casino.operator.patch(`/players/${player.playerId}`, { limits, reason: 'Asked for' }));
    await player.play({ bets: [chip] });
    expect([await player.bet(200), await player.bet(100)].map(verdict)).toEqual([
      '422 limit_exceeded',
      '201',
    ]);
  });

  it('counts its win alike, whether a limit was set before or after', async () => {
    const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 100 }];
    const limit = async ({ playerId }) =>
      ok(await casino.operator.patch(`/players/${playerId}`, { limits, reason: 'Asked for' }));
    for (const isBefore of [true, false]) {
      const { player, chip } = await gifted(WINS);
      if (isBefore) await limit(player);
      await player.play({ bets: [chip] });
      if (!isBefore) await limit(player);
      expect((await player.read('/sessions/current')).tightestLimit.remaining).toBe(600);
    }
  });

  it('is an open round to the policy oneOpenRound', async () => {
    const operator = await casino.newOperator();
    ok(
      await operator.patch('/operator', { policy: { oneOpenRound: true }, reason: 'The licence' }),
    );
    const { player, chip } = await gifted(LOSES, { operator });
    ok(await player.bet({ bets: [chip] }));
    const elsewhere = await operator.seat(await operator.createTable(), {
      playerId: player.playerId,
    });
    expect(verdict(await elsewhere.bet(100))).toBe('409 round_in_progress');
  });

  it('returns when a round that was wound back to before its bet is voided', async () => {
    const operator = await casino.newOperator();
    const { table, player, chip, remaining } = await gifted(null, {
      operator,
      table: { mode: 'shared', seats: 3, bettingSeconds: 600 },
    });
    const { id } = ok(await (await operator.seat(table)).bet(100));
    const [{ row }] = await casino.sql(
      'SELECT to_json(p)::text AS row FROM places p WHERE round_id = $1',
      [id],
    );
    ok(await player.bet({ bets: [chip] }));
    await casino.tamper(`UPDATE places SET (version, mac, players, events) = (
      SELECT version, mac, players, events FROM json_populate_record(NULL::places, $row$${row}$row$)) WHERE round_id = '${id}'`);

    ok(await operator.post(`/rounds/${id}/void`, { reason: 'Edited' }));
    expect(await remaining()).toBe(1);
    expect((await operator.entries(player.playerId)).map(({ kind }) => kind)).toEqual([
      'bet',
      'refund',
    ]);
  });

  it('joins cash at a shared table, and the receipts of both players still hold', async () => {
    const operator = await casino.newOperator();
    const shared = { mode: 'shared', seats: 2, bettingSeconds: 600 };
    const { table, player, chip } = await gifted('T T 9 T T T', { table: shared, operator });
    const payer = await operator.seat(table);
    const replies = [ok(await payer.bet(100)), ok(await player.bet({ bets: [chip] }))];
    for (const each of [payer, player]) replies.push(ok(await each.act(replies.at(-1), 'stand')));
    expect(replies.at(-1)).toMatchObject({ status: 'settled', staked: 0, paid: 500 });

    await operator.sealed();
    const auditor = await Auditor.of(operator);
    const result = await auditor.verify(
      { ...(await auditor.fetch()), receipts: replies },
      '--whole',
    );
    auditor.remove();
    expect(result).toMatchObject({ status: 0, discrepancies: [], receipts: { agreed: 4 } });
  });
});

describe('a session', () => {
  it('shows the chips that its table takes, and lets a player with no money bet', async () => {
    const { table, player, grant } = await gifted(null, { grant: { count: 3 } });
    const other = await casino.operator.createTable({ maxBet: 20_000 });
    const sooner = new Date(Date.now() + 3_600_000).toISOString();
    for (let i = 0; i < 20; i++)
      ok(
        await casino.operator.grant([player.playerId], {
          amount: table.maxBet + 2,
          expiresAt: sooner,
        }),
      );
    for (const unusable of [{ currency: 'USD' }, { tableIds: [other.id] }])
      ok(await casino.operator.grant([player.playerId], unusable));
    expect(await player.read('/sessions/current')).toMatchObject({
      betting: { allowed: true },
      freeChips: [{ grantId: grant.id, amount: 500, remaining: 3, expiresAt: grant.expiresAt }],
    });
  });

  it('hears of a grant and of a cancellation on its stream', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable());
    const stream = await player.stream('session');
    const shows = (count) =>
      eventually(() => stream.sessions.at(-1)?.freeChips.length === count, 10);
    await shows(0);
    const [{ id }] = ok(await casino.operator.grant([player.playerId])).items;
    await shows(1);
    ok(await casino.operator.post(`/grants/${id}/cancel`, { reason: 'A mistake' }));
    await shows(0);
    stream.close();
    expect(stream.sessions.at(-1).freeChips).toEqual([]);
  });
});

describe('a bet', () => {
  const expiring = () => ({ expiresAt: new Date(Date.now() + 1500).toISOString() });

  it.each([
    [
      'an unknown grant',
      () => ({}),
      ({ chip }) => [{ ...chip, grantId: randomUUID() }],
      'names no grant',
    ],
    ['another player’s grant', () => ({}), async () => [(await gifted()).chip], 'names no grant'],
    [
      'a wrong amount',
      () => ({}),
      ({ chip }) => [{ ...chip, amount: 1000 }],
      'amount must be the chip’s value, 500',
    ],
    ['more chips than are left', () => ({}), ({ chip }) => [chip, chip], 'has only 1 left'],
    ['another currency', () => ({ currency: 'USD' }), ({ chip }) => [chip], 'is in USD'],
    [
      'another table',
      async () => ({ tableIds: [(await casino.operator.createTable()).id] }),
      ({ chip }) => [chip],
      'is not for the table',
    ],
    [
      'a grant that is used up',
      () => ({}),
      async ({ player, chip }) => (await player.play({ bets: [chip] })) && [chip],
      'is used up',
    ],
    [
      'a cancelled grant',
      () => ({}),
      async ({ chip }) =>
        ok(await casino.operator.post(`/grants/${chip.grantId}/cancel`, { reason: 'No' })) && [
          chip,
        ],
      'was cancelled',
    ],
    [
      'an expired grant',
      expiring,
      async ({ chip }) =>
        (await eventually(
          async () => (await casino.operator.read(`/grants/${chip.grantId}`)).status === 'expired',
        )) && [chip],
      'expired at',
    ],
    [
      'a grant that was edited in the database',
      () => ({}),
      async ({ chip }) =>
        (await casino.tamper(`UPDATE grants SET count = 9 WHERE id = '${chip.grantId}'`)) ?? [chip],
      'names no grant',
    ],
  ])('is refused by name with %s, and nothing moves', async (_, terms, betsOf, cause) => {
    const given = await gifted(LOSES, { grant: await terms(), table: { seats: 2 }, balance: 5000 });
    const bets = await betsOf(given);
    const state = async () => [
      await given.remaining(),
      await casino.operator.entries(given.player.playerId),
    ];
    const before = await state();

    const refused = await given.player.bet({ bets });
    expect([verdict(refused), refused.body.detail]).toEqual([
      '422 invalid_bet',
      expect.stringContaining(cause),
    ]);
    expect(await state()).toEqual(before);
  });
});

describe('POST /grants', () => {
  it('gives each of 1,000 players a grant once, and writes each in the books', async () => {
    const operator = await casino.newOperator();
    const playerIds = Array.from({ length: 1000 }, (_, index) =>
      `p-${999 - index}`.padEnd(128, '.'),
    );
    const terms = { expiresAt: '2100-01-01T00:00:00.000Z', campaign: 'Welcome' };
    const [first, again] = await Promise.all(
      [0, 1].map(() => operator.grant(playerIds, terms, 'k')),
    );

    expect(ok(first).items.map(({ playerId }) => playerId)).toEqual(playerIds);
    expect(ok(again)).toEqual(first.body);
    expect(verdict(await operator.grant(playerIds, { ...terms, count: 2 }, 'k'))).toBe(
      '422 idempotency_key_reused',
    );
    expect(await operator.all('/grants', { campaign: 'Welcome' })).toHaveLength(1000);
    expect(await operator.all('/grants', { playerId: playerIds[992] })).toEqual([
      first.body.items[992],
    ]);
    const books = linesIn(await operator.read('/audit/books/export'));
    expect(books.filter(({ entry }) => entry?.action === 'granted')).toHaveLength(1000);
  });

  it.each([
    [
      { playerIds: Array.from({ length: 1001 }, (_, index) => `p-${index}`) },
      '400 invalid_request',
      'playerIds',
    ],
    [{ playerIds: ['a', 'a'] }, '400 invalid_request', 'twice'],
    [{ expiresAt: '2020-01-01T00:00:00Z' }, '400 invalid_request', 'must be in the future'],
    [{ tableIds: ['nowhere'] }, '404 not_found', 'nowhere'],
    [{ currency: 'NOPE' }, '400 invalid_request', 'currency must be'],
    [{ amount: 501 }, '400 invalid_request', 'betStep of a table in EUR'],
    [{ amount: 10 ** 9, count: 10_000, currency: 'USD' }, '400 invalid_request', 'worth more than'],
    [{ count: 0 }, '400 invalid_request', 'count'],
  ])('refuses bad terms by name (%#)', async (terms, expected, cause) => {
    await casino.operator.createTable();
    const refused = await casino.operator.grant(['a'], terms);
    expect([verdict(refused), refused.text]).toEqual([expected, expect.stringContaining(cause)]);
    expect(await casino.operator.all('/grants', { playerId: 'a' })).toEqual([]);
  });

  it('refuses a chip that a named table does not take', async () => {
    const { id } = await casino.operator.createTable({ minBet: 1000 });
    expect((await casino.operator.grant(['a'], { tableIds: [id] })).body.detail).toContain(
      `betStep of the table ${id}`,
    );
  });

  it('needs the scope promotions', async () => {
    const key = await casino.app
      .get(KeysService)
      .create('acme', { scopes: ['read', 'money', 'players'] });
    expect(verdict(await new Operator(casino.url, key).grant(['a']))).toBe('403 forbidden');
  });

  it('grants nothing if one player is excluded, who cannot use an earlier chip either', async () => {
    const { player, chip } = await gifted();
    ok(await casino.operator.exclude(player.playerId));
    const refused = await casino.operator.grant(['innocent', player.playerId]);
    expect([verdict(refused), refused.text]).toEqual([
      '403 player_blocked',
      expect.stringContaining(player.playerId),
    ]);
    expect(await casino.operator.all('/grants', { playerId: 'innocent' })).toEqual([]);
    expect(verdict(await player.bet({ bets: [chip] }))).toBe('403 player_blocked');
    expect((await player.read('/sessions/current')).freeChips).toEqual([]);
  });
});

it('reports chips by campaign, and apart from cash revenue', async () => {
  const operator = await casino.newOperator();
  const welcome = { operator, balance: 500, grant: { campaign: '=Welcome', count: 3 } };
  for (const [cards, action] of [
    ['5 T 6 T T', 'double'],
    [LOSES, 'stand'],
    [PUSHES, 'stand'],
  ]) {
    const { player, chip } = await gifted(cards, welcome);
    await player.play({ bets: [chip] }, playing(action));
    if (cards === LOSES)
      ok(await operator.post(`/grants/${chip.grantId}/cancel`, { reason: 'No' }));
  }
  const { grant } = await gifted(null, {
    operator,
    grant: { count: 4, expiresAt: new Date(Date.now() + 1000).toISOString() },
  });
  await eventually(async () => (await operator.read(`/grants/${grant.id}`)).status === 'expired');

  expect((await operator.read('/audit/reports/free-chips')).real).toEqual([
    {
      campaign: '=Welcome',
      currency: 'EUR',
      granted: 9,
      grantedValue: 4500,
      used: 2,
      usedValue: 1000,
      expired: 0,
      cancelled: 2,
      cost: 500,
    },
    {
      campaign: null,
      currency: 'EUR',
      granted: 4,
      grantedValue: 2000,
      used: 0,
      usedValue: 0,
      expired: 4,
      cancelled: 0,
      cost: 0,
    },
  ]);
  expect(await operator.read('/audit/reports/free-chips.csv')).toContain("'=Welcome");
  expect((await operator.all('/audit/rounds')).at(-1)).toMatchObject({
    staked: 500,
    freeChipValue: 500,
  });
  expect((await operator.read('/audit/reports/revenue')).real.totals).toMatchObject([
    { freeChipPayouts: 500, cashRevenue: -500 },
  ]);
  expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
});
