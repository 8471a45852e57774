import fc from 'fast-check';
import { gameStateOf, startWith, withRound, withSession } from '../../src/client/received';
import { DECK } from '../../src/game/engine/card';
import { applyStep, followGame, isResultShown } from '../../src/web/play/model/felt-state';
import { obstacleToBet } from '../../src/web/play/model/obstacles';
import { nextBeatAt } from '../../src/web/play/model/pace';
import { viewOf } from '../../src/web/play/model/view';
import { ServerModel } from './server-model';

/** The page's state, with a note of each result that it has shown. */
class Page {
  heard = null;
  results = new Set();
  heardOf = new Set();

  constructor(server, check = () => undefined) {
    Object.assign(this, { server, check });
    this.received = startWith(server.session());
    this.hear({ type: 'session', session: server.session() });
  }

  get view() {
    return viewOf(this.heard);
  }

  hear(news) {
    if (news.round?.seats.some(({ mine }) => mine)) this.heardOf.add(news.round.id);
    if (news.round) this.received = withRound(this.received, news.round);
    if (news.session) this.received = withSession(this.received, news.session);
    this.heard =
      news.round || news.session
        ? followGame(this.heard, gameStateOf(this.received), () => 'dealt')
        : applyStep(this.heard, news.type);
    const { view } = this;
    if (view.phase === 'over') this.results.add(view.round.id);
    this.check(this, view);
  }

  /** As the client does, it takes no balance from a round that it has asked for. */
  askForMissing() {
    return this.heard.game.missingRoundIds.map((id) => ({
      type: 'round',
      round: this.server.bareCopyOf(this.server.rounds.find((round) => round.id === id)),
    }));
  }

  /** Gives the time by which the felt has caught up. */
  playOut(from = 0, beatMs = 380) {
    const dueAt = nextBeatAt(this.heard, beatMs, from);
    if (dueAt === null) return from;
    this.hear({ type: 'beat' });
    return this.playOut(dueAt, beatMs);
  }
}

function expectTruth({ server, heard, results }, view) {
  const own = heard.rounds.filter(({ round }) => round.seats.some(({ mine }) => mine));
  const unshown = own.filter((known) => !isResultShown(known)).map(({ round }) => round);
  const shownStakes = own.filter(isResultShown).map(({ round }) => [round.id, round.staked]);
  if (view.round) shownStakes.push([view.round.id, view.staked]);
  // What the wallet really held, at some time since the stakes on the felt, less payouts yet to be shown.
  const fitting = server.history.filter(({ balance, stakes, credited }) => {
    const heldBack = unshown.filter(({ id }) => credited.includes(id));
    const paid = (id) => server.copyOf(server.rounds.find((round) => round.id === id)).paid;
    return (
      shownStakes.every(([id, staked]) => (stakes[id] ?? 0) >= staked) &&
      balance - heldBack.reduce((all, { id }) => all + paid(id), 0) === view.balance
    );
  });
  if (view.balance !== null) {
    expect(fitting).not.toEqual([]);
    const last = own.at(-1);
    const isUnpaid =
      last &&
      isResultShown(last) &&
      !fitting.some(({ credited }) => credited.includes(last.round.id));
    if (isUnpaid) expect(view.owed).toBeGreaterThanOrEqual(last.round.paid);
  }
  for (const known of own) if (known.isCleared) expect(results).toContain(known.round.id);
}

/** After how many steps each copy of a message comes: it may be lost, or repeated. */
const fate = fc.array(fc.oneof(fc.constant(0), fc.nat(12)), { maxLength: 2 });

const step = fc.record({
  deed: fc.constantFrom('play', 'play', 'play', 'play', 'deposit', 'credit', 'wait'),
  seats: fc.subarray([1, 2, 3], { minLength: 1 }),
  choice: fc.nat(11),
  isWalletUp: fc.boolean(),
  fates: fc.tuple(fate, fate, fate, fate),
  beats: fc.nat(14),
  clears: fc.boolean(),
});

