import { connect } from '../../src/client/connect';
import { VentunoError } from '../../src/client/errors';
import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { openHouse } from '../wallet/outside';

const casino = useCasino();
const clients = [];
afterEach(() => {
  for (const client of clients.splice(0)) client.close();
  delete globalThis.document;
  jest.restoreAllMocks();
});

const isBet = (url, { method }) => method === 'POST' && url.endsWith('/rounds');
const isStream = (url) => url.includes('/stream');
const lost = () => Promise.reject(new TypeError('fetch failed'));
const withoutStream = (send = fetch) => ({
  fetch: (url, init) => (isStream(url) ? lost() : send(url, init)),
});

function newStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

async function open(player, options) {
  const client = await connect({ url: casino.url, token: player.session.token, ...options });
  clients.push(client);
  return client;
}

/** With `cards`, the first round deals them, for which the client sends no seed. */
async function sit(cards, options = {}, terms = {}) {
  const table = await casino.operator.createTable(terms);
  const player = await (cards ? casino.seatFor(table, cards) : casino.operator.seat(table));
  const client = await open(player, options);
  if (cards) client.setClientSeed('');
  return { table, player, client };
}

const until = (client, holds) => eventually(() => holds(client.state));
const roundsOf = async (player) => (await player.read('/rounds')).items;

async function finish(client) {
  while (client.state.myTurn)
    await client.act(client.state.round.status === 'insurance' ? 'decline' : 'stand');
  return client.state.round;
}

describe('playing', () => {
  it('gives each event once and in order, and one state with the balance and the check', async () => {
    const { client } = await sit('T 9 T T');
    const [events, cards, balances] = [[], [], new Set()];
    client.on('*', (event) => events.push(event));
    const off = client.on('card_dealt', ({ type }) => cards.push(type));
    client.subscribe(({ balance }) => balances.add(balance));
    expect(client.state).toMatchObject({ canBet: true, round: null, myTurn: null });

    const betting = client.bet(100);
    expect(client.state).toMatchObject({ canBet: false, pendingMoves: [{ isStake: true }] });
    expect(await betting).toMatchObject({ status: 'playing', staked: 100 });
    off();
    const round = await client.act('stand');

    expect(events).toEqual(round.events);
    expect(cards).toEqual(Array(3).fill('card_dealt'));
    expect([...balances]).toEqual([10_000, 9900, 10_100]);
    expect(client.state).toMatchObject({
      canBet: true,
      pendingMoves: [],
      verification: { roundId: round.id, verdict: 'fair' },
    });
    expect((await client.listRounds({ limit: 1 })).items).toMatchObject([{ id: round.id }]);
  });

  it('sends a new random seed and the commitment with each bet, with no stream', async () => {
    const { client } = await sit(null, withoutStream());
    const seeds = new Set();
    for (const bets of [100, { amount: 100 }, [{ seat: 2, amount: 100 }]]) {
      const { commitment, clientSeed } = client.state;
      const { fairness } = await client.bet(bets);
      expect(fairness).toMatchObject({ serverSeedHash: commitment, clientSeeds: [clientSeed] });
      seeds.add(clientSeed);
      await finish(client);
      expect(client.state.verification.verdict).toBe('fair');
    }
    expect([...seeds]).toEqual(Array(3).fill(expect.stringMatching(/^[0-9a-f]{32}$/)));
  });

  it('lets a listener play, and still tells every listener the changes in order', async () => {
    const { client } = await sit('T 9 T T');
    const counts = [];
    client.subscribe(({ myTurn, pendingMoves }) => {
      if (myTurn && pendingMoves.length === 0) void client.act('stand');
    });
    client.subscribe(({ round }) => counts.push(round?.events.length ?? 0));
    await client.bet(100);
    await until(client, ({ verification }) => verification);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  });

  it('takes two calls at once as one bet and one card', async () => {
    const { client, player } = await sit('2 9 2 2');
    const [first, second] = await Promise.all([client.bet(100), client.bet(100)]);
    expect(second.id).toBe(first.id);
    await Promise.all([client.act('hit'), client.act('hit')]);
    const rounds = await roundsOf(player);
    expect(rounds.map(({ seats }) => seats[0].hands[0].cards.length)).toEqual([3]);
  });

  it('follows a shared table, and offers a turn only to its player', async () => {
    const terms = { mode: 'shared', seats: 2, bettingSeconds: 120, turnSeconds: 120 };
    const { client, table } = await sit('T T 9 T 8', {}, terms);
    const rival = await casino.operator.seat(table);
    ok(await rival.bet());
    await until(client, ({ round }) => round);
    expect(client.state.canBet).toBe(true);
    const round = await client.bet(100);
    expect(client.state).toMatchObject({ canBet: false, myTurn: null });
    ok(await rival.act(round, 'stand'));
    await until(client, ({ myTurn }) => myTurn);
    await client.act('stand');
    expect(client.state.verification.verdict).toBe('fair');
  });
});

