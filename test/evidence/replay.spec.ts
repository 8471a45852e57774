import fc from 'fast-check';
import { emptyFelt, feltAfter } from '../../src/game/engine/felt';
import { viewOfFelt } from '../../src/game/engine/felt-view';
import { checkPlay, checkRecord } from '../../src/evidence/replay/checks';
import { framesOf, tryApplyEvent } from '../../src/evidence/replay/frames';
import { clientSeedsOf } from '../../src/game/fairness/seeds';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { altered, anyAlterationOf, pathsIn } from './alterations';
import { sampleRecord, sampleRecords } from './sample-log';

const records = sampleRecords(300);
const check = (record) => checkRecord(nodeHashes, record);
const failed = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

// Seats 1, 5 and 3 bet in events 0 to 2. Event 3 is seat 1's KS, event 10 a hit by seat 3,
// event 15 seat 1's blackjack for 1250, and event 18 the end.
const shared = sampleRecord(0);
const voided = records.find(({ status }) => status === 'void');
const edit = (path, value, record = shared) => altered(record, path.split('.'), value);

it('passes honest rounds of every kind', () => {
  const seen = records.flatMap(({ events }) => events.flatMap(Object.values));
  const kinds = ['split', 'double', 'insure', 'timeout', 'card_revealed', 'round_voided'];
  expect(seen).toEqual(expect.arrayContaining(kinds));
  expect(records.flatMap((record) => check(record).discrepancies)).toEqual([]);
  expect(failed(check(shared))).toEqual([]);
});

it.each([
  ['events.3.card', '2C', 'cards', 'events[3].card', 'KS'],
  ['events.3.seat', 3, 'cards', 'events[3].seat', 1],
  ['events.3.note', 'x', 'cards', 'events[3].note', null],
  ['events.15.amount', 1000, 'payouts', 'events[15].amount', 1250],
  ['events.15.outcome', 'win', 'payouts', 'events[15].outcome', 'blackjack'],
  ['players.0.paid', 0, 'payouts', 'players[0].paid', 1250],
  ['players.1.staked', 1, 'payouts', 'players[1].staked', 700],
  ['events.10.amount', 5, 'actions', 'events[10].amount', 0],
  ['status', 'void', 'actions', 'status', 'settled'],
  ['serverSeedHash', '0'.repeat(64), 'commitment', 'serverSeedHash', shared.serverSeedHash],
])('names %s when it becomes %j, and fails %s alone', (path, stored, name, field, expected) => {
  const verdict = check(edit(path, stored));
  const { detail } = verdict.checks.find((candidate) => candidate.name === name);

  expect(failed(verdict)).toEqual([name]);
  expect(verdict.discrepancies).toMatchObject([{ check: name, field, expected, stored }]);
  expect(detail).toContain(`${field}: expected`);
  expect(detail).toContain(`stored ${JSON.stringify(stored)}`);
});

it.each([
  ['terms.minBet', 600, 'events[0].amount'],
  ['terms.maxBet', 800, 'events[1].amount'],
  ['terms.betStep', 200, 'events[0].amount'],
  ['terms.betStep', 1, 'terms.betStep'],
  ['terms.seats', 4, 'events[1].seat'],
  ['terms.maxSeatsPerPlayer', 1, 'players[0].seats'],
  ['terms.mode', 'solo', 'players.length'],
  ['players.1.seats', [3, 4], 'players[1].seats'],
  ['players.1.seats', [3, 5], 'players[1].seats'],
  ['players.0.seats', [5, 1], 'players[0].seats'],
  ['players.1.playerId', 'Åse Ørn/7', 'players[1].playerId'],
  ['players.1', undefined, 'players'],
  ['players.0.clientSeed', 'abd', 'events[3].card'],
  ['players.0.clientSeed', 'a,b', 'players[0].clientSeed'],
  ['void', { reason: 'x', keyId: null }, 'void'],
  ['events.10.sessionId', undefined, 'events[10].sessionId'],
  ['events.10.action', 'split', 'events[10].action'],
  ['events.10.by', 'timeout', 'events[10].action'],
  ['events.10.by', 'dealer', 'events[10].by'],
  ['startedAt', '2026-01-20T00:00:00.000Z', 'startedAt'],
  ['endedAt', '2026-04-10T00:00:00.000Z', 'endedAt'],
  ['events.4.at', 'noon', 'events[4].at'],
  ['events.18.seq', 19, 'events[18]'],
  ['events.19', { seq: 19, type: 'round_voided' }, 'events[19]'],
  ['events', shared.events.with(3, shared.events[4]).with(4, shared.events[3]), 'events[4].seq'],
  ['rules.decks', 9, 'rules.decks'],
  ['rules.blackjackPays', '2:1', 'events[15].amount'],
  ['serverSeed', 'secret', 'serverSeed'],
  ['nextServerSeedHash', 'soon', 'nextServerSeedHash'],
  ['tableId', 7, 'tableId'],
  ['terms.turnSeconds', 'long', 'terms.turnSeconds'],
  ['terms.bettingSeconds', undefined, 'terms.bettingSeconds'],
  ['rules', null, 'rules'],
  ['events.0.at', undefined, 'events[0].at'],
  ['events.0.amount', '500', 'events[0].amount'],
  ['events.3.sessionId', 'anyone’s', 'events[3].sessionId'],
  ['events.3.type', 'card_revealed', 'events[3].type'],
  ['events.3.seq', -1, 'events[3].seq'],
  ['events.3.seq', 2.5, 'events[3].seq'],
  ['events.1.seat', 1, 'events[1]'],
  ['events', shared.events.slice(0, 10), 'events[10]'],
])('catches an altered %s (case %#)', (path, value, field) => {
  const verdict = check(edit(path, value));
  expect(verdict.verified).toBe(false);
  expect(verdict.discrepancies.map((found) => found.field)).toContain(field);
});

