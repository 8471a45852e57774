import { Readable } from 'node:stream';
import { readReplies } from '../../src/evidence/files/replies';
import { digestOf } from '../../src/evidence/receipt';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { createSigningKey } from '../../src/log/signing-key';
import { altered } from './alterations';
import {
  at,
  booksOf,
  commitment,
  entries,
  keyOf,
  mark,
  OPENING,
  playerId,
  saying,
  soloRound,
  verifyBeside,
} from './sample-books';
import { digest, exportOf, partFrom, signer } from './sample-log';
import { cashiers, replyOf } from './sample-replies';

const [first, second, third] = [1, 2, 3].map((n) => soloRound(n));

const verify = (log, books, replies, more) =>
  verifyBeside(log, books, {
    replies: replies.map((fields, index) => ({
      line: index + 1,
      fields: JSON.parse(JSON.stringify(fields)),
    })),
    ...more,
  });
const toldOf = async (...given) =>
  (await verify(...given)).told.filter((line) => line.startsWith('receipts'));
const sealedBefore = ([header, ...lines], second) => [
  { ...header, sealedBefore: at(second) },
  ...lines,
];

const OLDER = 'receipts~ The receipt on line 1 is authentic, but not covered: the export may be';
const MISSING = /^receipts! .*ha(s|ve) no such/;

it.each([
  [{ tableId: 'other' }, 'saw table other, playing six-deck for EUR; the log has table table-0,'],
  [{ gameId: 'other' }, 'playing other for EUR'],
  [{ currency: 'NOK' }, 'playing six-deck for NOK'],
  [{ terms: { mode: 'shared' } }, `saw a shared round; the log has a round of "${playerId}"`],
  [{ serverSeedHash: 'a' }, `saw the commitment a; the log has the commitment ${commitment(1)}`],
  [{ nextServerSeedHash: 'b' }, 'saw the next commitment b; the log has the next commitment'],
  [{ rules: {} }, `saw rules whose hash is ${digestOf(nodeHashes, {})}; the log has rules`],
])('says how the log differs from a receipt with %j', async (change, said) => {
  const result = await verify(exportOf([first]), null, [replyOf({ ...first, ...change }, 4)]);
  expect(result).toMatchObject({
    told: saying(said),
    findings: [{ check: 'receipts', file: 'receipts', line: 1, roundId: first.id }],
    receipts: { count: 1, agreed: 0, notCovered: 0 },
  });
});

it('holds two receipts of a round that the log lacks against each other', async () => {
  const [open, ended] = [replyOf(first, 4), replyOf(first)];
  const agreeing = await verify(exportOf([]), null, [ended, open]);
  expect(agreeing).toMatchObject({ told: saying(OLDER), receipts: { notCovered: 2 } });
  const other = replyOf(altered(first, ['events', 0, 'amount'], 200), 4);
  expect(await toldOf(exportOf([]), null, [ended, other])).toEqual(
    saying(
      `at event 0 the player saw "Seat 1 bets 2.00 EUR" at ${at(100)}, and 2.00 EUR staked in a round still open; their receipt on line 1 has "Seat 1 bets 1.00 EUR"`,
      OLDER,
    ),
  );
});

it('lets the next seed of an open round be replaced only if it never settled', async () => {
  const replaced = { ...first, nextServerSeedHash: 'b' };
  const failing = async (...replies) =>
    (await verify(exportOf([]), null, replies)).failed.includes('receipts');
  const voided = (record) => {
    const events = [...record.events.slice(0, 4), { seq: 4, at: at(105), type: 'round_voided' }];
    return replyOf({ ...record, events });
  };
  expect(await failing(replyOf(first, 4), voided(replaced))).toBe(false);
  expect(await failing(voided(first), voided(replaced))).toBe(true);
  expect(await failing(replyOf(first, 4), replyOf(replaced))).toBe(true);
});

