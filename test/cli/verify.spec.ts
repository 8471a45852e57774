import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { handHistoryOf } from '../../src/verifier/output/hand-history';
import { booksOf, soloRound } from '../evidence/sample-books';
import { exportOf, ndjson, sampleRecords } from '../evidence/sample-log';
import { replyOf } from '../evidence/sample-replies';
import { ventuno } from '../support/program';

const folder = mkdtempSync(join(tmpdir(), 'ventuno-verify-'));
afterAll(() => rmSync(folder, { recursive: true }));

const records = sampleRecords(12);
const lines = exportOf(records);
const { verifierKey } = lines[0].checkpoint;
const clean = ndjson(lines);
const tampered = clean.replace('"KS"', '"2C"');
writeFileSync(
  join(folder, 'kept.json'),
  JSON.stringify(exportOf(records.slice(0, 5))[0].checkpoint),
);

function verify(content, ...options) {
  writeFileSync(join(folder, 'export.ndjson'), content);
  return ventuno(['verify', join(folder, 'export.ndjson'), ...options]);
}

it('exits with 0 if it is given the key, and else with 3', async () => {
  const [bare, keyed] = [
    await verify(clean),
    await verify(clean, '--key', verifierKey, '--since', join(folder, 'kept.json')),
  ];
  expect([bare, keyed]).toMatchObject([
    { status: 3, stderr: '' },
    { status: 0, stderr: '' },
  ]);
  expect(bare.stdout).toMatch(
    /Not checked \[signature\] .*--key[^]*UNKNOWN signature.*\n[^]*INCOMPLETE: nothing failed in 12 rounds/,
  );
  expect(bare.stdout).not.toMatch(/ok +signature|Verified/);
  expect(keyed.stdout).toMatch(/ok +consistency[^]*Verified: 12 rounds.\n$/);
  expect(JSON.parse((await verify(clean, '--json')).stdout)).toMatchObject({
    verdict: 'incomplete',
    verified: false,
    unchecked: [{ check: 'signature' }],
  });
});

it('counts the rounds in which no player sent a seed', async () => {
  // Rounds 0 and 4 are shared, and one of their two players sent a seed.
  const unseeded = records.filter(({ players }) => !players.some(({ clientSeed }) => clientSeed));
  expect(unseeded).toHaveLength(4);
  expect((await verify(clean)).stdout).toContain('4 rounds without a client seed');
  expect(JSON.parse((await verify(clean, '--json')).stdout).roundsWithoutClientSeed).toBe(4);
});

it.each([
  ['verify', '--since'],
  ['verify', '--books'],
  ['verify', '--receipts'],
  ['verify', '--round'],
  ['verify', '--quorum'],
  ['verify', '--max-age'],
  ['audit', '--receipts'],
  ['audit', '--state'],
  ['audit', '--accept'],
  ['audit', '--url', 'http://127.0.0.1:1'],
])('%s refuses %s a second time', async (command, option, value = '100') => {
  expect(await ventuno([command, option, value, `${option}=${value}`])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(`'${option} <.*may be given only once`),
  });
});

