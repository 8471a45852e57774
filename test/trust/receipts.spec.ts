import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { parseNote } from '../../src/evidence/checkpoint';
import { digestOf, roundReceiptText, snapshotOf } from '../../src/evidence/receipt';
import { tookOwnSeed } from '../../src/evidence/receipt-check';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { packagePath } from '../../src/infra/common/package-root';
import { Refusal } from '../../src/infra/common/refusal';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { SealerService } from '../../src/log/sealer/sealer.service';
import { SignerService } from '../../src/log/signer.service';
import { CommandQueue } from '../../src/rounds/play/command-queue';
import { ReceiptsService } from '../../src/rounds/receipts/receipts.service';
import { linesIn, ndjson } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, lastOption, ok, verdict } from '../support/client';
import * as edits from '../support/edits';
import { repliesOf, useHosts, WINS } from './host';
import { openNote, sha256 } from './witness';

const casino = useCasino();
const openHost = useHosts(casino);
const forget = () => casino.app.get(ReceiptsService).signed.clear();
const SHARED = { mode: 'shared', seats: 3, bettingSeconds: 600 };

const canonical = (value) =>
  JSON.stringify(value, (_, inner) =>
    inner?.constructor.name === 'Object' ? Object.fromEntries(Object.entries(inner).sort()) : inner,
  );

