import { createSigningKey } from '../../src/log/signing-key';
import { FingerprintSet } from '../../src/verifier/fingerprint-set';
import { readKeptCheckpoint } from '../../src/verifier/input/kept-checkpoint';
import { keysFrom } from '../../src/verifier/trust';
import { altered } from './alterations';
import { digest, exportOf, ndjson, partFrom, sampleRecord, sampleRecords } from './sample-log';
import { chunksOf, verifyBytes } from './verify-bytes';

const records = sampleRecords(13);
const onTable0 = { filter: { tableId: 'table-0' }, keep: ({ tableId }) => tableId === 'table-0' };
const whole = exportOf(records);
const partial = exportOf(records, onTable0);
const keys = keysFrom([whole[0].checkpoint.verifierKey]);
const stranger = createSigningKey(digest('stranger'));

const verify = (lines, trust) => verifyBytes(ndjson(lines), trust);
const failed = async (lines, trust) => (await verify(lines, trust)).failed;
const edit = (lines, path, value) => altered(lines, path.split('.'), value);
const kept = (lines) => readKeptCheckpoint(chunksOf(lines[0].checkpoint.note));

describe.each([
  ['whole', whole],
  ['partial', partial],
])('a %s export', (kind, lines) => {
  it('verifies, and is authenticated only by a key from elsewhere', async () => {
    const result = { verified: true, partial: kind === 'partial', rounds: lines.length - 1 };
    expect(await verify(lines)).toMatchObject({ ...result, authenticated: false, findings: [] });
    expect(await verify(lines, { keys })).toMatchObject({ ...result, authenticated: true });
  });

  it.each([
    ['a card', '1.record.events.3.card', '2C', ['log', 'cards']],
    ['an amount', '1.record.events.15.amount', 1, ['log', 'payouts']],
    ['a player', '1.record.players.0.playerId', 'p-9', ['log']],
    ['a record by one more field', '1.record.extra', 1, ['log']],
    ['the size beside the note', '0.checkpoint.size', 12, ['signature']],
    ['the root beside the note', '0.checkpoint.rootHash', 'AAAA', ['signature']],
    ['the note', '0.checkpoint.note', 'trust me', ['signature']],
    ['the key', '0.checkpoint.verifierKey', 'x', ['signature']],
    ['the count', '0.count', 99, ['lines']],
  ])('fails when someone alters %s', async (_, path, value, checks) => {
    expect(await failed(edit(lines, path, value))).toEqual(checks);
  });

  it('fails when any line is dropped, repeated or moved', async () => {
    for (let i = 1; i < lines.length; i++) {
      const copies = [lines.toSpliced(i, 1), lines.toSpliced(i, 0, lines[i])];
      if (i > 1) copies.push(lines.with(i, lines[i - 1]).with(i - 1, lines[i]));
      for (const copy of copies) expect(await failed(copy)).toContain('lines');
    }
  });

  it('fails when it is cut short, at a line end or within a line', async () => {
    const text = ndjson(lines);
    const ends = [...text.matchAll(/\n/g)].map(({ index }) => index).slice(0, -1);
    for (const end of [...ends.flatMap((at) => [at + 1, at + 200]), text.length - 2]) {
      expect((await verifyBytes(text.slice(0, end))).failed).toContain('lines');
    }
  });
});

it('names no check that it was not asked to make', async () => {
  const usual = 'signature lines log uniqueness commitment cards actions payouts'.split(' ');
  const extra = async (lines, trust) =>
    (await verify(lines, trust)).checks
      .map(({ name }) => name)
      .filter((name) => !usual.includes(name));
  expect(await extra(whole)).toEqual([]);
  expect(await extra(partial)).toEqual(['filter']);
  expect(await extra(whole, { whole: true })).toEqual(['whole']);
  expect((await verify(whole)).checkpoint).toMatchObject({ origin: 'ventuno/acme', size: 13 });
  expect(await failed(exportOf(edit(records, '0.format', 99)))).toEqual(usual.slice(4));
});

it('verifies an empty log, and an empty part of one', async () => {
  expect(await failed(exportOf([]))).toEqual([]);
  expect(await failed(exportOf(records, { ...onTable0, keep: () => false }))).toEqual([]);
});

it('names the line, round and field', async () => {
  const { findings } = await verify(edit(partial, '1.record.events.3.card', '2C'));
  const place = { line: 2, index: 0, roundId: records[0].id };
  expect(findings).toMatchObject([
    { ...place, check: 'log', field: 'record' },
    { ...place, check: 'cards', field: 'events[3].card', expected: 'KS', stored: '2C' },
  ]);
});

it('fails a whole export whose loss is covered up by its count and indexes', async () => {
  for (const lost of [1, 13]) {
    const [header, ...rest] = whole.toSpliced(lost, 1);
    const lines = [{ ...header, count: 12 }, ...rest.map((line, index) => ({ ...line, index }))];
    expect(await failed(lines)).toEqual(['lines', 'log']);
  }
});

