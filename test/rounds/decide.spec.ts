import { sixDeck } from '../../src/game/engine/games';
import { formatFor } from '../../src/evidence/formats';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { decide } from '../../src/rounds/decide/decide';
import { termsFor } from '../../src/tables/terms';
import { BUILT_IN } from '../../src/wallet/wallet-provider';
import { stackedShoe } from '../support/play';

const NOW = '2027-01-15T20:30:00.000Z';
const after = (seconds) => new Date(Date.parse(NOW) + seconds * 1000).toISOString();
const COMMITMENT = 'c'.repeat(64);
const [ada, bo] = ['ada', 'bo'].map((playerId) => ({
  playerId,
  sessionId: `${playerId}'s session`,
  tableId: 'roma',
  startedAt: NOW,
  maxBet: null,
}));

/** A table before its first bet. By default the deal gives 5 6 against a 9, and then a 2. */
function idle({ facts, terms, rules = sixDeck, cards = '5S 9D 6H 2C KD TS', ...more } = {}) {
  return {
    kind: 'playable',
    facts: {
      now: NOW,
      policy: null,
      isTableOpen: true,
      excluded: false,
      excludedUntil: null,
      lastBetAt: null,
      realityCheckDueAt: null,
      balance: 1000,
      ...facts,
    },
    instance: { roundId: null },
    round: {
      id: 'round',
      tableId: 'roma',
      currency: 'EUR',
      status: 'betting',
      deadline: null,
      endedAt: null,
      serverSeedHash: COMMITMENT,
      players: [],
      events: [],
    },
    config: {
      rules,
      terms: termsFor({ rules, seats: 3 }, { minBet: 100, maxBet: 2000, ...terms }),
    },
    format: { ...formatFor(rules), shoeOf: () => stackedShoe(cards) },
    serverSeed: new Uint8Array(32),
    provider: BUILT_IN,
    limits: [],
    usages: [],
    hasPassedSelfCheck: true,
    at: NOW,
    ...more,
  };
}

const bet = (request = {}, sender = ada) => ({
  type: 'bet',
  sender,
  request: { bets: [{ amount: 100 }], ...request },
});
const act = (action, step = 0, sender = ada) => ({
  type: 'action',
  sender,
  request: { action, step },
});
const staff = (type) => ({ type, keyId: null, reason: 'A test' });

/** The state after a command, with any facts changed. */
function played(state, command, facts = {}) {
  const { round } = decide(state, command);
  const at = facts.now ?? state.at;
  if (round.endedAt) return { kind: 'past', round, config: state.config };
  return {
    ...state,
    at,
    round,
    instance: { roundId: round.id },
    facts: { ...state.facts, ...facts },
  };
}

function refusalOf(state, command) {
  try {
    decide(state, command);
    return 'none';
  } catch (error) {
    return error.code ?? error;
  }
}

const shared = { terms: { mode: 'shared' } };
const withSideBets = { rules: { ...sixDeck, sideBets: USUAL_SIDE_BETS } };
const sideBet = (...sideBets) => bet({ bets: [{ amount: 100, sideBets }] });
const pair = { kind: 'pair', amount: 100 };
const dailyLimit = (kind, amount, staked, paid = 0) => ({
  limits: [{ kind, period: 'day', currency: 'EUR', amount }],
  usages: [{ period: 'day', currency: 'EUR', staked, paid, resetsAt: after(3600) }],
});
const cap = (amount, sessionLost) => ({
  facts: { policy: { sessionLossCaps: [{ currency: 'EUR', amount }] }, sessionLost },
});
const halting = { policy: { haltOnFault: true } };

it.each([
  ['nothing in its way', 'none', {}],
  ['an exclusion', 'player_blocked', { facts: { excluded: true } }],
  ['an exclusion that has just ended', 'none', { facts: { excluded: true, excludedUntil: NOW } }],
  ['a closed table', 'table_closed', { facts: { isTableOpen: false } }],
  ['stopped logs', 'table_closed', { facts: { ...halting, isLogStopped: true } }],
  ['a failed self-check', 'table_closed', { facts: halting, hasPassedSelfCheck: false }],
  ['a failed self-check and no policy', 'none', { hasPassedSelfCheck: false }],
  ['a round at another table', 'round_in_progress', { facts: { openElsewhere: 'other' } }],
  ['a reality check', 'reality_check_due', { facts: { realityCheckDueAt: NOW } }],
  [
    'a bet just before',
    'too_soon',
    { terms: { minRoundSeconds: 5 }, facts: { lastBetAt: after(-4) } },
  ],
  [
    'a bet long enough before',
    'none',
    { terms: { minRoundSeconds: 5 }, facts: { lastBetAt: after(-5) } },
  ],
  ['the policy’s pace', 'too_soon', { facts: { policy: { minRoundSeconds: 5 }, lastBetAt: NOW } }],
  ['a balance one too low', 'insufficient_funds', { facts: { balance: 99 } }],
  ['no wallet', 'insufficient_funds', { facts: { balance: null } }],
  ['just enough money', 'none', { facts: { balance: 100 } }],
  ['a stake limit that leaves 99', 'limit_exceeded', dailyLimit('stake', 500, 401, 401)],
  ['a stake limit that leaves 100', 'none', dailyLimit('stake', 500, 400)],
  ['a loss limit that a win has freed', 'none', dailyLimit('loss', 500, 900, 500)],
  ['a session cap that leaves 99', 'limit_exceeded', cap(500, 401)],
  ['a session cap that leaves 100', 'none', cap(500, 400)],
])('a bet with %s gets %s', (_, code, options) => {
  expect(refusalOf(idle(options), bet())).toBe(code);
});

