import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { formatOf } from '../../src/evidence/formats';
import { checkRecord } from '../../src/evidence/replay/checks';
import { framesOf } from '../../src/evidence/replay/frames';
import { couldFinishFrom, earlyTimeoutsIn } from '../../src/evidence/timeouts';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { handHistoryOf } from '../../src/verifier/output/hand-history';
import { linesIn } from '../support/auditor';
import { fixture } from '../support/dumps';
import { altered, anyAlterationOf, pathsIn } from './alterations';
import { verifyBytes } from './verify-bytes';

const stored = readFileSync(fixture('format-2', 'export.ndjson'), 'utf8');
const records = linesIn(stored).flatMap(({ record }) => record ?? []);
const isWin = ({ type, outcome, amount }) =>
  type === 'side_bet_settled' && outcome !== 'void' && amount > 0;
const record = records.find(({ events }) => events.some(isWin));
const fieldsOf = (candidate) =>
  checkRecord(nodeHashes, candidate).discrepancies.map(({ field }) => field);

it('verifies the stored export, which has both formats and every line of both side bets', async () => {
  expect(await verifyBytes(stored)).toMatchObject({ verified: true, findings: [] });
  expect(new Set(records.map(({ format }) => format))).toEqual(new Set([1, 2]));
  const outcomes = records.flatMap(({ events }) =>
    events.flatMap((e) => (e.kind && e.outcome) ?? []),
  );
  expect([...new Set(outcomes)].sort().join(' ')).toBe(
    'flush identical lose mixed sameColour straight straightFlush suitedTrips trips void',
  );
});

it('passes a side bet at either of its limits', () => {
  const amounts = record.events.flatMap((e) => (e.type === 'side_bet_placed' ? e.amount : []));
  const [minSideBet, maxSideBet] = [Math.min(...amounts), Math.max(...amounts)];
  expect(fieldsOf({ ...record, terms: { ...record.terms, minSideBet, maxSideBet } })).toEqual([]);
});

it('keeps the side bets of format 2 as they were released', () => {
  const faultsIn = (...sideBets) =>
    formatOf(2)
      .faultsIn({ ...record.rules, sideBets })
      .map(({ message }) => message);
  expect(faultsIn({})).toEqual(['sideBets[0].kind must be one of pair, poker']);
  expect(faultsIn({ kind: 'pair' }, { kind: 'poker' })).toEqual([
    'sideBets[0].pays must be an object with the odds of identical, sameColour, mixed',
    'sideBets[1].pays must be an object with the odds of suitedTrips, straightFlush, trips, straight, flush',
  ]);
});

it('fails a record with any field of a side bet’s event changed or gone', () => {
  const paths = pathsIn(record.events, ['events']).filter(
    ([, seq, field]) => record.events[seq].kind && field !== 'at',
  );
  expect(paths.length).toBeGreaterThan(30);
  for (const path of paths) {
    const was = path.reduce((value, key) => value[key], record);
    const other = typeof was === 'number' ? was + 1 : was === 'pair' ? 'poker' : 'pair';
    for (const value of [other, undefined])
      expect([path, fieldsOf(altered(record, path, value))]).not.toEqual([path, []]);
  }
});

it.each([
  ['format', 1, 'rules.sideBets'],
  ['rules.sideBets', undefined, 'rules.sideBets'],
  ['rules.sideBets', [], 'rules.sideBets'],
  ['rules.sideBets.0.note', 1, 'rules.sideBets[0].note'],
  ['terms.minSideBet', undefined, 'terms.minSideBet'],
  ['terms.minSideBet', 10 ** 6, 'events[1].amount'],
  ['terms.maxSideBet', 1, 'events[1].amount'],
])('fails when %s becomes %j', (path, value, field) => {
  expect(fieldsOf(altered(record, path.split('.'), value))).toContain(field);
});

it('holds a bet that comes after side bets to the table’s limits', () => {
  const seq = record.events.findLastIndex(({ type }) => type === 'bet_placed');
  expect(fieldsOf(altered(record, ['terms', 'minBet'], 10 ** 6))).toContain(
    `events[${seq}].amount`,
  );
  expect(record.events[seq - 1].type).toBe('side_bet_placed');
});

it('never throws on an altered record', () => {
  const read = (candidate) => {
    expect(checkRecord(nodeHashes, candidate).checks).toHaveLength(4);
    handHistoryOf(candidate);
    if (Array.isArray(candidate.events)) framesOf(candidate.events);
  };
  fc.assert(fc.property(anyAlterationOf(record), read), { seed: 21, numRuns: 1000 });
});

it('counts seats and not side bets to tell an early deal from a full table', () => {
  const dealtAfter = (seconds) =>
    ['bet_placed', 'side_bet_placed', 'side_bet_placed', 'card_dealt'].map((type, seq) => ({
      type,
      at: new Date(seq === 3 ? seconds * 1000 : 0).toISOString(),
    }));
  const terms = { mode: 'shared', bettingSeconds: 15 };
  expect(earlyTimeoutsIn(dealtAfter(1), { ...terms, seats: 2 })).toMatchObject([{ seq: 3 }]);
  expect(earlyTimeoutsIn(dealtAfter(1), { ...terms, seats: 1 })).toEqual([]);
  expect(couldFinishFrom(dealtAfter(600), 3)).toBe(true);
});