it('fails a partial export that poses as whole, or whose proof is wrong', async () => {
  expect(await failed(edit(partial, '0.filter', {}))).toEqual(['lines', 'log']);
  expect(await failed(edit(partial, '1.index', 1))).toEqual(['log']);
  for (const proof of [undefined, [], ['!'], partial[2].proof]) {
    expect(await failed(edit(partial, '1.proof', proof))).toEqual(['log']);
  }
});

it("fails a log that another key signed, given the auditor's", async () => {
  const forged = exportOf(records, { key: stranger });
  const disguised = edit(forged, '0.checkpoint.verifierKey', whole[0].checkpoint.verifierKey);
  for (const lines of [forged, disguised]) {
    expect(await verify(lines, { keys })).toMatchObject({
      authenticated: false,
      failed: ['signature'],
    });
  }
});

it.each([
  ['a wrong payout', edit(records, '0.players.0.paid', 0), 'payouts'],
  ["another operator's round", edit(records, '3.operator', 'other'), 'log'],
  ['a round id twice', edit(records, '3.id', records[0].id.toUpperCase()), 'uniqueness'],
  ['a server seed twice', [...records, sampleRecord(13, digest('seed 2'))], 'uniqueness'],
])('fails a well-signed log with %s', async (_, signed, check) => {
  expect(await failed(exportOf(signed))).toEqual([check]);
});

it.each([
  ['roundId', records[0].id.toUpperCase(), records[1].id],
  ['playerId', 'Åse Ørn/7', 'åse ørn/7'],
  ['sessionId', records[0].players[1].sessionId, records[1].id],
  ['tableId', 'table-0', 'table-1'],
  ['gameId', 'six-deck', 'single-deck'],
  ['status', 'settled', 'void'],
  ['from', '2026-03-01T01:00:05+01:00', '2026-03-01T00:00:05.001Z'],
  ['to', '2026-03-01T00:00:05.001Z', '2026-03-01T00:00:05.000Z'],
])('holds each round to the filter %s', async (name, matching, other) => {
  const first = (value) => exportOf(records, { filter: { [name]: value }, keep: (_, i) => !i });
  expect(await failed(first(matching))).toEqual([]);
  expect(await failed(first(other))).toEqual(['filter']);
});

describe('a kept checkpoint', () => {
  const bothSince = (sinceSize) => [whole, exportOf(records, { ...onTable0, sinceSize })];

  it.each([0, 1, 5, 8, 13])('of size %i is extended', async (size) => {
    const since = await kept(exportOf(records.slice(0, size)));
    for (const lines of bothSince(size)) {
      const { checks } = await verify(lines, { since });
      expect(checks).toContainEqual({ name: 'consistency', ok: true });
    }
  });

  it.each([
    ['was rewritten', exportOf(edit(records.slice(0, 5), '2.players.0.playerId', 'x')), 5],
    ['was rewritten at the same size', exportOf(records.toReversed()), 13],
    ['has shrunk', exportOf(sampleRecords(14)), 13],
    ['has another key', exportOf(records.slice(0, 5), { key: stranger }), 5],
  ])('shows that the log %s', async (_, earlier, size) => {
    const since = await kept(earlier);
    for (const lines of bothSince(size)) {
      expect(await failed(lines, { since })).toEqual(['consistency']);
    }
  });

  it('needs a proof from its own size in a partial export', async () => {
    const since = await kept(exportOf(records.slice(0, 5)));
    await expect(verify(partial, { since })).rejects.toThrow('sinceSize=5');
    await expect(verify(bothSince(4)[1], { since })).rejects.toThrow('sinceSize=5');
    await expect(verify(partFrom(whole, 6), { since })).rejects.toThrow('sinceSize=5');
    expect(await failed(partFrom(whole, 5), { since })).toEqual([]);
    expect(await failed(edit(bothSince(5)[1], '0.consistency.proof', ['!']), { since })).toEqual([
      'consistency',
    ]);
    for (const same of [whole, exportOf([])])
      expect(await failed(partial, { since: await kept(same) })).toEqual([]);
  });

  it('is read from JSON, a note or an export, as Windows saves them too', async () => {
    const { checkpoint } = whole[0];
    const texts = [JSON.stringify(checkpoint), JSON.stringify(checkpoint, null, 2), ndjson(whole)];
    for (const text of [...texts, checkpoint.note, checkpoint.note.trim()]) {
      const windows = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
      for (const content of [text, windows]) {
        const since = await readKeptCheckpoint(chunksOf(content));
        expect(since).toMatchObject({ size: 13, note: checkpoint.note });
      }
    }
    await expect(readKeptCheckpoint(chunksOf('{"size":5}'))).rejects.toThrow('no signed check');
  });
});

it('remembers every id as its set grows', () => {
  const seen = new FingerprintSet();
  const ids = Array.from({ length: 20_000 }, (_, n) => `id ${n}`);
  expect(ids.filter((id) => !seen.add(id))).toEqual([]);
  expect(ids.filter((id) => seen.add(id))).toEqual([]);
});