it.each([
  ['is below the least', 'invalid_bet', {}, bet({ bets: [{ amount: 98 }] })],
  ['is above the greatest', 'invalid_bet', {}, bet({ bets: [{ amount: 2002 }] })],
  ['is off the step', 'invalid_bet', {}, bet({ bets: [{ amount: 101 }] })],
  [
    'is on a seat that the table lacks',
    'invalid_bet',
    {},
    bet({ bets: [{ seat: 4, amount: 100 }] }),
  ],
  [
    'names a seat twice',
    'invalid_request',
    {},
    bet({ bets: Array(2).fill({ seat: 1, amount: 100 }) }),
  ],
  ['takes too many seats', 'invalid_bet', shared, bet({ bets: Array(2).fill({ amount: 100 }) })],
  ['passes the session’s cap', 'invalid_bet', {}, bet({}, { ...ada, maxBet: 98 })],
  ['names another commitment', 'stale_seed', {}, bet({ serverSeedHash: 'd'.repeat(64) })],
  ['names the commitment', 'none', {}, bet({ serverSeedHash: COMMITMENT })],
  ['has a side bet that the game lacks', 'invalid_bet', {}, sideBet(pair)],
  ['has a side bet', 'none', withSideBets, sideBet(pair)],
  ['has a side bet twice', 'invalid_request', withSideBets, sideBet(pair, pair)],
  ['has too large a side bet', 'invalid_bet', withSideBets, sideBet({ ...pair, amount: 201 })],
])('a bet that %s gets %s', (_, code, options, command) => {
  expect(refusalOf(idle(options), command)).toBe(code);
});

it('draws no card for a bet that it refuses', () => {
  const shoeOf = jest.fn();
  const state = idle({ facts: { balance: 0 } });
  expect(refusalOf({ ...state, format: { ...state.format, shoeOf } }, bet())).toBe(
    'insufficient_funds',
  );
  expect(shoeOf).not.toHaveBeenCalled();
});

describe('after a shared round', () => {
  const seatHolders = [{ playerId: 'ada', seats: [2] }];
  const since = (seconds, terms) =>
    idle({
      terms: { mode: 'shared', maxSeatsPerPlayer: 3, ...terms },
      facts: { lastEndedAt: after(-seconds), seatHolders },
    });
  const on = (seats, sender) => bet({ bets: seats.map((seat) => ({ seat, amount: 100 })) }, sender);
  const seatsGiven = (state, command) => decide(state, command).round.players.at(-1).seats;

  it.each([
    ['at once', 'seat_taken', since(0)],
    ['late in the betting window', 'seat_taken', since(14.999)],
    ['after the betting window', 'none', since(15)],
    ['early in a long window', 'seat_taken', since(29, { bettingSeconds: 600 })],
    ['after 30 seconds of a long window', 'none', since(30, { bettingSeconds: 600 })],
    ['after the clock has stepped back', 'none', since(-3600)],
    ['once its player has moved', 'none', played(since(0), on([1], ada))],
  ])('a rival’s bet on a held seat %s gets %s', (_, code, state) => {
    expect(refusalOf(state, on([2], bo))).toBe(code);
  });

  it('gives a held seat to its player first, and to nobody else', () => {
    expect(seatsGiven(since(0), bet())).toEqual([2]);
    expect(seatsGiven(since(0), on([undefined, undefined], bo))).toEqual([1, 3]);
    expect(refusalOf(since(0), on([undefined, undefined, undefined], bo))).toBe('seat_taken');
  });
});

describe('in an open round', () => {
  const solo = (facts, more) => ({ ...played(idle(), bet(), facts), ...more });
  const betting = (facts) => played(idle(shared), bet(), facts);

  it.each([
    ['a second bet', 'round_in_progress', solo(), bet()],
    ['a second bet at a shared table', 'round_in_progress', betting(), bet()],
    ['another player’s bet', 'none', betting(), bet({}, bo)],
    ['a late bet', 'round_in_progress', betting({ now: after(15) }), bet({}, bo)],
    [
      'a bet on a taken seat',
      'seat_taken',
      betting(),
      bet({ bets: [{ seat: 1, amount: 100 }] }, bo),
    ],
    ['an action before the deal', 'not_your_turn', betting(), act('hit')],
    ['an action at another step', 'stale_step', solo(), act('hit', 1)],
    ['an action that is not offered', 'action_not_allowed', solo(), act('split')],
    ['a stranger’s action', 'not_found', solo(), act('hit', 0, bo)],
    [
      'an action from another table',
      'forbidden',
      solo(),
      act('hit', 0, { ...ada, tableId: 'oslo' }),
    ],
    ['a double without the money', 'insufficient_funds', solo({ balance: 99 }), act('double')],
    [
      'a double past a limit',
      'limit_exceeded',
      solo({}, dailyLimit('stake', 150, 100)),
      act('double'),
    ],
    ['an excluded player’s double', 'player_blocked', solo({ excluded: true }), act('double')],
    ['an excluded player’s hit', 'none', solo({ excluded: true }), act('hit')],
    ['an early finish', 'not_idle', solo({ now: after(599) }), staff('finish')],
    ['a finish after ten minutes', 'none', solo({ now: after(600) }), staff('finish')],
  ])('%s gets %s', (_, code, state, command) => {
    expect(refusalOf(state, command)).toBe(code);
  });

  it('does nothing for an action that it has already taken', () => {
    expect(decide(played(solo(), act('hit')), act('hit'))).toBeNull();
  });

  it('refuses a new action and a void once it has settled', () => {
    const settled = played(solo(), act('stand'));
    expect([act('hit', 1), staff('void')].map((command) => refusalOf(settled, command))).toEqual([
      'round_over',
      'round_over',
    ]);
    expect([bet(), act('stand')].map((command) => decide(settled, command))).toEqual([null, null]);
  });
});
