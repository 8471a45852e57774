import { mismatchesInEntry } from '../../src/evidence/books';
import { createSigningKey } from '../../src/log/signing-key';
import { Balances } from '../../src/verifier/cross-check/balances';
import { Findings } from '../../src/verifier/findings';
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

const rounds = [1, 2, 3].map((n) => soloRound(n));
const [first, second, third] = rounds;
const netOf = (records) =>
  records.reduce((sum, { players: [{ paid, staked }] }) => sum + paid - staked, 0);

const verify = (records, leaves, more) => verifyBeside(exportOf(records), booksOf(leaves), more);
/** With these entries, and a mark that covers all the rounds. */
const toldOf = async (records, ...more) =>
  (await verify(records, [...OPENING, ...more, mark(9000, records)])).told;
const checksOf = ({ checks }) =>
  checks.map(({ name }) => name).filter((_, place, all) => place > all.indexOf('payouts'));
const beforeUpgrade = (entry) => ({ ...entry, beforeUpgrade: true });

it('names only the checks that it could make', async () => {
  const books = booksOf([...OPENING, mark(400, rounds)]);
  const whole = await verifyBeside(exportOf(rounds), books);
  expect([whole.told, checksOf(whole), whole.books]).toEqual([
    [],
    ['books', 'software', 'terms', 'clocks', 'exclusions', 'grants', 'gaps', 'balances'],
    {
      size: 3,
      coveredRounds: 3,
      upgradedAt: null,
      balances: [{ playerId, currency: 'EUR', balance: 1000 + netOf(rounds) }],
    },
  ]);

  const part = exportOf(rounds, { filter: { playerId }, keep: (_, index) => index !== 1 });
  const selective = await verifyBeside(part, books);
  expect([selective.told, checksOf(selective)]).toEqual([
    [],
    ['books', 'software', 'terms', 'clocks', 'exclusions', 'grants'],
  ]);
  const unmarked = await verify(rounds, OPENING);
  expect([unmarked.told, checksOf(unmarked), unmarked.books.balances]).toEqual([
    saying("books~ The books cover the log's first 0 rounds of 3."),
    ['software'],
    null,
  ]);
  expect(checksOf(await verifyBeside(exportOf(rounds)))).toEqual([]);
});

describe('an entry', () => {
  it.each(Object.keys(entries))('of the type %s must have each of its fields', (type) => {
    const entry = entries[type](0);
    expect(mismatchesInEntry(entry)).toEqual([]);
    for (const field of Object.keys(entry))
      expect(mismatchesInEntry({ ...entry, [field]: [] })).toMatchObject([{ field }]);
  });

  it('of a later release needs only its time, and one that is malformed counts for nothing', async () => {
    expect(await toldOf(rounds, { type: 'jackpot', at: at(2) })).toEqual([]);
    const books = [...OPENING, entries.transfer(2, { amount: 0.5 }), mark(400, rounds)];
    expect(await verify(rounds, books)).toMatchObject({
      findings: [{ check: 'books', file: 'books', line: 4, index: 2, field: 'amount' }],
      isAsSigned: true,
    });
  });

  it('that was changed after signing fails the books, and so does a filter', async () => {
    const books = booksOf([...OPENING, mark(400, rounds)]);
    expect(
      await verifyBeside(exportOf(rounds), altered(books, [1, 'entry', 'version'], 2)),
    ).toMatchObject({
      told: [expect.stringMatching(/^books! .*signed root: one was altered$/)],
      findings: [{ file: 'books', line: null }],
      isAsSigned: false,
    });
    expect((await verifyBeside(exportOf(rounds), books.slice(0, -1))).told).toEqual(
      saying('announces 3 entries, and the file holds 2', 'missing or out of place', 'books~'),
    );
    await expect(
      verifyBeside(exportOf(rounds), altered(books, [0, 'filter'], { playerId })),
    ).rejects.toThrow('no filter but fromIndex');
  });
});

describe('a mark', () => {
  it('must note this very log, and never a shorter one than the last did', async () => {
    const other = 'books! rootHash: the books note another round log of size 1';
    expect(await toldOf(rounds, mark(150, [first]), mark(250, [first]))).toEqual([]);
    expect(await toldOf(rounds, mark(150, [second]))).toEqual(saying(other));
    expect(await toldOf(rounds, mark(250, [first, second]), mark(260, [first]))).toEqual(
      saying(other),
    );
  });

  it('past the export’s end leaves all after it unread, but for the seeds replaced', async () => {
    const books = [
      ...OPENING,
      mark(150, [first]),
      entries.transfer(160, { balance: 5 }),
      mark(400, rounds),
      entries.seed_replaced(500, { playerId: null }),
      mark(600, [first]),
    ];
    expect((await verify([first], books)).told).toEqual([
      `seeds? The seed committed to as a at table table-0 was replaced by b at ${at(500)}.`,
      'books? The books note 3 rounds, and this export of the log ends at 1. The balances shown are those after round 1.',
    ]);
  });
});