describe('a round that the log lacks', () => {
  const elsewhere = (n, more) => soloRound(n, { tableId: 'elsewhere', ...more });
  const open = replyOf(second, 4);

  it.each([
    ['its seed was dealt as round twin', [{ ...elsewhere(2), id: 'twin' }]],
    ['it has their later round round-3', [elsewhere(3)]],
    ['it has their later round round-4', [soloRound(4)]],
    ['its round may still be open', [first, elsewhere(9)]],
  ])('and that was open is judged so: %s', async (said, records) => {
    expect(await toldOf(exportOf(records), null, [open])).toEqual(saying(said));
  });

  // Its end is at second 205.
  const ended = replyOf(soloRound(2, { nextServerSeedHash: 'unused' }));
  const beginningAt = (second) => elsewhere(second / 100, { waited: 0 });

  it.each([
    [OLDER, 'a round that began 2 s later', exportOf([beginningAt(207)])],
    [MISSING, 'a round that began 3 s later', exportOf([beginningAt(208), elsewhere(1)])],
    [OLDER, 'a header of 2 s later', sealedBefore(exportOf([]), 207)],
    [MISSING, 'a header of 3 s later', sealedBefore(exportOf([]), 208)],
    [MISSING, 'a header and a round of 1 s later', sealedBefore(exportOf([beginningAt(206)]), 206)],
    [OLDER, 'an early header, a minute on', sealedBefore(exportOf([beginningAt(265)]), 0)],
    [MISSING, 'an early header, past that', sealedBefore(exportOf([elsewhere(3), first]), 0)],
  ])('and that had ended gets %s beside %s', async (said, _, log) => {
    expect(await toldOf(log, null, [ended])).toEqual(saying(said));
  });

  it('is owed by a later mark, and by no export that may have left it out', async () => {
    const told = (second) => toldOf(exportOf([]), booksOf([mark(second, [])]), [ended]);
    expect([await told(207), await told(208)]).toEqual([saying(OLDER), saying(MISSING)]);

    const records = [first, third];
    const tail = partFrom(exportOf(records), 1);
    const history = { retired: [], fetchRound: async () => ({}) };
    expect(await toldOf(tail, null, [ended], { history })).toEqual(saying(MISSING));
    for (const log of [tail, exportOf(records, { filter: { playerId } })])
      expect(await toldOf(log, null, [ended])).toEqual(saying('the export is partial'));
  });
});

it('owes a cashier’s transfer to books that have gone on without it', async () => {
  const receipt = cashiers(entries.transfer(205, { id: 'lost' }));
  const told = (second) =>
    toldOf(exportOf([]), booksOf([...OPENING, entries.change(second)]), [receipt]);
  expect([await told(265), await told(266)]).toEqual([saying(OLDER), saying(MISSING)]);
});

describe('a receipt by a key that has leaked', () => {
  const key = createSigningKey(digest('successor'));
  const [old, next] = [signer, key].map(keyOf);
  const after = { retiredKey: old, verifierKey: next, rounds: 1, books: 2 };
  const later = entries.transfer(300, { id: 'later', balance: 2000 });
  const leaves = [
    ...OPENING,
    later,
    entries.change(150, { action: 'signing_key_replaced', after }),
  ];
  const lie = (record, by) => replyOf({ ...record, gameId: 'other' }, 4, by);
  const RETIRED = 'its key had been retired by then';

  it.each([
    ['a round within its reach', lie(first), 'the log has table'],
    ['a round past it', lie(second), RETIRED],
    ['a missing round from before', replyOf({ ...first, id: 'twin' }), MISSING],
    ['a missing round from after', replyOf({ ...second, id: 'twin' }), RETIRED],
    ['a transfer within its reach', cashiers({ ...OPENING[1], amount: 1 }), 'the books have a'],
    ['a transfer past it', cashiers({ ...later, amount: 1 }), RETIRED],
    ['a missing transfer from before', cashiers(entries.transfer(150, { id: 'x' })), MISSING],
    ['a missing transfer from after', cashiers(entries.transfer(151, { id: 'x' })), RETIRED],
    ['a round that its successor signed', lie(second, key), 'the log has table'],
  ])('accuses the host of %s only if the key was good then', async (_, reply, said) => {
    const [log, books] = [exportOf([first, second], { key }), booksOf(leaves, key)];
    expect(await toldOf(log, books, [reply], { keys: [`${old}@1,2`, next] })).toEqual(saying(said));
  });

  it('still agrees where it is true, and has its reach from the books if the auditor gives none', async () => {
    const replies = [replyOf(second), cashiers(later), lie(second)];
    const [log, books] = [exportOf([first, second], { key }), booksOf(leaves, key)];
    expect(await verify(log, books, replies, { keys: [old, next] })).toMatchObject({
      verdict: 'incomplete',
      receipts: { agreed: 2, notCovered: 1 },
    });
  });
});

