import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { leafHashOf } from '../../src/evidence/leaf';
import { verifyConsistency, verifyInclusion } from '../../src/evidence/proofs';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { scratchFolder } from '../support/database';
import { ventuno } from '../support/program';

const casino = useCasino();
const folder = scratchFolder();
let auditor, ada, bo, empty, earlier, latest, rounds, voided, open;

beforeAll(async () => {
  const { operator } = casino;
  auditor = operator.auditor;
  empty = await auditor.read('/audit/checkpoint');
  ada = await operator.seat(await operator.createTable({ id: 'roma' }), { playerId: 'Åse' });
  rounds = [];
  for (let i = 0; i < 5; i++) rounds.push(await ada.play());
  earlier = await auditor.sealed();

  const oslo = await operator.createTable({ id: 'oslo', gameId: 'single-deck' });
  casino.stack(oslo, '2 9 3', '2 9 3');
  bo = await operator.seat(oslo);
  voided = ok(await bo.bet());
  await operator.post(`/rounds/${voided.id}/void`, { reason: 'Fault' });
  open = ok(await bo.bet());
  for (let i = 0; i < 5; i++) rounds.push(await ada.play());
  latest = await auditor.sealed();
});

const bytes = (base64) => Buffer.from(base64, 'base64');
const head = ({ size, rootHash }) => ({ size, root: bytes(rootHash) });

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

it('proves each ended round, void ones too, against its record', async () => {
  for (const { id } of [...rounds, voided]) {
    const { record } = await auditor.read(`/audit/rounds/${id}`);
    const { index, proof, checkpoint } = await auditor.read(`/audit/rounds/${id}/proof`);
    const leaf = { index, hash: leafHashOf(nodeHashes, record) };

    expect(checkpoint).toEqual(latest);
    expect(verifyInclusion(nodeHashes, leaf, head(latest), proof.map(bytes))).toBe(true);
  }
  expect(verdict(await auditor.get(`/audit/rounds/${open.id}/proof`))).toBe('409 not_sealed');
});

it('proves that the log has only grown', async () => {
  for (const from of [empty, earlier, latest]) {
    const { proof } = await auditor.read('/audit/consistency', {
      fromSize: from.size,
      toSize: latest.size,
    });
    expect(verifyConsistency(nodeHashes, head(from), head(latest), proof.map(bytes))).toBe(true);
  }
  expect(verdict(await auditor.get('/audit/consistency', { fromSize: 1, toSize: 99 }))).toBe(
    '409 not_sealed',
  );
  expect(verdict(await auditor.get('/audit/consistency', { fromSize: 3, toSize: 2 }))).toBe(
    '400 invalid_request',
  );
});

it.each([
  ['the whole log', () => ({}), 11],
  ['a player', () => ({ playerId: 'Åse' }), 10],
  ['a session', () => ({ sessionId: bo.session.id }), 1],
  ['a table and game', () => ({ tableId: 'roma', gameId: 'six-deck' }), 10],
  ['the voids', () => ({ status: 'void' }), 1],
  ['a period', () => ({ from: rounds[1].endedAt, to: rounds[4].endedAt }), 3],
  ['an empty period', () => ({ to: '2001-01-01' }), 0],
  ['one round', () => ({ roundId: rounds[7].id }), 1],
])('exports %s so that it verifies offline', async (_, filter, count) => {
  const text = await auditor.read('/audit/export', { ...filter(), sinceSize: earlier.size });
  const since = saved('checkpoint.json', JSON.stringify(earlier));
  const result = await ventuno([
    'verify',
    saved('export.ndjson', text),
    '--key',
    earlier.verifierKey,
    '--since',
    since,
  ]);

  expect(result).toMatchObject({ status: 0 });
  expect(text.trim().split('\n')).toHaveLength(count + 1);
});

it('signs each operator’s log with its own key', async () => {
  const other = await casino.newOperator();
  const file = saved('other.ndjson', await other.read('/audit/export'));

  expect((await ventuno(['verify', file])).status).toBe(3);
  expect((await ventuno(['verify', file, '--key', latest.verifierKey])).status).toBe(1);
});

describe('the search', () => {
  const ids = async (query) =>
    (await auditor.all('/audit/rounds', { limit: 3, ...query })).map(({ id }) => id);
  const newestFirst = (...list) => list.map(({ id }) => id).reverse();

  it('lists open and ended rounds together, newest first', async () => {
    expect(await ids()).toEqual(
      newestFirst(...rounds.slice(0, 5), voided, open, ...rounds.slice(5)),
    );
  });

  it('filters', async () => {
    for (const query of [
      { playerId: bo.playerId },
      { sessionId: bo.session.id },
      { tableId: 'oslo' },
      { gameId: 'single-deck' },
    ]) {
      expect(await ids(query)).toEqual(newestFirst(voided, open));
    }
    expect(await ids({ status: 'playing' })).toEqual([open.id]);
    expect(await ids({ status: 'void', playerId: 'Åse' })).toEqual([]);
  });

  it('includes `from` and excludes `to`, at any offset', async () => {
    const inRome = (time) =>
      new Date(Date.parse(time) + 3_600_000).toISOString().replace('Z', '+01:00');
    const period = { from: inRome(rounds[1].endedAt), to: rounds[3].endedAt };

    expect(await ids(period)).toEqual(newestFirst(rounds[1], rounds[2]));
    expect(await ids({ ...period, playerId: 'Åse' })).toEqual(newestFirst(rounds[1], rounds[2]));
    expect(await ids({ from: open.startedAt, tableId: 'oslo' })).toEqual([open.id]);
  });
});
