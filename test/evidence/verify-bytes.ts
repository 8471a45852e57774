import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { fileChunks } from '../../src/infra/common/text-files';
import { ExportCheck } from '../../src/verifier/export-check';
import { Findings } from '../../src/verifier/findings';
import { LogReader } from '../../src/verifier/log/log-reader';

export function chunksOf(content, size = 65536) {
  const bytes = Buffer.from(content);
  const count = Math.ceil(bytes.length / size);
  return Readable.from(
    Array.from({ length: count }, (_, i) => bytes.subarray(i * size, (i + 1) * size)),
  );
}

async function* chunksOfFile(name, content) {
  const file = join(mkdtempSync(join(tmpdir(), 'ventuno-test-')), name);
  writeFileSync(file, content);
  try {
    yield* fileChunks(file);
  } finally {
    rmSync(dirname(file), { recursive: true, force: true });
  }
}

/** What `ventuno verify` finds in these bytes, without starting a process. */
export async function verifyBytes(
  content,
  { chunkSize, name, threads, ...trust } = {},
  beside = undefined,
) {
  const chunks = name ? chunksOfFile(name, content) : chunksOf(content, chunkSize);
  const log = await LogReader.open(
    'rounds',
    'log',
    chunks,
    trust,
    beside?.findings ?? new Findings(),
  );
  const check = new ExportCheck(log, beside, threads);
  await check.run(() => undefined);
  const [findings, summary] = [log.findings.take(), check.summary()];
  const failed = summary.checks.filter(({ ok }) => !ok).map(({ name }) => name);
  return { ...summary, findings, failed, ...(beside && { crossCheck: check.crossCheck }) };
}