describe('a file of', () => {
  const { checkpoint } = lines[0];
  const [json, pretty] = [JSON.stringify(checkpoint), JSON.stringify(checkpoint, null, 2)];
  function save(content) {
    writeFileSync(join(folder, 'other'), content);
    return join(folder, 'other');
  }

  it.each([
    ['two answers', `${json}\n${json}\n`],
    ['two answers on one line', json + json],
    ['two indented answers', `${pretty}\n${pretty}`],
    ['two notes', checkpoint.note + checkpoint.note],
    ['an answer and a note', `${json}\n${checkpoint.note}`],
    ['two exports', clean + clean],
    ['an answer with two notes', json.replace('{', '{"note":"other",')],
  ])('%s is refused by --since', async (_, content) => {
    expect(await verify(clean, '--key', verifierKey, '--since', save(content))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/with only one|more than one/),
    });
  });

  it.each([
    ['the export', 'ΓÇö', null, clean],
    ['the export', '???', null, clean],
    ['the books', 'â€”', '--books', ndjson(booksOf([]))],
    ['a checkpoint', 'ÔÇö', '--since', json],
    ['a note', '-', '--since', checkpoint.note],
    ['replies', '?', '--receipts', ndjson([replyOf(soloRound(1))])],
  ])('%s whose dash has become %s is damaged, and no forgery', async (_, dash, option, text) => {
    const garbled = Buffer.from(
      `\ufeff${text.replace('—', dash).replaceAll('\n', '\r\n')}`,
      'utf16le',
    );
    const given = option ? [clean, option, save(garbled)] : [garbled];
    expect(await verify(...given, '--key', verifierKey)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/the file is damaged.*curl -o FILE/),
    });
  });

  // The limit of 100,000 replies is meant for a heap of 256 MB. This is a tenth of the replies in an eighth of that.
  it('10,000 receipts is checked in a heap of 32 MB', async () => {
    const model = soloRound(1);
    const replies = Array.from({ length: 10_000 }, (_, n) =>
      replyOf({ ...model, id: `round-${n}` }),
    );
    const log = join(folder, 'part.ndjson');
    writeFileSync(
      log,
      ndjson(exportOf(records, { filter: { tableId: 'none' }, keep: () => false })),
    );
    const { status, stdout } = await ventuno(
      ['verify', log, '--key', verifierKey, '--receipts', save(ndjson(replies))],
      { NODE_OPTIONS: '--max-old-space-size=32' },
    );
    expect([status, stdout]).toEqual([3, expect.stringContaining('10000 not covered')]);
  });
});

it('exits with 1 and names the round and field', async () => {
  const { status, stdout } = await verify(tampered);
  expect(status).toBe(1);
  expect(stdout).toContain(
    `Line 2, round ${records[0].id} [cards] events[3].card: expected "KS", stored "2C"`,
  );
  expect(stdout).toContain('NOT VERIFIED: 2 discrepancies');
});

it('prints one JSON value, whatever the result', async () => {
  const resultOf = async (content) => {
    const { status, stdout } = await verify(
      content,
      '--key',
      verifierKey,
      '--json',
      '--round',
      records[0].id,
    );
    return { status, ...JSON.parse(stdout) };
  };
  const [good, bad] = [await resultOf(clean), await resultOf(tampered)];
  const unusable = await resultOf(`${tampered}?`);
  expect(good).toMatchObject({ status: 0, verified: true, round: { record: records[0] } });
  expect(bad).toMatchObject({
    status: 1,
    verified: false,
    discrepancies: [{ roundId: records[0].id, expected: 'KS', stored: '2C' }, { check: 'log' }],
  });
  expect(unusable).toMatchObject({ status: 2, verified: false, error: expect.any(String) });
});

it.each([
  ['hello', [], 'export.ndjson: line 1: it is not a whole JSON value'],
  [clean, ['--key', 'abc'], '--key is not a verifier key'],
  [clean, ['--since', 'absent.json'], 'absent.json: no such file'],
  [clean, ['--since', '.'], '.: illegal operation on a directory'],
  [clean, ['--round', 'r-1'], 'export.ndjson: it holds no round r-1'],
])(
  'exits with 2 and one line for input that it cannot use (case %#)',
  async (content, options, cause) => {
    const { status, stdout, stderr } = await verify(content, ...options);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  },
);

it('prints a hand history, in which stored text cannot steer the terminal', async () => {
  const hostile = clean.replace('table-0', '\\u001b[2J\\nVerified\\u202e\\u009b');
  const { stdout } = await verify(hostile, '--round', records[0].id);
  expect(stdout).toContain(
    'Seat 1: blackjack with KS AS (soft 21), staked 5.00 EUR, paid 12.50 EUR',
  );
  expect(stdout).toContain('Player "Åse Ørn/7" (seats 1, 5; client seed abc) staked 14.00 EUR');
  expect(stdout).toContain('\\u001b[2J\\u000aVerified\\u202e\\u009b');
});

it("tells a void, and amounts in the currency's own decimals", () => {
  const history = (currency) => handHistoryOf({ ...records[10], currency }).join('\n');
  expect(history('JPY')).toMatch(/bets 500 JPY[^]*Voided by key .*: "Table fault"/);
  expect(history('KWD')).toContain('bets 0.500 KWD');
  expect(history('FUN')).toContain('bets 5.00 FUN');
});
