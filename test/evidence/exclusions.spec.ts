import { Exclusions } from '../../src/verifier/cross-check/exclusions';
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
import { exportOf } from './sample-log';

// Its bet is at second 100, and it stands at second 105.
const round = soloRound(1);

const excluded = (second, until = null, { id = 'x', ...more } = {}) =>
  entries.change(second, {
    subject: 'player',
    subjectId: playerId,
    action: 'excluded',
    after: { id, until: until && at(until) },
    ...more,
  });
const lifted = (second, until, more) =>
  excluded(second, until, { action: 'exclusion_lifted', ...more });
const allPlay = (second, status) => entries.change(second, { after: { status } });
const table = (second, status, subjectId = round.tableId) =>
  entries.change(second, { subject: 'table', subjectId, after: { status } });

const toldOf = async (leaves, opening = OPENING) =>
  (await verifyBeside(exportOf([round]), booksOf([...opening, ...leaves, mark(900, [round])])))
    .told;

const EXCLUDED = `exclusions! events[0]: "${playerId}" staked at ${at(100)}, during exclusion x`;
const CLOSED = /^exclusions! events\[0\]: .* while all play was closed/;

it.each([
  ['an exclusion with no end', [excluded(99.999)], [EXCLUDED]],
  ['an exclusion that ends later', [excluded(50, 100.001)], [EXCLUDED]],
  ['an exclusion that has just ended', [excluded(50, 100)], []],
  ['an exclusion of the same moment', [excluded(100)], []],
  ['an exclusion that began in mid-round', [excluded(101)], []],
  ['another player’s exclusion', [excluded(50, null, { subjectId: 'other' })], []],
  ['a lifted exclusion', [excluded(50), lifted(60, 60)], []],
  ['a lifted exclusion that runs on', [excluded(50), lifted(60, 200)], [EXCLUDED]],
  ['an exclusion that was lifted afterwards', [excluded(50), lifted(200, 200)], [EXCLUDED]],
  [
    'the lifting of another',
    [excluded(50), excluded(51, null, { id: 'y' }), lifted(60, 60, { id: 'y' })],
    [EXCLUDED],
  ],
  ['closed play', [allPlay(50, 'closed')], [CLOSED]],
  ['play that was closed twice', [allPlay(50, 'closed'), allPlay(99, 'closed')], [CLOSED]],
  ['another change to closed play', [allPlay(50, 'closed'), entries.change(60)], [CLOSED]],
  [
    'play that reopened afterwards',
    [allPlay(50, 'closed'), allPlay(101, 'open'), allPlay(200, 'closed')],
    [CLOSED],
  ],
  ['reopened play', [allPlay(50, 'closed'), allPlay(100, 'open')], []],
  ['a closing that may not have committed', [allPlay(90, 'closed')], [/^exclusions\? .*under way/]],
  [
    'its closed table',
    [table(50, 'closed'), allPlay(60, 'open')],
    [/^exclusions! .*table table-0 was closed/],
  ],
  ['another closed table', [table(50, 'closed', 'other')], []],
])('holds a bet against %s', async (_, leaves, said) => {
  expect(await toldOf(leaves)).toEqual(saying(...said));
});

it('only warns of a bet from before the books began', async () => {
  const carried = [...OPENING, allPlay(50, 'closed')].map((entry) => ({
    ...entry,
    beforeUpgrade: true,
  }));
  expect(await toldOf([], [entries.upgrade(200), ...carried])).toEqual(
    saying(/^exclusions\? .*before the upgrade/),
  );
});

it('holds each stake against its own player’s exclusions, and only bets against closings', () => {
  const events = [
    { type: 'bet_placed', seat: 1, amount: 100 },
    { type: 'side_bet_placed', seat: 1, amount: 10 },
    { type: 'bet_placed', seat: 2, amount: 100 },
    ...['insure', 'split', 'double'].map((action) => ({
      type: 'action_taken',
      action,
      seat: 1,
      amount: 50,
    })),
    { type: 'action_taken', action: 'hit', seat: 1, amount: 0 },
    { type: 'hand_settled', seat: 1, amount: 400 },
  ].map((event, seq) => ({ ...event, seq, at: at(100) }));
  const players = [
    { playerId: 'other', seats: [2] },
    { playerId, seats: [1] },
  ];
  function breachedBy(entry) {
    const earlier = new Exclusions();
    earlier.add(entry);
    const later = new Exclusions(JSON.parse(JSON.stringify(earlier.saved())));
    return [...later.findBreaches({ ...round, players, events })].map(({ found }) => found.field);
  }
  const fields = (...seqs) => seqs.map((seq) => `events[${seq}]`);

  expect(breachedBy(excluded(50))).toEqual(fields(0, 1, 3, 4, 5));
  expect(breachedBy(allPlay(50, 'closed'))).toEqual(fields(0, 1, 2));
  expect(breachedBy(table(50, 'closed'))).toEqual(fields(0, 1, 2));
});