describe('errors', () => {
  it('have the server’s code and facts, and spend the seed', async () => {
    const { client, player } = await sit();
    ok(await casino.operator.withdraw(player.playerId, 9950));
    const { clientSeed } = client.state;
    const error = await client.bet(100).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(VentunoError);
    expect([error.code, error.problem.cost, error.mayHaveSucceeded]).toEqual([
      'insufficient_funds',
      100,
      false,
    ]);
    expect(client.state.clientSeed).not.toBe(clientSeed);
    await expect(client.act('hit')).rejects.toMatchObject({ code: 'not_your_turn' });
    await expect(client.bet('many')).rejects.toMatchObject({ code: 'invalid_request' });
  });

  it('leave a client that was behind ready for the next try', async () => {
    const { client, player } = await sit(null, withoutStream());
    await player.play();
    await expect(client.bet(100)).rejects.toMatchObject({ code: 'stale_seed' });
    expect(await client.bet(100)).toMatchObject({ staked: 100 });
  });

  it('say that another move came first', async () => {
    const { client, player } = await sit('T 9 T T', {
      async fetch(url, init) {
        if (!url.endsWith('/actions')) return fetch(url, init);
        await player.finish(client.state.round);
        await until(client, ({ myTurn }) => !myTurn);
        return lost();
      },
    });
    await client.bet(100);
    await expect(client.act('hit')).rejects.toMatchObject({ code: 'superseded' });
  });

  it.each([
    [{ url: 'ftp://127.0.0.1' }, /^url must be/],
    [{ url: 'no address' }, /^url must be/],
    [{ url: undefined }, /^url must be/],
    [{ token: 'two words' }, /^token must be/],
    [{ token: undefined }, /^token must be/],
  ])('name the option that is wrong in %j, before any request', async (wrong, message) => {
    const send = jest.fn();
    const options = { url: casino.url, token: 'vs_token', fetch: send, ...wrong };
    await expect(connect(options)).rejects.toThrow(message);
    expect(send).not.toHaveBeenCalled();
  });

  it('refuse an unknown token', () =>
    expect(connect({ url: casino.url, token: 'vs_wrong' })).rejects.toMatchObject({
      code: 'unauthenticated',
    }));
});

