import { checkPlay, checkRecord } from '../../src/evidence/replay/checks';
import { earlyTimeoutsIn } from '../../src/evidence/timeouts';
import { reviewOf } from '../../src/game/analysis/round-review';
import { DECK } from '../../src/game/engine/card';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { SeedsService } from '../../src/rounds/seeds.service';
import { INSTANCE_MAC } from '../../src/rounds/stored/table-instance.entity';
import { InstancesRepository } from '../../src/rounds/instances.repository';
import { Keyring } from '../../src/infra/crypto/keyring';
import { useCasino } from '../support/casino';
import { eventually, ok, Operator, verdict } from '../support/client';

const sandbox = useCasino({ isSandbox: true });
const CARDS = ['AS', '6D', 'AH', 'KS'];
const CHOSEN = /The cards were chosen in a sandbox, so this is not a fair round/;

const seat = async (terms, options) =>
  sandbox.operator.seat(await sandbox.operator.createTable(terms), options);
const choose = (player, choice) => player.post('/sandbox/next-shoe', choice);
const dealtIn = ({ events }) =>
  events
    .filter(({ card }) => card)
    .sort((a, b) => a.position - b.position)
    .map(({ card }) => card);
const isStacked = ({ events }) => events.some(({ type }) => type === 'shoe_stacked');
const recordOf = async ({ id }) => (await sandbox.operator.read(`/audit/rounds/${id}`)).record;

describe('chosen cards', () => {
  it('begin the next round whatever its client seed, and no other round', async () => {
    const player = await seat();
    const neighbour = await sandbox.operator.seat(player.session.table);
    expect(player.session.sandbox).toBe(true);
    expect(ok(await choose(player, { cards: CARDS }))).toEqual({ cards: CARDS, actions: [] });

    expect(isStacked(await neighbour.play())).toBe(false);
    expect(verdict(await player.bet(1))).toBe('422 invalid_bet');
    const round = await player.play({ bets: [{ amount: 100 }], clientSeed: 'any' });
    expect(dealtIn(round).slice(0, 4)).toEqual(CARDS);

    const next = await player.play();
    expect(await sandbox.operator.replay(next.id)).toMatchObject({ verified: true });
    expect((await recordOf(next)).format).toBe(1);
  });

  it('wait for the round after an open one, and can be replaced or cancelled', async () => {
    const player = await seat();
    await choose(player, { scenario: 'push' });
    await choose(player, { scenario: 'lose' });
    const open = ok(await player.bet());
    await choose(player, { scenario: 'win' });
    expect((await player.finish(open)).paid).toBe(0);
    expect((await player.play()).paid).toBe(200);

    await choose(player, { scenario: 'win' });
    await choose(player, { cards: [] });
    expect(isStacked(await player.play())).toBe(false);
  });

  it('are taken out of the rest of the shoe', async () => {
    const player = await seat({ gameId: 'single-deck' });
    await choose(player, { cards: ['2S', '2H', '2D', '2C'] });
    const round = await player.play(100, (turn, { seats }) =>
      seats[0].hands[0].total < 17 ? 'hit' : 'stand',
    );
    expect(dealtIn(round).length).toBeGreaterThan(5);
    expect(new Set(dealtIn(round)).size).toBe(dealtIn(round).length);
    ok(await choose(player, { cards: DECK }));
  });

  it('go to the asker’s seat at a shared table, beside a free chip', async () => {
    const ann = await seat({ mode: 'shared', seats: 3, bettingSeconds: 1 });
    const bob = await sandbox.operator.seat(ann.session.table);
    const [{ id: grantId }] = ok(await sandbox.operator.grant([ann.playerId])).items;
    const { id } = ok(await ann.bet({ bets: [{ seat: 1, amount: 500, grantId }] }));
    await choose(bob, { scenario: 'blackjack' });
    ok(await bob.bet({ bets: [{ seat: 3, amount: 100 }] }));

    const dealt = await eventually(async () => {
      const round = await ann.read(`/rounds/${id}`);
      return round.turn && round;
    });
    const ended = await ann.finish(dealt);
    expect(ended.seats[1].hands[0].outcome).toBe('blackjack');
    const record = await recordOf(ended);
    expect(record.format).toBe(1003);
    expect(checkRecord(nodeHashes, record)).toMatchObject({ verified: false, doesReplay: true });
    const slower = { ...record.terms, bettingSeconds: 600 };
    expect(earlyTimeoutsIn(record.events, slower)).toMatchObject([{ seq: 2 }]);
  });

  it('end in a void, in that scenario', async () => {
    const player = await seat();
    await choose(player, { scenario: 'void' });
    const { id } = ok(await player.bet());
    await choose(player, { scenario: 'win' });
    await sandbox.runJob('voiding for the sandbox');
    expect(await player.read(`/rounds/${id}`)).toMatchObject({ status: 'void', balance: 10_000 });
    const { voids } = (await sandbox.operator.read('/audit/reports/revenue')).real;
    expect(voids).toMatchObject([{ roundId: id, houseGain: expect.any(Number) }]);
  });
});