it('wants a reason for a void', () => {
  expect(check(edit('void', null, voided)).discrepancies).toMatchObject([
    { field: 'void', message: expect.stringContaining('who voided the round and why') },
  ]);
  expect(check(edit('void.reason', 7, voided)).discrepancies).toMatchObject([
    { field: 'void.reason' },
  ]);
});

it('passes bets at the very limits, and wants players in the order of their seats', () => {
  const terms = { ...shared.terms, minBet: 500, maxBet: 900 };
  expect(check({ ...shared, terms }).discrepancies).toEqual([]);
  const players = shared.players.toReversed();
  expect(check({ ...shared, players }).discrepancies).toMatchObject([
    { field: 'players[1].seats' },
  ]);
});

it('passes no round that stops short of its end, and cuts a long value short', () => {
  const verdict = check({ ...shared, events: shared.events.slice(0, 10) });
  expect(failed(verdict)).toEqual(['cards', 'actions', 'payouts']);
  expect(verdict.discrepancies.at(-1).message).toContain('the decision at step 0');
  const [{ message }] = check(edit('serverSeed', 'x'.repeat(5000))).discrepancies;
  expect(message.length).toBeLessThan(500);
});

it('reports one lost card as one discrepancy', () => {
  expect(check(edit('events.4', undefined)).discrepancies).toMatchObject([
    { check: 'cards', field: 'events[4]', expected: { card: 'QS' }, stored: null },
  ]);
});

it('passes no check that it could not finish', () => {
  expect(failed(check(edit('format', 99)))).toEqual(['commitment', 'cards', 'actions', 'payouts']);
  expect(failed(check(edit('events.10.action', 'split')))).toEqual(['cards', 'actions', 'payouts']);
  expect(check(edit('format', 99)).checks[1].detail).toContain(
    'format: expected 1 or 2 or 3, stored 99',
  );
});

it('catches the loss of any event or any field of one, and any repeated event', () => {
  for (const record of records.slice(0, 25)) {
    const losses = pathsIn(record.events, ['events']).map((path) => altered(record, path));
    const repeats = record.events.map((event, i) => ({
      ...record,
      events: record.events.toSpliced(i, 0, event),
    }));
    expect([...losses, ...repeats].filter((copy) => check(copy).verified)).toEqual([]);
  }
});

it("checks a player's view, which has no players, terms or sessions", () => {
  const { rules, serverSeed, serverSeedHash, events, players } = edit('events.10.sessionId');
  const play = { rules, serverSeed, serverSeedHash, events, clientSeeds: clientSeedsOf(players) };

  expect(checkPlay(nodeHashes, play).verified).toBe(true);
  expect(failed(checkPlay(nodeHashes, edit('events.3.card', 'KD', play)))).toEqual(['cards']);
  expect(failed(checkPlay(nodeHashes, { ...play, clientSeeds: [] }))).toContain('cards');
  expect(failed(checkPlay(nodeHashes, { ...play, serverSeed: null }))).toHaveLength(4);
});

it('gives the table after each event, and passes over one that makes no sense', () => {
  expect(framesOf(shared.events)).toEqual(
    shared.events.map(({ seq }) => ({
      seq,
      ...viewOfFelt(feltAfter(shared.events.slice(0, seq + 1))),
    })),
  );
  for (const record of records.slice(0, 40)) {
    const felt = emptyFelt();
    for (const event of record.events.slice(0, -1)) {
      for (const field of ['seat', 'card', 'action', 'outcome', 'amount'].filter((f) => f in event))
        expect([event, tryApplyEvent(felt, { ...event, [field]: '?' })]).toEqual([event, false]);
      expect([event, tryApplyEvent(felt, event)]).toEqual([event, true]);
    }
  }
  for (const { events } of [edit('events.4.seat', 6), edit('events.4.card', 'ZZ')]) {
    const frames = framesOf(events);
    expect(frames[4]).toEqual({ ...frames[3], seq: 4 });
  }
});

it('never throws, however a record is altered', () => {
  const anyRecord = fc.constantFrom(...records.slice(0, 40)).chain(anyAlterationOf);
  const property = fc.property(anyRecord, (record) => {
    const verdict = check(record);
    expect(verdict.verified).toBe(failed(verdict).length === 0);
    if (!Array.isArray(record.events)) return;
    expect(framesOf(record.events)).toHaveLength(record.events.length);
  });
  fc.assert(property, { seed: 21, numRuns: 2000 });
  for (const value of [null, undefined, 7, []]) expect(check(value).verified).toBe(false);
});