const evening = fc.record({
  isOutside: fc.boolean(),
  freeSeat: fc.constantFrom(null, 1),
  cards: fc.array(fc.constantFrom(...DECK), { minLength: 60, maxLength: 60 }),
  steps: fc.array(step, { minLength: 4, maxLength: 24, size: 'max' }),
});

/** Does the deed, and gives the reply, the stream's round and the stream's session. */
function newsOf(server, { deed, seats, choice, isWalletUp }) {
  server.ms += 100;
  if (deed === 'deposit') server.post(1001);
  if (deed === 'credit') server.credit();
  const isAnswering = isWalletUp || !server.isOutside;
  const session = () => ({
    type: 'session',
    session: server.session(isAnswering ? undefined : null),
  });
  if (deed !== 'play') return [null, null, session()];
  const isMyMove = !server.open || server.open.mine.includes(server.open.game.turn.seat);
  const round = server.open ? server.act(choice) : server.deal(seats);
  const copy = server.isOutside ? server.bareCopyOf(round) : server.copyOf(round);
  if (isWalletUp) server.credit();
  const reply = server.copyOf(round, isAnswering ? undefined : null);
  server.ms += 1;
  return [isMyMove && { type: 'round', round: reply }, { type: 'round', round: copy }, session()];
}

describe('what the player sees', () => {
  it('has no untrue balance and skips no result, however news is reordered, repeated or lost', () => {
    const counts = { shown: 0, unknown: 0, results: 0 };
    const check = ({ steps, ...options }) => {
      const server = new ServerModel(options);
      const page = new Page(server, (_, view) => {
        expectTruth(_, view);
        counts[view.balance === null ? 'unknown' : 'shown'] += 1;
      });
      const onTheWay = [];
      steps.forEach((each, place) => {
        [...newsOf(server, each), ...page.askForMissing()].forEach((news, kind) => {
          for (const delay of news ? each.fates[Math.min(kind, 3)] : [])
            (onTheWay[place + delay] ??= []).push(news);
        });
        for (const news of onTheWay[place] ?? []) page.hear(news);
        for (let beat = 0; beat < each.beats; beat++) page.hear({ type: 'beat' });
        if (each.clears) page.hear({ type: 'clear' });
      });

      // The network heals, and a stream begins with the session. Stragglers still come after it.
      while (server.open) server.act(1);
      server.credit();
      server.ms += 100;
      page.hear({ type: 'session', session: server.session() });
      for (const news of onTheWay.slice(steps.length).flat()) page.hear(news);
      // One answer may show that an earlier round is missing too.
      for (let asked = 0; asked < 2; asked++)
        for (const news of page.askForMissing()) page.hear(news);
      page.playOut();

      const { lastRoundId, netResult, nextServerSeedHash: commitment } = server.session();
      const { balance } = server.wallet;
      expect(page.view).toMatchObject({
        balance,
        owed: 0,
        netResult,
        commitment,
        unfinished: [],
        isBehind: false,
      });
      expect([...page.results]).toEqual(
        expect.arrayContaining([...page.heardOf, ...(lastRoundId ? [lastRoundId] : [])]),
      );
      counts.results += page.results.size;
    };
    fc.assert(fc.property(evening, check), { seed: 21, numRuns: 250 });
    // Or a page that never showed a balance would pass.
    expect(counts.shown).toBeGreaterThan(4 * counts.unknown);
    expect(counts.results).toBeGreaterThan(400);
  });

  it('has the stake taken out though the stream’s copy, with no balance, came before the reply', () => {
    const server = new ServerModel({ isOutside: true, cards: ['TS', '9S', 'TH', 'TD'] });
    const page = new Page(server);
    server.ms += 100;
    const round = server.deal([1]);
    page.hear({ type: 'round', round: server.bareCopyOf(round) });
    expect(page.view.balance).toBeNull();
    page.hear({ type: 'round', round: server.copyOf(round) });
    expect(page.view.balance).toBe(100_000 - 102);
  });

  it('keeps the reply’s balance over that of a session which was read while the bet was being committed', () => {
    const server = new ServerModel({ cards: ['TS', '9S', 'TH', 'TD'] });
    const page = new Page(server);
    server.ms += 101;
    const session = server.session();
    server.ms -= 1;
    page.hear({ type: 'round', round: server.copyOf(server.deal([1])) });
    page.hear({ type: 'session', session });
    expect(page.view.balance).toBe(100_000 - 102);
  });

  it('keeps the table’s pace from the last bet, before any session has told of it', () => {
    const server = new ServerModel({ cards: ['AS', '9S', 'TH', 'TD'] });
    server.table.minRoundSeconds = 5;
    const page = new Page(server);
    server.ms += 100;
    page.hear({ type: 'round', round: server.copyOf(server.deal([1])) });
    page.playOut();
    const session = { ...page.view.session, betting: { reason: null }, policy: {} };
    const obstacleAfter = (ms) => obstacleToBet({ ...page.view, session }, 100, betAt + ms);
    const betAt = Date.parse(page.view.lastFinished.startedAt);
    const until = new Date(betAt + 5000).toISOString();
    expect([obstacleAfter(4999), obstacleAfter(5000)]).toEqual([
      { reason: 'too_soon', until },
      null,
    ]);
  });

  it('keeps a payout out of the balance and the net result until the cards have shown it', () => {
    const server = new ServerModel({ cards: ['AS', '9S', 'TH', 'TD'] });
    const page = new Page(server);
    server.ms += 100;
    const round = server.deal([1]);
    page.hear({ type: 'session', session: server.session() });
    expect(page.view).toMatchObject({ balance: 100_000, netResult: 0, phase: 'playing' });
    page.hear({ type: 'round', round: server.copyOf(round) });
    expect(page.view).toMatchObject({ balance: 100_000 - 102, netResult: 0 });
    page.playOut();
    expect(page.view).toMatchObject({ balance: 100_000 + 153, netResult: 153, phase: 'over' });
  });

  it('keeps a payout out of the bonus balance until the cards have shown it', () => {
    const server = new ServerModel({ isOutside: true, cards: ['TS', '9S', 'TH', 'TD'] });
    const page = new Page(server);
    const hear = (round, bonusBalance) => {
      server.credit();
      page.hear({ type: 'round', round: { ...server.copyOf(round), bonusBalance } });
    };
    server.ms += 100;
    hear(server.deal([1]), 898);
    page.playOut();
    hear(server.act(1), 1102);
    expect(page.view.bonusBalance).toBe(898);
    page.playOut();
    expect(page.view.bonusBalance).toBe(1102);
  });

  it('marks the balance as last known while the wallet does not answer, however late that news is', () => {
    const server = new ServerModel({ isOutside: true });
    const page = new Page(server);
    const unanswered = { type: 'session', session: server.session(null) };
    page.hear(unanswered);
    expect(page.view).toMatchObject({ balance: 100_000, isBalanceLastKnown: true });
    page.hear({ type: 'session', session: server.session() });
    page.hear(unanswered);
    expect(page.view).toMatchObject({ balance: 100_000, isBalanceLastKnown: false });
  });

  it('asks for an open round that has only a free chip, and so no stake', () => {
    const server = new ServerModel({ freeSeat: 1, cards: ['TS', '9S', 'TH', 'TD'] });
    const { id } = server.deal([1]);
    expect(new Page(server).heard.game.missingRoundIds).toEqual([id]);
  });

  it.each([130, 380, 650])(
    'takes at most 6% of a turn to deal seven seats, at %i ms a card',
    (beatMs) => {
      const tookAt = (turnSeconds) => {
        const server = new ServerModel({ cards: Array(16).fill('8S') });
        server.table.turnSeconds = turnSeconds;
        const page = new Page(server);
        page.hear({ type: 'round', round: server.copyOf(server.deal([1, 2, 3, 4, 5, 6, 7])) });
        const took = page.playOut(server.ms, beatMs) - server.ms;
        expect(page.view.myTurn).toMatchObject({ seat: 1 });
        return took;
      };
      expect(tookAt(20)).toBeLessThanOrEqual(1201);
      expect(tookAt(86_400)).toBeGreaterThan(15 * beatMs);
    },
  );

  it('has every chip on the felt from the first, side bets too', () => {
    const server = new ServerModel({ cards: Array(16).fill('8S') });
    const page = new Page(server);
    const round = server.copyOf(server.deal([1, 2]));
    round.events.splice(1, 0, { type: 'side_bet_placed', seat: 1, kind: 'pair', amount: 100 });
    page.hear({ type: 'round', round });
    expect(page.view.felt.seats).toMatchObject([{ sideBets: [{ stake: 100 }] }, { seat: 2 }]);
  });

  it('offers the next hand as soon as a stand is answered, at the slowest speed', () => {
    const server = new ServerModel({ cards: Array(16).fill('8S') });
    server.table.turnSeconds = 86_400;
    const page = new Page(server);
    page.hear({ type: 'round', round: server.copyOf(server.deal([1, 2])) });
    const dealtAt = page.playOut(server.ms, 650);
    page.hear({ type: 'round', round: server.copyOf(server.act(1)) });
    // It is the rest after the last card, which has long passed when a player presses.
    expect(page.playOut(dealtAt, 650) - dealtAt).toBeLessThanOrEqual(650);
    expect(page.view.myTurn).toMatchObject({ seat: 2 });
  });

  it.each([
    ['a ten', ['5S', 'KS', '6S', '7S'], [], 1],
    ['a nine', ['5S', '9S', '6S', '7S'], [], 0],
    ['an ace, while insurance is open', ['5S', 'AS', '6S', '7S'], [], 0],
    ['an ace, once it is answered', ['5S', 'AS', '6S', '7S'], [1], 1],
  ])('has the dealer peek or not under %s', (_, cards, choices, expected) => {
    const server = new ServerModel({ cards });
    const round = server.deal([1]);
    for (const choice of choices) server.act(choice);
    let peeks = 0;
    const page = new Page(server, (_page, { isPeeking }) => (peeks += isPeeking));
    page.hear({ type: 'round', round: server.copyOf(round) });
    page.playOut();
    expect(peeks).toBe(expected);
  });

  it('has the dealer peek before the player’s turn, and not after the decision', () => {
    const server = new ServerModel({ cards: ['TS', 'KS', '9S', '7S'] });
    const page = new Page(server);
    const story = [];
    page.check = (_, { isPeeking, myTurn }) =>
      story.push(...(isPeeking ? ['peek'] : []), ...(myTurn ? ['turn'] : []));
    page.hear({ type: 'round', round: server.copyOf(server.deal([1])) });
    page.playOut();
    page.hear({ type: 'round', round: server.copyOf(server.act(1)) });
    page.playOut();
    expect(story).toEqual(['peek', 'turn']);
  });

  const LATER = '2027-01-16T00:00:00.000Z';
  it.each([
    ['nothing else', {}, { reason: 'round_in_progress' }],
    ['the pace', { pacedUntil: LATER }, { reason: 'too_soon', until: LATER }],
    ['a round elsewhere', { otherRoundId: 'other' }, { reason: 'round_elsewhere' }],
    ['a limit', { tightestLimit: { remaining: 99 } }, { reason: 'limit_exceeded' }],
    [
      'a time-out',
      { ownExclusion: { kind: 'time_out', until: LATER } },
      { reason: 'player_blocked', exclusion: 'time_out', until: LATER },
    ],
  ])('gives the true obstacle while others play, if there is %s', (_, facts, expected) => {
    const server = new ServerModel({ cards: Array(16).fill('8S') });
    const page = new Page(server);
    page.hear({ type: 'round', round: server.copyOf(server.deal([3])) });
    const session = { ...page.view.session, betting: { reason: 'round_in_progress' }, ...facts };
    expect(obstacleToBet({ ...page.view, session }, 100, server.ms)).toMatchObject(expected);
  });
});