describe('a round’s receipt', () => {
  it('is a note as the manual describes it, which can be no checkpoint', async () => {
    const { seat, table, operator } = await openHost();
    const player = await seat(null, table, { playerId: 'Åse "7"' });
    for (const reply of await repliesOf(player, {
      bets: [{ seat: 2, amount: 100 }],
      clientSeed: 'mine',
    })) {
      const { id, fairness, events, receipt } = reply;
      expect(openNote(receipt, player.session.verifierKey).split('\n')).toEqual([
        'ventuno round receipt v1',
        `log ventuno/${operator.name}`,
        `round ${id}`,
        `table ${table.id} six-deck EUR`,
        'player "Åse \\"7\\""',
        `commitment ${fairness.serverSeedHash}`,
        `next ${fairness.nextServerSeedHash}`,
        'seeds 2:mine',
        `rules ${sha256(canonical(table.rules)).toString('base64')}`,
        `events ${events.length} ${sha256(canonical(events)).toString('base64')}`,
        '',
      ]);
      expect(parseNote(receipt)).toBeNull();
    }
    expect((await player.all('/rounds'))[0]).not.toHaveProperty('receipt');
  });

  it('is as the manual’s example has it', () => {
    const page = readFileSync(packagePath('docs/reference/formats.md'), 'utf8');
    const record = JSON.parse(/```json\n([^]*?)```/.exec(page)[1]);
    const [key] = /^ventuno\/acme\+.*/m.exec(page);
    const [note] = /^ventuno round receipt[^`]*/m.exec(page);
    const sight = snapshotOf(record, 'solo', digestOf(nodeHashes, record.rules));
    expect(openNote(note, key)).toBe(roundReceiptText(nodeHashes, 'ventuno/acme', sight));
  });

  it('is signed once for each version, and is the same for all at a shared table, whom it does not name', async () => {
    const { seat, table } = await openHost(SHARED);
    const [ada, bo] = [
      await seat(null, table, { playerId: 'ada-1' }),
      await seat(null, table, { playerId: 'bo-1' }),
    ];
    const sign = jest.spyOn(casino.app.get(SignerService), 'signReceipt');
    const stream = await bo.stream();
    const placed = ok(await ada.bet(100, 'key'));
    const copies = [
      ok(await ada.bet(100, 'key')),
      await bo.read(`/rounds/${placed.id}`),
      await eventually(() => stream.rounds[0]),
    ];
    stream.close();

    expect(copies.map(({ receipt }) => receipt)).toEqual(Array(3).fill(placed.receipt));
    expect(sign).toHaveBeenCalledTimes(1);
    expect(placed.receipt).not.toMatch(/ada-1|bo-1/);
  });

  it('is not signed for a command that did not commit', async () => {
    const player = await (await openHost()).seat();
    const sign = jest.spyOn(casino.app.get(SignerService), 'signReceipt');
    jest
      .spyOn(casino.app.get(CommandQueue), 'commit')
      .mockRejectedValueOnce(new Refusal('unavailable', 'No.'));
    expect(verdict(await player.bet())).toBe('503 unavailable');
    expect(sign).not.toHaveBeenCalled();
  });

  it('is given by a server that did not play the round, but not once the round is edited', async () => {
    const { seat, auditor } = await openHost();
    const player = await seat(WINS);
    const readAgain = async (round) => {
      const edit = (amount) =>
        casino.tamper(edits.ofRound(round.id, edits.event(0, 'amount', amount)));
      forget();
      expect((await player.read(`/rounds/${round.id}`)).receipt).toBe(round.receipt);
      await edit('$900');
      expect(await player.read(`/rounds/${round.id}`)).not.toHaveProperty('receipt');
      await edit('$100');
    };
    const open = ok(await player.bet());
    await readAgain(open);
    const paused = jest
      .spyOn(casino.app.get(SealerService), 'sealWaiting')
      .mockResolvedValue(false);
    const ended = await player.finish(open);
    await readAgain(ended);
    paused.mockRestore();
    await auditor.fetch();
    await readAgain(ended);
  });
});

it('signs a repeat of a transfer only as the books have it', async () => {
  const { operator, auditor, mine } = await openHost();
  const deposit = async () => ok(await operator.deposit('p', 100, { key: 'once' }));
  const first = await deposit();
  expect(await deposit()).toEqual(first);
  await auditor.fetch();
  expect(await deposit()).toEqual(first);
  await casino.tamper(`UPDATE ledger SET balance_after = 777 WHERE ${mine}`);
  expect(await deposit()).toEqual({ id: first.id, amount: 100, balance: 777 });
});

describe('the player’s check of the seeds', () => {
  const bets = [1, 2, 5].map((seat) => ({ type: 'bet_placed', seat }));
  const shown = (...pairs) => ({
    events: bets,
    seatSeeds: pairs.map(([seat, clientSeed]) => ({ seat, clientSeed })),
    clientSeeds: pairs.flatMap(([, seed]) => seed ?? []),
  });

  it.each([
    [true, 'solo', [1, 2, 5], 'mine', shown([1, 'mine'])],
    [true, 'solo', [1, 2, 5], null, shown([1, null])],
    [false, 'solo', [1, 2, 5], null, shown([1, 'theirs'])],
    [false, 'solo', [1], 'mine', shown([1, 'mine'], [2, 'theirs'])],
    [false, 'solo', [1], 'mine', { ...shown([1, 'mine']), clientSeeds: ['mine', 'theirs'] }],
    [true, 'shared', [2], 'mine', shown([1, 'a'], [2, 'mine'], [5, null])],
    [false, 'shared', [2], 'mine', shown([1, 'mine'], [2, 'a'])],
    [false, 'shared', [2], 'mine', shown([2, 'mine'], [3, 'nobody’s'])],
    [false, 'shared', [2, 5], 'mine', shown([2, 'mine'], [5, 'on my other seat'])],
    [false, 'shared', [2], 'mine', shown([2, 'mine'], [5, 'a'], [5, 'b'])],
    [false, 'shared', [2], 'mine', shown([2, 'mine'], [1, 'out of order'])],
    [false, 'shared', [2], 'mine', shown([1, 'a'])],
  ])(
    'is %s at a %s table for seats %j and seed %s (case %#)',
    (expected, mode, mine, sent, seen) => {
      expect(tookOwnSeed(seen, mode, mine, sent)).toBe(expected);
    },
  );
});

describe('ventuno verify --receipts', () => {
  it('lets seeds be added before a shared deal, and never changed', async () => {
    const { seat, auditor, resigned } = await openHost(SHARED);
    const players = [await seat(), await seat(), await seat()];
    const receipts = [];
    for (const [index, player] of players.entries()) {
      receipts.push(
        ok(
          await player.bet({
            bets: [{ seat: 3 - index, amount: 100 }],
            clientSeed: index ? `s${index}` : undefined,
          }),
        ),
      );
    }
    for (let round; (round = receipts.at(-1)).turn;)
      receipts.push(ok(await players[3 - round.turn.seat].act(round, lastOption(round.turn))));
    const { log } = await auditor.fetch();
    expect(await auditor.verify({ log, receipts })).toMatchObject({
      status: 0,
      receipts: { agreed: receipts.length },
    });

    const seeded = resigned(log, ([{ players: logged }]) => void (logged[2].clientSeed = 'late'));
    const { said } = await auditor.verify({ log: seeded, receipts: receipts.slice(0, 1) });
    expect(said).toContain(
      'the player saw no client seed for seat 3; the log has the client seed late for seat 3',
    );
  });

  it('says which receipts an older or partial export cannot cover', async () => {
    const { seat, auditor, operator } = await openHost();
    const player = await seat();
    const first = await repliesOf(player);
    const older = await auditor.fetch();
    const receipts = [
      ...first,
      ...(await repliesOf(player)),
      ok(await operator.deposit('p', 1)),
      ok(await (await seat(WINS)).bet()),
    ];
    const counts = { agreed: first.length, notCovered: receipts.length - first.length };

    const result = await auditor.verify({ ...older, receipts });
    expect(result).toMatchObject({ status: 3, receipts: counts });
    expect(result.said).toMatch(/may be older than it[^]*may still be open/);
    const { log } = await auditor.fetch({ roundId: first[0].id });
    expect(await auditor.verify({ log, receipts })).toMatchObject({
      status: 3,
      receipts: counts,
      said: expect.stringMatching(/export is partial[^]*checked only with --books/),
    });
  });

  it('fails every reply that was changed, or that another key signed', async () => {
    const { seat, auditor, operator } = await openHost();
    const round = await (await seat('T T 9 T')).play();
    const deposit = ok(await operator.deposit('p', 100));
    const changed = (change) => {
      const copy = structuredClone(round);
      change(copy);
      return copy;
    };
    const receipts = [
      changed((copy) => (copy.paid = 200)),
      changed((copy) => (copy.events[1].at = '2020-01-01T00:00:00.000Z')),
      changed((copy) => (copy.seats[0].hands[0].payout = 200)),
      changed((copy) => (copy.dealer.total = 22)),
      changed((copy) => (copy.currency = 'USD')),
      changed((copy) => (copy.fairness.clientSeeds = ['x'])),
      changed((copy) => (copy.fairness.serverSeed = '00'.repeat(32))),
      changed((copy) => (copy.fairness = null)),
      changed((copy) => (copy.events = [7])),
      changed((copy) => (copy.receipt = copy.receipt.replace('EUR', 'USD'))),
      { ...round, receipt: (await operator.read('/audit/checkpoint')).note },
      { ...deposit, amount: 10_000 },
      { ...deposit, id: [deposit.id] },
      { ...round, id: [round.id] },
      await (await (await openHost()).seat()).play(),
    ];
    const { status, discrepancies } = await auditor.verify({
      ...(await auditor.fetch()),
      receipts,
    });

    expect(status).toBe(1);
    expect(discrepancies).toMatchObject(
      receipts.map((_, index) => ({
        line: index + 1,
        message: expect.stringContaining('not authentic'),
      })),
    );
  });

  it('reads the replies and the books however they were saved, and names what it cannot use', async () => {
    const { seat, auditor, operator, table } = await openHost();
    const replies = [ok(await operator.deposit('{"田中\\', 1000))];
    replies.push(
      ...(await repliesOf(await seat(null, table, { playerId: '{"田中\\', balance: 0 }))),
    );
    const { log, books } = await auditor.fetch();
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const [receipts, saved] of [
      [JSON.stringify(replies), gzipSync(books)],
      [
        utf16(JSON.stringify(replies, null, 2).replaceAll('\n', '\r\n')),
        utf16(books.replaceAll('\n', '\r\n')),
      ],
      [gzipSync(utf16(ndjson(replies)).swap16()), `\ufeff${books.replaceAll('\n', '\r\r')}`],
      [
        `\ufeff${replies
          .map((reply) => JSON.stringify(reply, null, 1))
          .join('\n')
          .replaceAll('\n', '\r')}`,
        books,
      ],
    ]) {
      expect(await auditor.verify({ log, books: saved, receipts })).toMatchObject({
        status: 0,
        receipts: { agreed: replies.length },
      });
    }

    for (const [files, cause] of [
      [{ receipts: '[]' }, 'it holds no reply'],
      [{ receipts: '\n\nhello' }, 'line 3: it is not a JSON object'],
      [{ receipts: ndjson(replies).slice(0, -9) }, 'ends in the middle'],
      [{ receipts: log }, 'this has no receipt: it is an export'],
      [{ receipts: '{"receipt":"a","receipt":"b"}' }, 'is repeated'],
      [{ receipts: gzipSync(ndjson(replies)).subarray(0, 40) }, 'gzip'],
      [{ books: log }, 'these are not the books'],
      [{ log: books }, 'belong after --books'],
      [{ books: `${books}oops\n` }, /^[^:]*: line \d+: it is not a whole JSON/],
      [
        { books: await operator.read('/audit/books/export', { fromIndex: 1 }) },
        'takes the whole books',
      ],
    ]) {
      expect(await auditor.run({ log, ...files })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(cause),
      });
    }
    expect(await auditor.verify({ log, books: books.slice(0, -30) })).toMatchObject({
      status: 1,
      failed: ['books'],
    });
  });
});

it('gives a player the export of their own solo round, and of no other', async () => {
  const { seat, auditor, operator } = await openHost();
  const [player, other] = [await seat(WINS), await seat()];
  const evidence = (by, { id }) => by.get(`/rounds/${id}/evidence`);
  const open = ok(await player.bet());
  expect(verdict(await evidence(player, open))).toBe('409 not_sealed');
  const receipts = [open, await player.finish(open)];
  await auditor.fetch();
  const { text: log, headers } = await evidence(player, open);

  expect(headers['access-control-allow-origin']).toBe('*');
  expect(linesIn(log)).toHaveLength(2);
  expect(await auditor.verify({ log, receipts })).toMatchObject({
    status: 0,
    receipts: { agreed: 2 },
  });
  expect(verdict(await evidence(other, open))).toBe('404 not_found');
  const sharing = await seat(null, await operator.createTable({ ...SHARED, seats: 1 }));
  expect(verdict(await evidence(sharing, await sharing.play()))).toBe('403 forbidden');
});

it('names the player whose seats a shared reply calls its own, and fails seats that were no player’s', async () => {
  const { operator, auditor } = await openHost();
  const table = await operator.createTable({ mode: 'shared', seats: 2 });
  const ann = await casino.seatFor(table, 'T T 9 T 8 T', { playerId: 'ann' }, operator);
  const bob = await operator.seat(table, { playerId: 'bob' });
  ok(await ann.bet(100));
  const reply = await bob.finish(ok(await ann.act(ok(await bob.bet(700)), 'stand')));
  await operator.sealed();
  const marking = (seats) => ({
    ...reply,
    seats: reply.seats.map((each) => ({ ...each, mine: seats.includes(each.seat) })),
    ...wagerTotalsOf(reply.events, seats),
  });
  const receipts = [reply, marking([1]), marking([]), marking([1, 2])];
  expect(await auditor.verify({ ...(await auditor.fetch()), receipts })).toMatchObject({
    discrepancies: [{ line: 4, message: expect.stringContaining('marks seats 1, 2 as mine') }],
    receipts: {
      claims: [
        { playerId: 'bob', seats: [2], staked: 700, paid: reply.paid },
        { playerId: 'ann', seats: [1], staked: 100, paid: 200 },
        { playerId: null, seats: [], staked: 0, paid: 0 },
      ],
    },
  });
});