it.each([
  ['staked', 1, 'staked does not follow'],
  ['endedAt', null, 'endedAt does not follow'],
  ['tableId', 'a b', 'tableId is not a word'],
  ['fairness.nextServerSeedHash', [commitment(2)], 'nextServerSeedHash is not text'],
  ['fairness.seatSeeds.0.seat', '1', 'seat is not'],
  ['fairness.seatSeeds.0.clientSeed', 'a 2:b', 'clientSeed is not'],
  ['gameId', 'other', 'does not say "table table-0 other EUR"'],
  ['receipt', 7, 'no valid signature'],
])('says why a reply whose %s is %j is not authentic', async (path, value, said) => {
  const reply = altered(replyOf(first), path.split('.'), value);
  expect(await toldOf(exportOf([first]), null, [reply])).toEqual(saying(said));
});

it('fails a solo reply that disowns its seat, even with totals to match', async () => {
  const reply = { ...altered(replyOf(first), ['seats', 0, 'mine'], false), staked: 0, paid: 0 };
  expect(await toldOf(exportOf([first]), null, [reply])).toEqual(saying('mine does not follow'));
});

it('names what the latest reply of a round vouches for', async () => {
  const { receipts } = await verify(exportOf([first]), null, [replyOf(first), replyOf(first, 4)]);
  const { seats, staked, paid } = first.players[0];
  expect(receipts.claims).toEqual([
    { roundId: first.id, playerId, seats, currency: 'EUR', staked, paid },
  ]);
});

describe('a reply that an SDK saved again', () => {
  const resaved = (reply, change) => JSON.parse(JSON.stringify(reply), change);
  const times = (change) => (name, value) =>
    value && ['at', 'endedAt'].includes(name) ? change(value) : value;
  const events = (absent) => (_, value) => (value?.type ? { ...absent, ...value } : value);
  const inRome = (time) => new Date(Date.parse(time) + 3_600_000).toISOString();
  const NIL = '00000000-0000-0000-0000-000000000000';
  const zeros = events({ position: 0, step: 0, seat: 0, hand: 0, amount: 0, grantId: NIL });

  it.each([
    ['+00:00 for Z', times((time) => time.replace('Z', '+00:00'))],
    ['an empty list for no cards', events({ cards: [] })],
    ['more digits', times((time) => time.replace('Z', '0000Z'))],
    ['no digits that are zero', times((time) => time.replace(/\.?0*Z/, 'Z'))],
    ['another offset', times((time) => inRome(time).replace('Z', '+01:00'))],
    ['null for what was absent', events({ card: null, seat: null, by: null })],
    ['0 for what was absent', zeros],
    ['nothing for what was null', (_, value) => value ?? undefined],
  ])('agrees with the log if it has %s', async (_, change) => {
    const replies = [replyOf(first, 4), replyOf(first)].map((reply) => resaved(reply, change));
    expect(await verify(exportOf([first]), null, replies)).toMatchObject({
      told: [],
      receipts: { agreed: 2 },
    });
  });

  const snakeCase = (name, value) => (name ? value : { receipt: value.receipt, table_id: 'a' });
  it.each([
    ['has lost its form or its offset', times((time) => time.replace('Z', ''))],
    ['has lost its form or its offset', times((time) => Date.parse(time) / 1000)],
    ['has lost its form or its offset', times((time) => time.replace('Z', '001Z'))],
    ['An SDK seems to have saved it again', times((time) => time.replace('Z', '+01:00'))],
    ['its fields were renamed', snakeCase],
  ])('fails with the cause: %s', async (said, change) => {
    const result = await verify(exportOf([first]), null, [resaved(replyOf(first), change)]);
    expect(result).toMatchObject({ told: saying(said), failed: ['receipts'] });
  });

  it.each([
    ['amount', 0],
    ['amount', null],
    ['hand', 1],
  ])('still fails if an event’s %s was changed to %j', async (field, value) => {
    const reply = altered(resaved(replyOf(first), zeros), ['events', 0, field], value);
    expect(await toldOf(exportOf([first]), null, [reply])).toEqual(saying('not authentic'));
  });
});

describe('a file of replies', () => {
  const read = (text) => Readable.from(readReplies(Readable.from([text]))).toArray();

  it('has its lines counted however they end', async () => {
    const replies = await read(['', '\n', '\r\n', '\r\r', ''].join('{"receipt":""}'));
    expect(replies.map(({ line }) => line)).toEqual([1, 2, 3, 5]);
  });

  it.each([
    ['{"items":[]}', 'it is a list'],
    ['{"code":"not_found"}', 'it is an error from the server'],
    ['{"Receipt":""}', 'its fields were renamed'],
    ['{"id":1}', 'save the whole reply'],
    [`{"receipt":"${'a'.repeat(2 ** 20)}"}`, 'over 1 MiB long'],
  ])('is refused with its cause (case %#)', async (text, cause) => {
    await expect(read(text)).rejects.toThrow(cause);
  });
});