describe('a bad network', () => {
  it('gets a bet again under its key, after a lost reply and after a proxy’s error page', async () => {
    const keys = [];
    const { client, player } = await sit(
      null,
      withoutStream(async (url, init) => {
        const reply = await fetch(url, init);
        if (!isBet(url, init)) return reply;
        keys.push(init.headers['Idempotency-Key']);
        if (keys.length === 2) return new Response('<h1>Bad gateway</h1>', { status: 502 });
        return keys.length === 1 ? lost() : reply;
      }),
    );
    const { id } = await client.bet(100);
    expect(keys).toEqual(Array(3).fill(keys[0]));
    expect(await roundsOf(player)).toMatchObject([{ id }]);
  });

  it('does not fail a move whose effect came by the stream', async () => {
    const { client } = await sit('T 9 T T', {
      fetch: (url, init) => (init.method ? fetch(url, init).then(lost) : fetch(url, init)),
    });
    expect(await client.bet(100)).toMatchObject({ status: 'playing' });
    expect(await client.act('stand')).toMatchObject({ paid: 200 });
    expect(client.state.verification.verdict).toBe('fair');
  });

  it('leaves a bet in doubt if its reply was lost and the session then ended', async () => {
    const { client, player } = await sit(
      null,
      withoutStream(async (url, init) => {
        const reply = await fetch(url, init);
        if (!isBet(url, init) || !reply.ok) return reply;
        ok(await player.send('delete', '/sessions/current'));
        return lost();
      }),
    );
    await expect(client.bet(100)).rejects.toMatchObject({
      code: 'session_expired',
      mayHaveSucceeded: true,
    });
    await expect(client.bet(100)).rejects.toMatchObject({ mayHaveSucceeded: false });
  });

  it('is reported, and the end that was missed is read afterwards', async () => {
    let isDown = true;
    const { client, player } = await sit('T 9 T T', {
      fetch: (url, init) => (isDown && isStream(url) ? lost() : fetch(url, init)),
    });
    await player.finish(await client.bet(100));
    await until(client, ({ connection }) => connection === 'offline');
    isDown = false;
    await until(client, ({ round, balance }) => round.endedAt && balance === 10_100);
    expect(client.state).toMatchObject({ connection: 'online', canBet: true });
  });
});

describe('a reload', () => {
  it('resumes the round, and keeps the note of a bet that was in flight', async () => {
    const storage = newStorage();
    const { client, player } = await sit('T 9 T T', {
      storage,
      ...withoutStream(async (url, init) => {
        const reply = await fetch(url, init);
        if (!isBet(url, init)) return reply;
        client.close();
        return lost();
      }),
    });
    await expect(client.bet(100)).rejects.toMatchObject({ code: 'closed', mayHaveSucceeded: true });

    const [reloaded, elsewhere] = [await open(player, { storage }), await open(player)];
    expect(reloaded.state.clientSeed).toMatch(/^[0-9a-f]{32}$/);
    const round = await reloaded.act('stand');
    expect(reloaded.state.verification.verdict).toBe('fair');
    expect(elsewhere.verify(round).verdict).toBe('incomplete');
  });

  it('keeps a seed that the player has set, for one bet of that session', async () => {
    const storage = newStorage();
    const { client, player, table } = await sit(null, { storage });
    client.setClientSeed('my-own');
    const stranger = await open(await casino.operator.seat(table), { storage });
    expect(stranger.state.clientSeed).not.toBe('my-own');
    const { fairness } = await (await open(player, { storage })).bet(100);
    expect(fairness.clientSeeds).toEqual(['my-own']);
    expect((await open(player, { storage })).state.clientSeed).not.toBe('my-own');
  });

  it('is not needed for a check when storage is full', async () => {
    const setItem = () => {
      throw new Error('full');
    };
    const { client } = await sit(null, { storage: { ...newStorage(), setItem } });
    await client.bet(100);
    await finish(client);
    expect(client.state.verification.verdict).toBe('fair');
  });
});

it('holds no stream in a hidden tab, and catches up when the tab is shown', async () => {
  const page = (globalThis.document = Object.assign(new EventTarget(), { hidden: true }));
  const setHidden = (hidden) =>
    Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'));
  const streams = [];
  const { client, player } = await sit('T 9 T T', {
    storage: null,
    fetch: (url, init) => (isStream(url) && streams.push(init.signal), fetch(url, init)),
  });
  const held = () => streams.filter(({ aborted }) => !aborted).length;
  expect([client.state.connection, held()]).toEqual(['paused', 0]);
  setHidden(false);
  await until(client, ({ connection }) => connection === 'online');
  expect(held()).toBe(1);
  setHidden(true);
  expect([client.state.connection, held()]).toEqual(['paused', 0]);

  await player.play();
  setHidden(false);
  await until(client, ({ round, balance }) => round?.endedAt && balance === 10_100);
});