it.each([
  [{ cards: ['AS', '1X'] }, 'cards[1] must be a card such as AS, TD or 7H, not "1X".'],
  [{ cards: ['AS', 'KD', 'AS'] }, 'cards[2] is one AS too many: the shoe holds 1.'],
  [{ scenario: 'constructor' }, /^scenario must be one of win, .*, not "constructor"\.$/],
  [
    { scenario: 'charlie' },
    'scenario charlie cannot be dealt at this table: the game has no Charlie rule.',
  ],
  [{ scenario: 'win', cards: CARDS }, 'cards must not be sent with scenario.'],
  [{}, 'cards or scenario is required.'],
])('refuses %j by name', async (choice, detail) => {
  const answer = await choose(await seat({ gameId: 'single-deck' }), choice);
  expect(verdict(answer)).toBe('400 invalid_request');
  expect(answer.body.detail).toMatch(detail);
});

it('lists the scenarios, with the actions of the table’s own rules', async () => {
  const { items } = await (await seat({ gameId: 'single-deck' })).read('/sandbox/scenarios');
  const named = (wanted) => items.find(({ name }) => name === wanted);
  expect(named('split_aces')).toMatchObject({ actions: ['split'], obstacle: null });
  expect(named('surrender')).toMatchObject({ obstacle: 'the game has no surrender' });
});

describe('a stacked round', () => {
  let round, record;
  beforeAll(async () => {
    const player = await seat();
    await choose(player, { scenario: 'win' });
    round = await player.play();
    record = await recordOf(round);
  });
  const without = (events) =>
    events.filter(({ type }) => type !== 'shoe_stacked').map((event, seq) => ({ ...event, seq }));

  it('fails the server’s replay and the player’s check, for that reason alone', async () => {
    await sandbox.operator.sealed();
    const own = checkPlay(nodeHashes, { ...record, clientSeeds: [], events: round.events });
    for (const { verified, checks } of [await sandbox.operator.replay(round.id), own]) {
      expect(verified).toBe(false);
      expect(checks.filter(({ ok }) => !ok)).toEqual([
        { name: 'cards', ok: false, detail: expect.stringMatching(CHOSEN) },
      ]);
    }
  });

  it('still has its cards and money checked', () => {
    const edited = (type, change) => ({
      ...record,
      events: record.events.map((event) => (event.type === type ? { ...event, ...change } : event)),
    });
    for (const altered of [
      edited('hand_settled', { amount: 300 }),
      edited('shoe_stacked', { cards: ['2S'] }),
      edited('shoe_stacked', { cards: Array(7).fill('TH') }),
      edited('shoe_stacked', { cards: 'TH' }),
    ])
      expect(checkRecord(nodeHashes, altered).doesReplay).toBe(false);
  });

  it('is counted by the return monitor, and not taken for an edited round', () => {
    const review = reviewOf(record.rules, () => 'stand', record.events);
    expect(review).toMatchObject({ bets: [100], mispaid: 0 });
  });

  it('cannot be passed off as fair by removing its format, its event or both', () => {
    const events = without(record.events);
    for (const change of [{ format: 1 }, { events }, { format: 1, events }])
      expect(checkRecord(nodeHashes, { ...record, ...change }).verified).toBe(false);
  });
});

describe('a server that is no sandbox', () => {
  const casino = useCasino({ VENTUNO_DEMO: 'true', VENTUNO_SANDBOX: 'true' });

  it('has no such routes', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable());
    expect(player.session).not.toHaveProperty('sandbox');
    expect(verdict(await choose(player, { cards: CARDS }))).toBe('404 not_found');
    expect(verdict(await player.get('/sandbox/scenarios'))).toBe('404 not_found');
    const { paths } = await (await fetch(`${casino.url}/openapi.json`)).json();
    expect(Object.keys(paths).join()).not.toContain('sandbox');
  });

  it('deals nothing from a stacked row, even one with a true MAC', async () => {
    const table = await casino.operator.createTable();
    const player = await casino.seatFor(table, 'T 9 6');
    const round = ok(await player.bet());
    const key = { operatorId: 'acme', playerId: player.playerId, tableId: table.id };
    const row = { ...(await casino.app.get(InstancesRepository).find(key)), format: 1001 };
    const mac = casino.app.get(Keyring).computeMac(INSTANCE_MAC, row);
    expect(casino.app.get(SeedsService).isAuthentic({ ...row, mac })).toBe(true);
    await casino.tamper(
      `UPDATE places SET format = 1001, mac = '\\x${mac}' WHERE operator_id = 'acme' AND round_id = '${round.id}'`,
    );
    expect(verdict(await player.act(round, 'hit'))).toBe('503 unavailable');
  });

  it('signs with another key than a sandbox that has the same secret', async () => {
    const keyAt = async ({ operator }) =>
      (await operator.seat(await operator.createTable())).session.verifierKey;
    expect(casino.env.VENTUNO_SECRET).toBe(sandbox.env.VENTUNO_SECRET);
    expect(await keyAt(casino)).not.toBe(await keyAt(sandbox));
  });
});

describe('the sandbox’s own tables', () => {
  const demo = useCasino({ isSandbox: true, VENTUNO_DEMO: 'true' });

  it('can deal every scenario among them', async () => {
    const [all, offered] = [new Set(), new Set()];
    for (const { id: tableId } of await new Operator(demo.url, demo.demoKeys.operator).all(
      '/tables',
    )) {
      const { token } = ok(await demo.anyone.post('/demo/sessions', { tableId }));
      for (const { name, obstacle } of (
        await new Operator(demo.url, token).read('/sandbox/scenarios')
      ).items) {
        all.add(name);
        if (!obstacle) offered.add(name);
      }
    }
    expect(all.size).toBeGreaterThan(15);
    expect(offered).toEqual(all);
  });
});
