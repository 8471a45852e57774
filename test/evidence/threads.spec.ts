import { MAX_LINE_BYTES } from '../../src/evidence/files/line';
import { threadsFor } from '../../src/verifier/threads/replay-ahead';
import { exportOf, ndjson, sampleRecords } from './sample-log';
import { verifyBytes } from './verify-bytes';

/** Enough lines to fill every waiting batch of one thread. */
const records = sampleRecords(700);

function altered(change) {
  const lines = exportOf(records);
  change(lines);
  return ndjson(lines);
}

const tampered = altered((lines) => {
  lines[3].record.players[0].paid += 1;
  lines[200].record.serverSeed = lines[7].record.serverSeed;
  lines[300].record = { format: 9 };
  lines.splice(400, 1);
  lines[590].record.currency = 'USD';
  lines[591].record.events.pop();
});

const resultOf = (content, threads) => verifyBytes(content, { threads }).catch((error) => error);

it.each([
  ['an honest export', altered(() => undefined), []],
  ['altered rounds', tampered, ['payouts', 'uniqueness', 'lines', 'log']],
  ['a file that is cut short', tampered.slice(0, -100), ['payouts', 'lines']],
])('finds the same with threads as without, in %s', async (_, content, failed) => {
  const alone = await verifyBytes(content, { threads: 0 });
  expect(alone.failed).toEqual(expect.arrayContaining(failed));
  expect(alone.verified).toBe(failed.length === 0);
  expect(await verifyBytes(content, { threads: failed.length > 2 ? 2 : 1 })).toEqual(alone);
});

it.each([
  ['a repeated key', tampered.replace('{"index":500,', '{"index":1,"index":500,'), /repeated/],
  ['a long line', `${tampered}${'x'.repeat(2 * MAX_LINE_BYTES)}`, /over 1 MiB/],
  ['the first of two bad lines', `${tampered}[]\n${'x'.repeat(2 * MAX_LINE_BYTES)}`, /not a JSON/],
])('refuses %s with threads as without', async (_, content, cause) => {
  const { message } = await resultOf(content, 0);
  expect(message).toMatch(cause);
  expect((await resultOf(content, 1)).message).toBe(message);
});

it('replays a line that claims to have been replayed', async () => {
  const content = altered((lines) => {
    lines[1].record.players[0].paid += 1;
    lines[1].replayedLeaf = [1];
  });
  expect((await verifyBytes(content)).failed).toContain('payouts');
});

it('starts no thread for a small export', () => {
  expect(threadsFor(1)).toBe(0);
});
