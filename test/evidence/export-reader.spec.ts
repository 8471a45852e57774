import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { MAX_LINE_BYTES } from '../../src/evidence/files/line';
import { UsageError } from '../../src/infra/common/usage-error';
import { handHistoryOf } from '../../src/verifier/output/hand-history';
import { anyAlterationOf } from './alterations';
import { exportOf, ndjson, sampleRecords } from './sample-log';
import { verifyBytes } from './verify-bytes';

const records = sampleRecords(3);
records[1].players[0].playerId = '🂡 "a": {\u2028\\';
const lines = exportOf(records);
const text = ndjson(lines);
const utf16 = (content) => Buffer.from(content, 'utf16le');
const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;

it.each([
  ['a BOM and CRLF', windows],
  ['CR alone', text.replaceAll('\n', '\r')],
  ['blank lines', `\n \t\n${text.replaceAll('\n', '\n\n')}`],
  ['no last line end', text.trim()],

  ['spaces around colons', text.replaceAll('"seq":', '"seq" : ')],
  ['UTF-16LE', utf16(windows)],
  ['UTF-16BE', utf16(windows).swap16()],
])('reads an export with %s as it reads a clean one', async (_, content) => {
  const clean = await verifyBytes(text);
  expect(clean.verified).toBe(true);
  for (const chunkSize of [3, 65536])
    expect(await verifyBytes(content, { chunkSize })).toEqual(clean);
});

it.each([
  ['gzip', gzipSync(text)],
  [
    'gzip in two members',
    Buffer.concat([text.slice(0, 99), text.slice(99)].map((part) => gzipSync(part))),
  ],
  ['gzipped UTF-16', gzipSync(utf16(windows))],
])('reads %s from a file named .gz', async (_, content) => {
  expect(await verifyBytes(content, { name: 'log.ndjson.gz' })).toEqual(await verifyBytes(text));
});

it('numbers lines as an editor does', async () => {
  const content = `\r\n${windows.replace('"KS"', '"2C"').replace('\r\n', '\r\n\r\n')}`;
  const { findings } = await verifyBytes(content, { chunkSize: 1 });
  expect(findings[0]).toMatchObject({ line: 4, field: 'events[3].card' });
});

const withField = (json) => text.replace('"format":1', `"format":1,${json}`);

