import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { handHistoryOf } from '../../src/verifier/hand-history';
import { ventuno } from '../support/program';
import { exportOf, ndjson, sampleRecords } from './sample-log';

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

it('exits with 0, and says that the signer is not authenticated unless given a key', async () => {
  const [bare, keyed] = [
    await verify(clean),
    await verify(clean, '--key', verifierKey, '--since', join(folder, 'kept.json')),
  ];
  expect([bare, keyed]).toMatchObject([
    { status: 0, stderr: '' },
    { status: 0, stderr: '' },
  ]);
  expect(bare.stdout).toMatch(/Verified: 12 rounds.\nThe signer is not authenticated/);
  expect(keyed.stdout).toMatch(/ok +consistency[^]*Verified: 12 rounds.\n$/);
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
    const { status, stdout } = await verify(content, '--json', '--round', records[0].id);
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
