import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { openCasino } from '../support/casino';
import { eventually, lastOption, ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { spawnServer } from '../support/program';

const LOCK_WALLET = 'SELECT FROM wallets WHERE operator_id = $1 AND player_id = $2 FOR UPDATE';

describeOnPostgres('two servers, each with a pool of two', () => {
  let casino, other, operator, solo;

  beforeAll(async () => {
    casino = await openCasino({ VENTUNO_POOL_SIZE: '2' });
    other = await spawnServer(casino.env);
    operator = casino.operator;
    solo = await operator.createTable();
  });

  afterAll(async () => {
    expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({ balanced: true });
    await other.stop();
    await casino.close();
  });

  /** The same caller on each server in turn. */
  const spread = (caller, index) => caller.on(index % 2 ? other : casino);
  const atOnce = (count, request) =>
    Promise.all(Array.from({ length: count }, (_, index) => request(index)));
  const verdicts = (responses) => responses.map(verdict).sort();
  const kinds = async ({ playerId }) => (await operator.entries(playerId)).map(({ kind }) => kind);
  const firsts = (responses) => responses.filter(({ headers }) => !headers['idempotent-replayed']);

  async function shared(count, terms, cards) {
    const table = await operator.createTable({ mode: 'shared', bettingSeconds: 600, ...terms });
    if (cards) casino.stack(table, cards);
    const players = [];
    while (players.length < count) players.push(spread(await operator.seat(table), players.length));
    return players;
  }

  it('lets one of ten debits of the whole balance through', async () => {
    const playerId = 'spender';
    await operator.deposit(playerId, 100);
    const seats = [];
    while (seats.length < 5)
      seats.push(
        await casino.seatFor(await operator.createTable(), '2 9 3', { playerId, balance: 0 }),
      );

    const responses = await atOnce(10, (i) =>
      i < 5 ? spread(seats[i], i).bet(100) : spread(operator, i).withdraw(playerId, 100),
    );
    expect(verdicts(responses)).toEqual(['201', ...Array(9).fill('422 insufficient_funds')]);
    expect((await operator.wallet(playerId)).balance).toBe(0);
  });

  it('lets three of ten bets at ten tables take the three chips of a grant', async () => {
    const playerId = 'lucky';
    const [grant] = ok(await operator.grant([playerId], { count: 3 })).items;
    const seats = [];
    while (seats.length < 10)
      seats.push(
        await casino.seatFor(await operator.createTable(), '2 9 3', { playerId, balance: 0 }),
      );

    const responses = await atOnce(10, (i) =>
      spread(seats[i], i).bet({ bets: [{ amount: 500, grantId: grant.id }] }),
    );
    expect(verdicts(responses)).toEqual([
      ...Array(3).fill('201'),
      ...Array(7).fill('422 invalid_bet'),
    ]);
    expect((await operator.read(`/grants/${grant.id}`)).remaining).toBe(0);
  });

  it('makes one grant of a request that reaches both servers', async () => {
    const terms = { expiresAt: '2100-01-01T00:00:00Z' };
    const responses = await atOnce(6, (i) => spread(operator, i).grant(['ada', 'bo'], terms, 'k'));
    expect(new Set(responses.map((response) => ok(response).items[1].id)).size).toBe(1);
    expect(firsts(responses)).toHaveLength(1);
  });

  it('tells each of ten deposits the balance that it left', async () => {
    const replies = await atOnce(10, (i) => spread(operator, i).deposit('saver', 1));
    const balances = replies.map((reply) => ok(reply).balance).sort((a, b) => a - b);
    expect(balances).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  });

  it('takes a repeated deposit, bet, hit and double once', async () => {
    const playerId = 'clicker';
    const deposits = await atOnce(6, (i) =>
      spread(operator, i).deposit(playerId, 200, { key: 'k' }),
    );
    const player = await casino.seatFor(solo, '2 9 3 2', { playerId, balance: 0 });
    const bets = await atOnce(6, (i) => spread(player, i).bet(100, 'k'));
    const hits = await atOnce(6, (i) => spread(player, i).act(bets[0].body, 'hit'));
    const doubler = await casino.seatFor(solo, '5 9 5', { balance: 200 });
    const limits = [{ kind: 'stake', period: 'day', currency: 'EUR', amount: 200 }];
    await operator.patch(`/players/${doubler.playerId}`, { limits, reason: 'Just enough' });
    const dealt = ok(await doubler.bet(100));
    const doubles = await atOnce(6, (i) => spread(doubler, i).act(dealt, 'double'));

    for (const responses of [deposits, bets, hits, doubles]) {
      expect(new Set(responses.map((response) => ok(response).id)).size).toBe(1);
      expect(firsts(responses)).toHaveLength(1);
    }
    expect(hits.map(({ body }) => body.seats[0].hands[0].cards.length)).toEqual(Array(6).fill(3));
    expect([await kinds(player), await kinds(doubler)]).toEqual([
      ['deposit', 'bet'],
      ['deposit', 'bet', 'double', 'payout'],
    ]);
  });

  it('takes a repeated bet at a shared table once', async () => {
    const [ada, bo] = await shared(2);
    for (const player of [ada, bo]) {
      const bets = await atOnce(6, (i) => spread(player, i).bet(100, 'k'));
      expect([verdicts(bets), firsts(bets).length]).toEqual([Array(6).fill('201'), 1]);
    }
  });

  it('lets one of two different actions at a step through', async () => {
    const player = await casino.seatFor(solo, '2 9 3 2');
    const round = ok(await player.bet());
    const responses = await atOnce(2, (i) => spread(player, i).act(round, ['hit', 'stand'][i]));
    expect(verdicts(responses)).toEqual([
      '200',
      expect.stringMatching(/^409 (stale_step|round_over)$/),
    ]);
  });

  it('finishes twenty bets at once, and refuses one without harming its neighbours', async () => {
    const players = await atOnce(20, (i) => operator.seat(solo, { balance: i === 7 ? 2 : 100 }));
    const responses = await atOnce(20, (i) => players[i].bet(100));
    expect(verdicts(responses)).toEqual([...Array(19).fill('201'), '422 insufficient_funds']);
  });

  it('keeps two sessions at different tables from passing a limit together', async () => {
    for (let attempt = 0; attempt < 5; attempt++) {
      const playerId = `limited-${attempt}`;
      const limits = [{ kind: 'stake', period: 'day', currency: 'EUR', amount: 150 }];
      await operator.patch(`/players/${playerId}`, { limits, reason: 'Asked for' });
      const seats = await atOnce(4, async () =>
        operator.seat(await operator.createTable(), { playerId }),
      );
      const responses = await atOnce(4, (i) => spread(seats[i], i).bet(100));
      expect(verdicts(responses)).toEqual(['201', ...Array(3).fill('422 limit_exceeded')]);
    }
  });

  it('gives a seat to one of two bets', async () => {
    const players = await shared(4);
    const responses = await atOnce(4, (i) => players[i].bet({ bets: [{ seat: 3, amount: 100 }] }));
    expect(verdicts(responses)).toEqual(['201', ...Array(3).fill('409 seat_taken')]);
    expect(
      (await Promise.all(players.map(kinds))).flat().filter((kind) => kind === 'bet'),
    ).toHaveLength(1);
  });

  it('opens one round for several first bets', async () => {
    const players = await shared(7);
    const rounds = (await atOnce(7, (i) => players[i].bet(100))).map(ok);
    expect(new Set(rounds.map(({ id }) => id)).size).toBe(1);
    expect(rounds.map(({ seats }) => seats.find(({ mine }) => mine).seat).sort()).toEqual([
      1, 2, 3, 4, 5, 6, 7,
    ]);
  });

  /** Requests are sent from just before a deadline to just after the workers' next look at it. */
  const around = (deadline, index) => sleep(Date.parse(deadline) - Date.now() - 30 + 20 * index);

  it('deals a bet that meets the close of betting, or refuses it whole', async () => {
    const tables = [];
    while (tables.length < 8)
      tables.push(await shared(2, { bettingSeconds: 1, turnSeconds: 600 }, '2 ? 9'));
    await atOnce(8, async (i) => {
      const [ada, late] = tables[i];
      const { id, bettingClosesAt } = ok(await ada.bet());
      await around(bettingClosesAt, i);
      const response = await late.bet();
      const round = await eventually(() =>
        ada.read(`/rounds/${id}`).then((now) => now.status !== 'betting' && now),
      );
      const dealtIn = round.seats.length === 2 && round.seats[1].hands[0].cards.length === 2;

      expect([verdict(response), await kinds(late)]).toEqual(
        dealtIn ? ['201', ['deposit', 'bet']] : ['409 round_in_progress', ['deposit']],
      );
    });
  });

  it('takes an action or its timeout, never both', async () => {
    const table = await operator.createTable({ turnSeconds: 1 });
    const players = [];
    while (players.length < 8) players.push(await casino.seatFor(table, '5 9 5'));
    await atOnce(8, async (i) => {
      const round = ok(await players[i].bet());
      await around(round.turn.deadline, i);
      const response = await spread(players[i], i).act(round, 'double');
      const { events } = await players[i].read(`/rounds/${round.id}`);

      expect([
        verdict(response),
        events.filter(({ by }) => by).map(({ by }) => by),
        await kinds(players[i]),
      ]).toEqual(
        response.status === 200
          ? ['200', ['player'], ['deposit', 'bet', 'double', 'payout']]
          : ['409 round_over', ['timeout'], ['deposit', 'bet', 'payout']],
      );
    });
  });

  it('voids a round or settles it, never both', async () => {
    for (let i = 0; i < 10; i++) {
      const player = await casino.seatFor(solo, '2 9 3');
      const round = ok(await player.bet());
      const [voided, stood] = await Promise.all([
        spread(operator, i).post(`/rounds/${round.id}/void`, { reason: 'Race' }),
        sleep(i).then(() => spread(player, i + 1).act(round, lastOption(round.turn))),
      ]);

      expect(verdicts([voided, stood])).toEqual(['200', '409 round_over']);
      expect(await kinds(player)).toEqual([
        'deposit',
        'bet',
        voided.status === 200 ? 'refund' : 'payout',
      ]);
    }
  });

  it('times other rounds out while one timeout waits for a lock', async () => {
    const table = await operator.createTable({ turnSeconds: 1 });
    const [stuck, free] = [
      await casino.seatFor(table, '2 9 3'),
      await casino.seatFor(table, '2 9 3'),
    ];
    const lock = new Client(casino.env.DATABASE_URL);
    await lock.connect();
    const held = ok(await stuck.bet());
    await lock.query('BEGIN');
    await lock.query(LOCK_WALLET, [operator.name, stuck.playerId]);
    const { id } = ok(await free.bet());

    await eventually(async () => (await free.read(`/rounds/${id}`)).endedAt);
    expect((await stuck.read(`/rounds/${held.id}`)).endedAt).toBeNull();
    await lock.end();
    await eventually(async () => (await stuck.read(`/rounds/${held.id}`)).endedAt);
  });

  it('counts a new limit only once the player’s entries under way are in', async () => {
    const [paid, other] = await atOnce(2, () => operator.seat(solo));
    const limits = [{ kind: 'stake', period: 'day', currency: 'EUR', amount: 150 }];
    const limit = ({ playerId }) =>
      operator.patch(`/players/${playerId}`, { limits, reason: 'Asked for' });
    const lock = new Client(casino.env.DATABASE_URL);
    await lock.connect();
    await lock.query('BEGIN');
    await lock.query(LOCK_WALLET.replace('FOR', 'FOR NO KEY'), [operator.name, paid.playerId]);

    const held = limit(paid);
    expect(verdict(await limit(other))).toBe('200');
    const early = await Promise.race([held, sleep(300)]);
    await lock.end();
    expect([early && verdict(early), verdict(await held)]).toEqual([undefined, '200']);
  });

  it('answers 503 for a wallet that somebody keeps locked, and serves the others', async () => {
    const [stuck, free] = await atOnce(2, () => operator.seat(solo));
    const lock = new Client(casino.env.DATABASE_URL);
    await lock.connect();
    await lock.query('BEGIN');
    await lock.query(LOCK_WALLET, [operator.name, stuck.playerId]);

    expect((await Promise.all([stuck.bet(100, 'k'), free.bet()])).map(verdict)).toEqual([
      '503 unavailable',
      '201',
    ]);
    await lock.end();
    expect(verdict(await stuck.bet(100, 'k'))).toBe('201');
  });
});
