import {
  at,
  booksOf,
  entries,
  mark,
  OPENING,
  playerId,
  saying,
  soloRound,
  verifyBeside,
} from './sample-books';
import { exportOf, partFrom } from './sample-log';

const DAY = 86_400;
/** Round `n` is bet at second `100 n`. */
const chip = (n, more) => soloRound(n, { grantId: 'g', ...more });
const hasPushed = ({ events }) => events.some(({ outcome }) => outcome === 'push');
const many = Array.from({ length: 60 }, (_, n) => chip(n + 1));
const [used, pushed] = [many.filter((round) => !hasPushed(round)), many.find(hasPushed)];
const voided = (round) => ({
  ...round,
  status: 'void',
  endedAt: round.startedAt,
  void: { reason: 'A fault', keyId: null },
  players: [{ ...round.players[0], staked: 0, paid: 0 }],
  events: [
    round.events[0],
    {
      seq: 1,
      at: round.startedAt,
      type: 'hand_settled',
      seat: 1,
      hand: 0,
      outcome: 'void',
      amount: 0,
    },
    { seq: 2, at: round.startedAt, type: 'round_voided' },
  ],
});

const granted = (terms, subjectId = playerId) =>
  entries.change(2, {
    subject: 'player',
    subjectId,
    action: 'granted',
    after: {
      id: 'g',
      currency: 'EUR',
      amount: 100,
      count: 1,
      tableIds: null,
      createdAt: at(2),
      expiresAt: at(DAY),
      ...terms,
    },
  });
const cancelled = (second, id = 'g') =>
  entries.change(second, {
    subject: 'player',
    subjectId: playerId,
    action: 'grant_cancelled',
    after: { id },
  });

/** The sample rounds are not neighbours, so their gaps are left out. */
const toldIn = ({ told }) => told.filter((line) => !/^(gaps!|books\?)/.test(line));
const verify = (records, leaves) =>
  verifyBeside(exportOf(records), booksOf([...OPENING, ...leaves]));
const toldOf = async (records, leaves) =>
  toldIn(await verify(records, [...leaves, mark(9000, records)]));
const failing = (cause) => [
  expect.stringMatching(
    new RegExp(`^grants! events\\[0\\].grantId: the free chip .*, which ${cause}`),
  ),
];

it.each([
  ['its grant', [granted()]],
  ['a grant for its table', [granted({ tableIds: ['other', 'table-0'] })]],
  ['a grant of the same moment', [granted({ createdAt: at(100) })]],
  ['a grant that expired in mid-round', [granted({ expiresAt: at(100.001) })]],
  ['a grant that was cancelled at the same moment', [granted(), cancelled(100)]],
  ['the cancellation of another grant', [granted(), cancelled(50, 'other')]],
])('passes a chip with %s', async (_, leaves) => {
  expect(await toldOf([chip(1)], leaves)).toEqual([]);
});

it.each([
  ['no grant', [granted({ id: 'other' })], 'is not in the books'],
  ['a malformed grant', [granted({ count: '1' })], 'is not in the books'],
  ['another player’s grant', [granted({}, 'other')], 'belongs to "other"'],
  ['another value', [granted({ amount: 50 })], 'has chips of 0.50 EUR, and not of 1.00 EUR'],
  ['another currency', [granted({ currency: 'FUN' })], 'is in "FUN"'],
  ['another table', [granted({ tableIds: ['other'] })], 'is not for the table table-0'],
  ['a later grant', [granted({ createdAt: at(100.001) })], 'was made only at'],
  ['an expired grant', [granted({ expiresAt: at(100) })], 'expired at'],
  ['a cancelled grant', [granted(), cancelled(99.999)], 'was cancelled at'],
  [
    'a grant that was cancelled twice',
    [granted(), cancelled(50), cancelled(200)],
    'was cancelled at',
  ],
])('fails a chip with %s', async (_, leaves, cause) => {
  expect(await toldOf([chip(1)], leaves)).toEqual(failing(cause));
});