it.each([
  ['nothing', '\n', 'line 1: the file is empty'],
  ['CSV', 'id,amount\n1,2\n', 'line 1: it is not a whole JSON value'],
  ['a zip archive', 'PK\x03\x04\x14\0', 'this is a zip archive'],
  ['gzip under another name', gzipSync(text), 'a name that ends in .gz'],
  ['UTF-16LE without a BOM', utf16(text), 'without a byte-order mark'],
  ['UTF-16BE without a BOM', utf16(text).swap16(), 'without a byte-order mark'],
  ['a closing Ctrl-Z', `${text}\x1a`, 'line 5: it is not a whole JSON value; it starts "\\u001a"'],
  ['an array', JSON.stringify(lines), 'line 1: it is not a JSON object'],
  ["the server's error", '{"code":"forbidden","detail":"No."}', 'an error from the server, "No."'],
  ['a checkpoint', JSON.stringify(lines[0].checkpoint), 'belongs after --since'],
  ['rounds without a header', ndjson(lines.slice(1)), 'the header should come before it'],
  ['two exports', text + text, 'line 5: a second export'],
  ['a count in quotes', text.replace('"count":3', '"count":"3"'), 'line 1: count should be'],
  ['an unknown filter', text.replace('"filter":{}', '"filter":{"x":1}'), 'the filter "x"'],
  ['a size in quotes', text.replace('"size":3', '"size":"3"'), 'checkpoint.size should be'],
  ['an empty proof', text.replace('"count"', '"consistency":{},"count"'), 'consistency.fromSize'],
  ['a tail with no frontier', text.replace('"filter":{}', '"filter":{"fromIndex":1}'), 'frontier'],
  ['words after mixed line ends', `\r\n\r\r\n\n \r \nhello`, 'line 7: it is not a whole JSON'],
  ['a key repeated past an object', withField('"x":{"y":1},"x":2'), 'the key "x" is repeated'],
  ['a line without an index', text.replace('"index":1,', ''), 'line 3: index should be'],
  ['half a line in the middle', text.replace(/"events".*/, ''), 'line 2: it is not a whole JSON'],
  ['trailing words', `${text}done\n`, 'line 5: it is not a whole JSON'],
  ['a repeated key', text.replace('"paid":', '"paid":9,"paid":'), 'line 2: the key "paid" is rep'],
  ['a key repeated in escapes', withField('"\\u0066ormat"\t:1'), 'the key "format" is repeated'],
  ['an infinite number', text.replace('"void":null', '"void":1e999'), 'line 2: it holds a number'],
  ['deep nesting', withField(`"x":${'['.repeat(1e5)}${']'.repeat(1e5)}`), 'line 2: it nests'],
  ['a long line', withField(`"x":"${'x'.repeat(MAX_LINE_BYTES)}"`), 'line 2: it is over 1 MiB'],
  ['a gzip bomb', gzipSync(Buffer.alloc(2e7, 'x')), 'line 1: it is over 1 MiB', 'log.gz'],
  ['damaged gzip', gzipSync(text).fill(0xff, 10, 30), 'line 1: the gzip data is damaged', 'log.gz'],
  ['ANSI', Buffer.from(text.replace('—', '\x97'), 'latin1'), 'saving it as ANSI'],
])('refuses %s, naming the line and the cause', async (...[, content, message, name]) => {
  const error = await verifyBytes(content, { name }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
});

it('takes a line of exactly 1 MiB', async () => {
  const [header, ...rest] = text.split('\n');
  const padded = header + ' '.repeat(MAX_LINE_BYTES - Buffer.byteLength(header));
  expect((await verifyBytes([padded, ...rest].join('\r\n'))).verified).toBe(true);
});

const outcomeOf = (content, chunkSize, name) =>
  verifyBytes(content, { chunkSize, name }).catch((error) => {
    if (error instanceof UsageError) return { verified: false };
    throw error;
  });

it('never passes gzip that is cut short', async () => {
  const bytes = gzipSync(text);
  for (const end of [1, 2, 20, 900, bytes.length - 9, bytes.length - 1]) {
    expect((await outcomeOf(bytes.subarray(0, end), undefined, 'log.gz')).verified).toBe(false);
  }
});

describe('fuzzing', () => {
  const partial = exportOf(records, {
    filter: { playerId: 'p-2', from: records[0].startedAt },
    keep: (_, i) => i !== 1,
  });

  it('ends in a verdict or a clear refusal, whatever happens to the bytes', async () => {
    const anyDamage = fc.tuple(fc.nat(), fc.nat(40), fc.uint8Array({ maxLength: 6 }));
    const property = fc.asyncProperty(
      fc.constantFrom(Buffer.from(text), utf16(windows), gzipSync(text), Buffer.alloc(0)),
      fc.array(anyDamage, { minLength: 1, maxLength: 3 }),
      fc.integer({ min: 50, max: 5000 }),
      async (original, damages, chunkSize) => {
        const content = damages.reduce((bytes, [pick, lost, added]) => {
          const at = pick % (bytes.length + 1);
          return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + lost)]);
        }, original);
        const outcome = await outcomeOf(content, chunkSize);
        if (outcome.verified) expect(outcome.rounds).toBe(3);
      },
    );
    await fc.assert(property, { seed: 21, numRuns: 500 });
  });

  it('passes no altered record, and can tell any as a hand history', async () => {
    const recordsIn = (copy) => copy.slice(1).map((line) => line?.record);
    const anyCopy = fc
      .constantFrom(lines, partial)
      .chain((original) => fc.tuple(fc.constant(original), anyAlterationOf(original)));
    const property = fc.asyncProperty(anyCopy, async ([original, copy]) => {
      const { verified } = await outcomeOf(ndjson(copy));
      if (verified) expect(ndjson(recordsIn(copy))).toBe(ndjson(recordsIn(original)));
      for (const record of recordsIn(copy)) expect(handHistoryOf(record)).not.toEqual([]);
    });
    await fc.assert(property, { seed: 21, numRuns: 1000 });
  });
});