it('holds a stream in a hidden tab from a bet at a shared table until the round ends', async () => {
  globalThis.document = Object.assign(new EventTarget(), { hidden: true });
  const { client } = await sit('T 9 T T', { storage: null }, { mode: 'shared', bettingSeconds: 1 });
  expect(client.state.connection).toBe('paused');
  await client.bet(100);
  await until(client, ({ myTurn, connection }) => myTurn && connection === 'online');
  await client.act('stand');
  expect(client.state.connection).toBe('paused');
});

it('marks the balance as last known after a wallet took a debit and stopped answering', async () => {
  const { operator, wallet, table } = await openHouse(casino);
  const player = await operator.seat(table, { balance: 0 });
  const client = await open(player);
  expect(client.state).toMatchObject({ balance: 10_000, isBalanceLastKnown: false });
  wallet.failOnce({ type: 'debit' }, 'error', 'first');
  const mend = wallet.fail({ playerId: player.playerId });
  await expect(client.bet(200)).rejects.toMatchObject({ code: 'wallet_unavailable' });
  await until(client, ({ owed }) => owed === 200);
  expect(client.state).toMatchObject({ balance: 10_000, isBalanceLastKnown: true });
  mend();
  await until(client, ({ isBalanceLastKnown, owed }) => !isBalanceLastKnown && owed === 0);
  expect(client.state.balance).toBe(10_000);
});

describe('evidence', () => {
  it('of one round is all that `ventuno verify` needs', async () => {
    const { client } = await sit();
    for (let count = 0; count < 2; count++) await client.bet(100).then(() => finish(client));
    const { round: log, receipts, verifierKey } = await client.getEvidence(client.state.round.id);
    const auditor = Object.assign(await Auditor.of(casino.operator), { key: verifierKey });
    const result = await auditor.verify({ log, receipts }).finally(() => auditor.remove());
    expect(result).toMatchObject({ status: 0, receipts: { count: 1, agreed: 1 } });
    expect(client.getReceipts().trim().split('\n')).toHaveLength(2);
  });

  it('fails a round whose reply reveals another seed', async () => {
    const { client } = await sit(
      'T 9 T T',
      withoutStream(async (url, init) => {
        const json = await (await fetch(url, init)).json();
        if (json.fairness?.serverSeed) json.fairness.serverSeed = '0'.repeat(64);
        return Response.json(json);
      }),
    );
    const round = await client.bet(100);
    expect(() => client.verify(round)).toThrow('has not ended');
    await client.act('stand');
    const { verification, failedRoundId } = client.state;
    expect([verification.verdict, failedRoundId]).toEqual(['failed', round.id]);
    expect(verification.checks).toContainEqual({ name: 'commitment', ok: false });
  });
});

describe('a dishonest server', () => {
  /** The server sees each request as `change` leaves it. */
  const changing = (change) => (url, init) => {
    const body = init.body && JSON.parse(init.body);
    if (body) change(body);
    return fetch(url, { ...init, body: JSON.stringify(body) });
  };

  it.each([
    ['raises the stake', (body) => body.bets && (body.bets[0].amount *= 10)],
    ['moves the bet', (body) => body.bets && (body.bets[0].seat = 2)],
    ['takes another action', (body) => body.action && (body.action = 'stand')],
  ])('fails the round if it %s', async (_, change) => {
    const { client } = await sit('2 9 2 2', withoutStream(changing(change)), { seats: 3 });
    await client.bet({ seat: 1, amount: 100 });
    await client.act('hit');
    const { id } = await finish(client);
    expect(client.state.failedRoundId).toBe(id);
    expect(client.state.verification.checks.filter(({ ok }) => !ok)).toEqual([
      { name: 'ownMoves', ok: false },
    ]);
  });

  it('does not get a fair round with an action that the client never sent', async () => {
    const { client, player } = await sit('2 9 2 2');
    ok(await player.act(await client.bet(100), 'stand'));
    await until(client, ({ verification }) => verification);
    expect(client.state).toMatchObject({
      verification: { verdict: 'incomplete' },
      failedRoundId: null,
    });
  });

  it('does not get a set seed again under another commitment, or a fair round with a used seed', async () => {
    const { client, player } = await sit(null, withoutStream());
    client.setClientSeed('mine');
    await player.play();
    await expect(client.bet(100)).rejects.toMatchObject({ code: 'stale_seed' });
    expect((await client.bet(100)).fairness.clientSeeds).not.toContain('mine');
    for (const verdict of ['fair', 'incomplete']) {
      await finish(client);
      client.setClientSeed('lucky');
      await client.bet(100);
      await finish(client);
      expect(client.state.verification.verdict).toBe(verdict);
    }
  });

  it('leaves a bet in doubt if it withholds the reply and replaces the seed', async () => {
    const swap = changing((body) => (body.clientSeed = 'theirs'));
    const { client } = await sit(null, {
      fetch: (url, init) =>
        isBet(url, init)
          ? swap(url, init)
              .then(() => until(client, ({ round }) => round))
              .then(lost)
          : fetch(url, init),
    });
    await expect(client.bet(100)).rejects.toMatchObject({
      code: 'no_reply',
      mayHaveSucceeded: true,
    });
  });
});