it('holds the last rounds of an older log against books that go further', async () => {
  const books = (records) => [
    ...OPENING,
    mark(150, [first]),
    entries.transfer(350, { id: 'next', balance: 2000 + netOf(rounds) }),
    mark(400, [...records, third]),
  ];
  const honest = await verify([first, second], books([first, second]));
  expect(honest).toMatchObject({ verdict: 'verified', books: { coveredRounds: 2 } });
  const during = [
    ...OPENING,
    mark(150, [first]),
    entries.transfer(160, { id: 'next', balance: 1 }),
    mark(400, [first, second, third]),
  ];
  expect(await verify([first, second], during)).toMatchObject({
    verdict: 'incomplete',
    unchecked: [{ check: 'balances' }],
  });
  const forged = [first, soloRound(2, { terms: { ...first.terms, maxBet: 1000 } })];
  expect((await verify(forged, books(forged))).failed).toEqual(['terms']);
});

describe('a gap', () => {
  const replaced = (from, to, more) =>
    entries.seed_replaced(150, { from: commitment(from), to: commitment(to), ...more });
  const gapsIn = async (...given) => (await toldOf(...given)).filter((line) => /^gaps/.test(line));
  const DROPPED = `gaps! serverSeedHash: it was dealt from ${commitment(3)}, but round round-1 before it committed to ${commitment(2)}: a round may have been dropped`;

  it.each([
    ['nothing', [], [DROPPED]],
    ['a replacement', [replaced(2, 3)], []],
    ['two replacements', [replaced(2, 9), replaced(9, 3)], []],
    ['replacements in a loop', [replaced(2, 9), replaced(9, 2)], [DROPPED]],
    ['that of an edited row', [replaced(2, 3, { edited: true })], [DROPPED]],
    ['that of another player', [replaced(2, 3, { playerId: 'other' })], [DROPPED]],
    ['that of a shared table', [replaced(2, 3, { playerId: null })], [DROPPED]],
  ])('beside %s in the books', async (_, more, told) => {
    expect(await gapsIn([first, third], ...more)).toEqual(told);
  });

  it('is none where neighbours were sealed out of order, or one began as the last ended', async () => {
    for (const order of ['132', '213', '231', '312', '321'])
      expect(await gapsIn([...order].map((n) => rounds[n - 1]))).toEqual([]);
    expect(await gapsIn([second, soloRound(1, { waited: 100 })])).toEqual([]);
    expect(await gapsIn([second, soloRound(1, { waited: 101 })])).toHaveLength(1);
  });

  it('is laid on the later round, whichever was sealed first', async () => {
    expect(await gapsIn([third, first])).toEqual(
      saying(`from ${commitment(3)}, but no round before it committed to that`),
    );
  });

  it('cannot be hidden in a loop of rounds that all have one time', async () => {
    const timeless = (n, next) =>
      JSON.parse(
        JSON.stringify(soloRound(n, { nextServerSeedHash: commitment(next) })).replace(
          /2026-03-01T[^"]*/g,
          at(500),
        ),
      );
    expect(await gapsIn([first, timeless(5, 5)])).toHaveLength(1);
    for (const loop of [
      [timeless(5, 6), timeless(6, 7), timeless(7, 5)],
      [timeless(6, 7), timeless(5, 6), timeless(7, 5)],
    ])
      expect(await gapsIn([first, ...loop])).toHaveLength(1);
  });

  it('is only a warning past the last mark', async () => {
    const { told } = await verify([first, third], [...OPENING, mark(150, [first])]);
    expect(told).toEqual([DROPPED.replace('!', '?'), ...saying('first 1 rounds of 2')]);
  });

  describe('in an upgraded database', () => {
    const recovery = (second) => entries.change(second, { action: 'recovered' });
    const afterUpgrade = async (second, old, later = []) => {
      const carried = [entries.upgrade(second), ...[...OPENING, ...old].map(beforeUpgrade)];
      return (await verify([first, third], [...carried, ...later, mark(400, [first, third])])).told;
    };
    const EXCUSED = `${DROPPED.replace('!', '?')} (before the upgrade)`;

    it('is excused if it was dealt before the upgrade', async () => {
      expect(await afterUpgrade(301, [])).toEqual([EXCUSED]);
      expect(await afterUpgrade(300, [])).toEqual([DROPPED]);
    });

    it('is excused by a recovery between the last round and the upgrade, and by no other', async () => {
      const noted = 'seeds? Every unused seed was replaced by a recovery';
      expect(await afterUpgrade(200, [recovery(105)])).toEqual(saying(noted, EXCUSED));
      expect(await afterUpgrade(200, [recovery(104)])).toEqual(saying(DROPPED, noted));
      expect(await afterUpgrade(200, [recovery(250)])).toEqual([DROPPED]);
      expect(await afterUpgrade(200, [entries.change(150)])).toEqual([DROPPED]);
      expect(await afterUpgrade(200, [], [recovery(150)])).toEqual([DROPPED]);
    });
  });
});

it('takes an upgrade only at the head of the books, and not dated ahead of the first mark', async () => {
  const late = 'books! beforeUpgrade: only the first entries';
  const told = async (...leaves) => (await verify([], leaves)).told;
  const old = beforeUpgrade(entries.change(0));
  expect(await told(entries.upgrade(400), old, mark(100, []), mark(50, []))).toEqual([]);
  expect(await told(entries.upgrade(401), mark(100, []))).toEqual(saying('dated after the first'));
  expect(await told(entries.upgrade(1e9), mark(1e9, []))).toEqual(saying('or in the future'));
  expect(await told(old)).toEqual(saying(late));
  expect(await told(entries.upgrade(0), entries.change(1), old)).toEqual(saying(late));
  const second = await verify([], [entries.change(1), entries.upgrade(0), mark(100, [])]);
  expect(second).toMatchObject({ told: saying(late), books: { upgradedAt: null } });
});

describe('a timeout', () => {
  const early = (waited) => [soloRound(1, { by: 'timeout', waited })];
  const finished = (fromSeq, more) =>
    entries.change(800, { action: 'finished', subjectId: 'round-1', after: { fromSeq }, ...more });
  const EARLY = 'events[4].at: the timer ended after 19.999 s, and the table allows 20';
  const FALSE_FINISH = 'no turn had been idle for 600 s';

  it('must have waited, unless the books say that the clock stepped back', async () => {
    expect(await toldOf(early(20))).toEqual([]);
    expect(await toldOf(early(19.999))).toEqual([`clocks! ${EARLY}`]);
    expect(await toldOf(early(19.999), entries.clock_step(120))).toEqual([
      `clocks? ${EARLY}; the books say that the clock had stepped back`,
    ]);
    const upgraded = [entries.upgrade(200), ...OPENING, mark(400, early(19.999))];
    expect((await verify(early(19.999), upgraded)).told).toEqual([
      `clocks? ${EARLY} (before the upgrade)`,
    ]);
  });

  it('may be a finish, after ten idle minutes and with no decision of the player’s', async () => {
    const terms = { ...first.terms, turnSeconds: 3600 };
    const told = (waited, entry, by = 'timeout') =>
      toldOf([soloRound(1, { by, waited, terms })], entries.table_version(2, { terms }), entry);
    const called = 'the timer ended';
    expect(await told(600, finished(4))).toEqual([]);
    expect(await told(599, finished(4))).toEqual(saying(FALSE_FINISH, called));
    expect(await told(600, finished(4), 'player')).toEqual(saying(FALSE_FINISH));
    for (const fromSeq of [0, 5, 99])
      expect(await told(600, finished(fromSeq))).toEqual(saying(FALSE_FINISH, called));
    for (const entry of [finished('4'), finished(4, { action: 'voided' })])
      expect(await told(600, entry)).toEqual(saying(called));
  });
});

describe('a balance', () => {
  const later = (second, balance, more) =>
    entries.transfer(second, { id: 'next', kind: 'withdrawal', amount: 10, balance, ...more });
  const afterRounds = (count) => 990 + netOf(rounds.slice(0, count));

  it('may or may not have a table’s last round in it, and must have all before', async () => {
    const stated = [0, 1, 2, 3].map(afterRounds);
    expect(new Set(stated).size).toBe(4);
    const passes = async (second, balance, more) =>
      (await toldOf(rounds, later(second, balance, more))).length === 0;
    const passing = (second) => Promise.all(stated.map((balance) => passes(second, balance)));
    expect(await passing(204)).toEqual([true, true, false, false]);
    expect(await passing(205)).toEqual([false, true, true, false]);
    expect(await passes(204, stated[1] - 100, { inPlay: 100 })).toBe(true);

    const settled = (second) =>
      toldOf([first], mark(50, []), later(second, stated[0])).then((told) => told.length);
    expect([await settled(165), await settled(166)]).toEqual([0, 1]);
  });

  it('takes in rounds from long before, and transfers from before the upgrade as they come', async () => {
    const old = [entries.transfer(0, { balance: 7 }), later(0, 7)].map(beforeUpgrade);
    const books = [entries.upgrade(1), ...old, OPENING[0], later(900, afterRounds(3) - 10)];
    expect((await verify(rounds, [...books, mark(901, rounds)])).told).toEqual([]);
  });

  it('may lack any of the last rounds that share one time', async () => {
    const together = [1, 2, 3].map((n) => soloRound(n, { waited: 300 - 100 * n }));
    const faults = async (balance) =>
      (await toldOf(together, later(300, balance))).filter((line) => line.startsWith('balances'));
    for (const count of [0, 1, 2, 3]) expect(await faults(afterRounds(count))).toEqual([]);
    expect(await faults(afterRounds(0) + 100)).toHaveLength(1);
  });

  it('is not checked, and says so, where there are too many ways to reach it', async () => {
    const tables = Array.from({ length: 14 }, (_, n) => `table ${n}`);
    const [findings, deposit] = [new Findings(), entries.transfer(110)];
    const balances = new Balances(findings);
    balances.addTransfer({ index: 0, number: 2, entry: deposit });
    for (const [n, tableId] of tables.entries())
      balances.addRound({ ...first, tableId, players: [{ playerId, staked: 0, paid: 2 ** n }] });
    balances.settle({});
    expect(findings).toMatchObject({ verdict: 'incomplete', unchecked: [{ check: 'balances' }] });
  });

  it('is blamed once for one fault', async () => {
    const books = [later(400, 500), later(401, 490), mark(500, rounds)];
    const { told, findings } = await verify(rounds, [...OPENING, ...books]);
    expect(told).toEqual(saying(`after withdrawal next, "${playerId}" had 5.00 EUR by the books`));
    expect(findings).toMatchObject([{ line: 4, expected: afterRounds(3), stored: 500 }]);
  });

  it('may reach nothing, but not less, and is blamed at one mark', async () => {
    const told = async (amount) => {
      const deposit = entries.transfer(1, { amount, balance: amount });
      const marks = [mark(800, [first]), mark(900, [first])];
      return (await verify([first], [entries.table_version(0), deposit, ...marks])).told;
    };
    expect(await told(100)).toEqual([]);
    expect(await told(99)).toEqual(saying(/^balances! .*lost or withdrawn 0.01 EUR more than/));
  });

  it('leaves out the rounds of an outside wallet, but for play money', async () => {
    const records = [first, second, soloRound(3, { currency: 'FUN' }), soloRound(4)];
    const { told, books } = await verify(records, [
      ...OPENING,
      entries.table_version(2, { currency: 'FUN' }),
      entries.transfer(2, { currency: 'FUN' }),
      entries.wallet_use(2, { outside: false }),
      entries.change(3, { action: 'connected' }),
      entries.wallet_use(4, { fromIndex: 1 }),
      entries.wallet_use(5, { fromIndex: 3, outside: false }),
      mark(500, records),
    ]);
    expect([told, books.balances.map(({ balance }) => balance)]).toEqual([
      [],
      [1000 + netOf([first, records[3]]), 1000 + netOf([records[2]])],
    ]);
    expect(await toldOf([], entries.change(3), entries.wallet_use(4))).toEqual(
      saying('none was ever connected'),
    );
  });

  it('counts a round that does not replay, and not one that cannot be read', async () => {
    const balanceBeside = async (path, value) => {
      const records = [altered(first, path, value)];
      const result = await verify(records, [OPENING[1], mark(400, records)]);
      expect(result.failed).not.toContain('terms');
      return result.books.balances[0].balance;
    };
    expect(await balanceBeside(['players', 0, 'paid'], 900)).toBe(1800);
    for (const path of [['players'], ['serverSeedHash'], ['events', 1, 'at']])
      expect(await balanceBeside(path, 7)).toBe(1000);
  });
});

it('fails a failed self-check, also past the last mark, and warns once of each other build', async () => {
  const builds = [{}, {}, { digest: 'e' }, { digest: 'e' }, { intact: false }];
  expect(await toldOf([], ...builds.map((each, n) => entries.software(n, each)))).toEqual([
    ...saying(`software! intact: a server failed its self-check at ${at(4)}`),
    `software? Another build ran from ${at(2)}: version 1.1.0, with the digest e and for its rules r.`,
  ]);
  expect((await verify([], [entries.software(0, { intact: false })])).failed).toEqual(['software']);
});

describe('a retired key', () => {
  const successor = createSigningKey(digest('successor'));
  const [old, next] = [signer, successor].map(keyOf);
  const after = { retiredKey: old, verifierKey: next, rounds: 2, books: 2 };
  const retirement = entries.change(250, { action: 'signing_key_replaced', after });

  it('vouches for a log only as far as the auditor says', async () => {
    const told = async (...keys) => (await verifyBeside(exportOf(rounds), null, { keys })).told;
    expect(await told(`${old}@3,0`, next)).toEqual([]);
    expect(await told(next, `${old}@3,0`)).toEqual([]);
    expect(await told(`${old}@2,9`, next)).toEqual(saying('which is good only up to size 2'));
    expect(await told(`${old}@2,9`)).toEqual(saying('which is good only up to size 2'));
    expect(await told(old, next)).toEqual(saying('nothing says up to which size'));
    expect(await told(old, `${next}@0,0`, ` ${old}\n`)).toEqual([]);
    const empty = await verifyBeside(exportOf([]), null, { keys: [old, next] });
    expect(empty.failed).toEqual(['signature']);
  });

  it('is announced, and fails an auditor who holds it as current', async () => {
    const told = async (key, keys, entry = retirement) =>
      (await verifyBeside(exportOf([], { key }), booksOf([entry], key), { keys })).told;
    const announced = `The key ${old} was retired as leaked at ${at(250)}, after 2 rounds, for ${next}.`;
    for (const keys of [[old, next], [next]])
      expect(await told(successor, keys)).toEqual([`signature? ${announced}`]);
    expect(await told(signer, [old])).toEqual([
      `signature! after: ${announced} You hold it as current.`,
    ]);
    for (const other of [{ action: 'updated' }, { after: { retiredKey: old } }, { type: 'later' }])
      expect(await told(signer, [old], { ...retirement, ...other })).toEqual([]);
  });
});

it('comes to the same in two runs as in one, wherever the first stops', async () => {
  const records = [first, soloRound(3, { by: 'timeout' }), soloRound(6), soloRound(7)];
  const after = { retiredKey: 'old', verifierKey: 'new', rounds: 0, books: 0 };
  const retirement = entries.change(2, { action: 'signing_key_replaced', after });
  const leaves = [
    entries.upgrade(0),
    ...OPENING,
    entries.software(2),
    retirement,
    entries.change(3, { action: 'connected' }),
    entries.seed_replaced(150, { from: commitment(2), to: commitment(9) }),
    entries.seed_replaced(151, { from: commitment(9), to: commitment(3) }),
    entries.clock_step(160, { roundId: 'round-3' }),
    entries.wallet_use(170, { fromIndex: 1 }),
    mark(200, records.slice(0, 1)),
    mark(350, records.slice(0, 2)),
    entries.software(360, { digest: 'e' }),
    entries.wallet_use(370, { fromIndex: 3, outside: false }),
    mark(800, records),
  ];
  const once = await verify(records, leaves);
  expect(once.told).toEqual(
    saying('gaps!', 'signature?', 'seeds?', 'seeds?', 'clocks?', 'software?'),
  );

  for (const stop of [11, 12]) {
    const heard = [];
    const resumeState = (from) => ({
      resumeState: {
        from,
        onEntry: (entry) => heard.push(entry),
        onRound: (record) => heard.push(record),
        onUncovered: () => undefined,
      },
    });
    const start = { rounds: 0, entries: 0, markedAt: null };
    const earlier = await verify(records, leaves.slice(0, stop), resumeState(start));
    const saved = JSON.parse(JSON.stringify(earlier.crossCheck.saved()));
    const later = await verifyBeside(
      partFrom(exportOf(records), saved.rounds),
      partFrom(booksOf(leaves), saved.entries),
      resumeState(saved),
    );
    const told = [...earlier.told, ...later.told].filter((line) => !line.startsWith('books?'));
    expect([told.toSorted(), later.books]).toEqual([once.told.toSorted(), once.books]);
    expect(later.crossCheck.saved()).toEqual(once.crossCheck.saved());
    expect(later.crossCheck.saved().books.retired).toEqual([{ ...after, at: at(2) }]);
    expect(heard).toHaveLength(records.length + leaves.length - 3);
  }
});