it('fails a chip whose grant follows the mark of its round', async () => {
  const records = [chip(1)];
  expect(await toldOf(records, [mark(200, records), granted()])).toEqual(
    failing('is not in the books'),
  );
});

it('counts the chips that were won or lost, in any order of sealing', async () => {
  const [first, second, third] = used;
  const returned = [pushed, voided(chip(70))];
  const leaves = [granted({ count: 2 })];
  expect(await toldOf([first, second, ...returned], leaves)).toEqual([]);
  expect(await toldOf([...returned, first, second, third], leaves)).toEqual(
    failing('had no chip left'),
  );
});

it('fails even a chip that returns, once a mark has shown its grant used up', async () => {
  expect(await toldOf([used[0], pushed], [granted(), mark(200, [used[0]])])).toEqual(
    failing('.* is used up'),
  );
});

it('fails a round that holds more chips than were left, though they return', async () => {
  const round = voided(chip(1));
  const [bet, settled, end] = round.events;
  const events = [bet, { ...bet, seat: 2 }, settled, { ...settled, seat: 2 }, end].map(
    (event, seq) => ({ ...event, seq }),
  );
  const terms = { ...round.terms, seats: 2, maxSeatsPerPlayer: 2 };
  const both = { ...round, terms, events, players: [{ ...round.players[0], seats: [1, 2] }] };
  const table = entries.table_version(1, { terms });
  expect(await toldOf([both], [table, granted({ count: 2 })])).toEqual([]);
  expect(await toldOf([both], [table, granted()])).toEqual(
    saying(/^grants! events\[1\].*seat 2.*had no chip left/),
  );
});

it('blames no chip while one log is behind the other', async () => {
  const records = used.slice(0, 2);
  const [before, after] = [[mark(50, [])], [granted({ count: 2 }), mark(9000, records)]];
  expect(toldIn(await verify(records, before))).toEqual(saying('books~ The books cover'));
  expect(toldIn(await verify(records.slice(0, 1), [...before, ...after]))).toEqual([]);
});

it('goes on from any mark as if it had not stopped', async () => {
  const records = used.slice(0, 3);
  const marks = [0, 1, 2, 3].map((size) => mark(100 * size + 50, records.slice(0, size)));
  const leaves = [...OPENING, granted({ count: 2 }), ...marks];
  const resume = (from) => ({
    resumeState: { from, onEntry() {}, onRound() {}, onUncovered() {} },
  });
  for (const { size } of marks.slice(0, 3)) {
    // The first run's books end with entries that no mark covers, and its log is ahead of them.
    const early = [...leaves.slice(0, 4 + size), granted({ count: 9 })];
    const first = await verifyBeside(
      exportOf(records),
      booksOf(early),
      resume({ rounds: 0, entries: 0, markedAt: null }),
    );
    const saved = JSON.parse(JSON.stringify(first.crossCheck.saved()));
    const second = await verifyBeside(
      partFrom(exportOf(records), saved.rounds),
      partFrom(booksOf(leaves), saved.entries),
      resume(saved),
    );
    expect([toldIn(first), toldIn(second)]).toEqual([[], failing('.* is used up')]);
  }
});

it('forgets a grant that is used up or long over, and then calls its chip unchecked', async () => {
  const others = [
    granted({ id: 'expired' }),
    granted({ id: 'cancelled', expiresAt: at(99 * DAY) }),
    cancelled(3, 'cancelled'),
    granted({ id: 'just expired', expiresAt: at(10 * DAY) }),
  ];
  const records = [chip(1), chip(2, { grantId: 'expired' })];
  const result = await verify(records, [
    granted(),
    ...others,
    mark(40 * DAY, records.slice(0, 1)),
    mark(40 * DAY, records),
  ]);
  expect(result.crossCheck.saved().grants.byId.map(([id]) => id)).toEqual(['just expired']);
  expect(toldIn(result)).toEqual(saying(/^grants~ .* over 31 days ago/));
});

it('forgets no grant for a mark in the future', async () => {
  const far = 1e5 * DAY;
  expect(await toldOf([chip(1)], [granted({ expiresAt: at(far / 2) }), mark(far, [])])).toEqual([]);
});