it('takes a move in doubt only once through `retry`, after the state has moved on', async () => {
  let isBroken = false;
  const { client, player } = await sit(
    '2 9 2 2',
    withoutStream(async (url, init) => {
      const reply = await fetch(url, init);
      return isBroken ? Response.json({ code: 'internal_error' }, { status: 500 }) : reply;
    }),
  );
  for (const move of [() => client.bet(100), () => client.act('hit')]) {
    isBroken = true;
    const error = await move().catch((caught) => caught);
    isBroken = false;
    await client.refresh();
    await until(client, ({ myTurn }) => myTurn);
    await error.retry();
  }
  expect(await roundsOf(player)).toMatchObject([{ turn: { step: 1 } }]);
});

describe('a round with chosen cards', () => {
  const sandbox = useCasino({ isSandbox: true });
  const allowed = { allowSandbox: true };

  it.each([
    ['sandbox', 'in a sandbox', () => undefined, allowed],
    ['failed', 'unless the caller allows a sandbox', () => undefined, {}],
    ['failed', 'on a server that claims real play', (json) => delete json.sandbox, allowed],
    [
      'failed',
      'with a wrong total',
      (json) => json.endedAt && json.paid && (json.paid += 1),
      allowed,
    ],
  ])('has the verdict %s %s', async (verdict, _, change, options) => {
    const player = await sandbox.operator.seat(await sandbox.operator.createTable());
    ok(await player.post('/sandbox/next-shoe', { cards: ['TS', '9D', 'TH', 'TD'] }));
    const client = await open(player, {
      url: sandbox.url,
      ...options,
      ...withoutStream(async (url, init) => {
        const json = await (await fetch(url, init)).json();
        change(json);
        return Response.json(json);
      }),
    });
    await client.bet(100);
    const { id } = await client.act('stand');
    expect(client.state).toMatchObject({
      verification: { verdict, checks: expect.arrayContaining([{ name: 'cards', ok: false }]) },
      failedRoundId: verdict === 'failed' ? id : null,
    });
  });
});

describe('the end', () => {
  it('comes when the player leaves', async () => {
    const { client, player } = await sit();
    await until(client, ({ connection }) => connection === 'online');
    await client.leave();
    expect(client.state).toMatchObject({ endReason: 'left', connection: 'closed', canBet: false });
    expect((await player.get('/sessions/current')).status).toBe(401);
    await expect(client.bet(100)).rejects.toMatchObject({ code: 'closed' });
  });

  it('comes when the casino ends the session', async () => {
    const { client, player } = await sit();
    ok(await casino.operator.send('delete', `/sessions/${player.session.id}`));
    await until(client, ({ endReason }) => endReason === 'session_expired');
    await expect(client.refresh()).rejects.toMatchObject({ code: 'session_expired' });
  });

  it('comes in place of a reconnection that would keep an unused session alive', async () => {
    const { client } = await sit(null, withoutStream());
    jest.spyOn(Date, 'now').mockReturnValue(Date.parse(client.state.session.expiresAt) + 1000);
    await new Promise((resolve) => client.subscribe(({ endReason }) => endReason && resolve()));
    expect(client.state.endReason).toBe('session_expired');
  });
});
