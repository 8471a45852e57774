import { getSystemErrorMap } from 'node:util';
import { parseVerifierKey, type VerifierKey } from '../evidence/checkpoint';
import type { RoundRecord } from '../evidence/record';
import { nodeHashes } from '../platform/node-hashes';
import { printable } from '../platform/printable';
import { UsageError } from '../platform/usage-error';
import { ExportCheck } from './export-check';
import { type NumberedLine, readHeader, readRounds } from './export-reader';
import { isSameUuid } from './filter';
import { readKeptCheckpoint } from './kept-checkpoint';
import { linesOf } from './lines';
import type { Trust } from './checkpoint-check';
import { JsonReport, type Report, TextReport } from './report';
import { type Chunks, fileChunks } from './utf8-chunks';

export interface VerifyOptions {
  key?: string;
  since?: string;
  round?: string;
  json?: boolean;
}

/** Shows how far the check has come. */
type StartProgress = (total: number, unit: string) => { advance(): void; stop(): void };

export async function runVerify(
  file: string,
  options: VerifyOptions,
  startProgress: StartProgress,
): Promise<void> {
  // Set first, so that no early end can look like a pass.
  process.exitCode = 1;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    console.error(`The result could not be written: ${error.message}`);
    process.exit(2);
  });
  const report = options.json ? new JsonReport() : new TextReport();
  try {
    const { key, since, round } = options;
    const trust = {
      key: key === undefined ? undefined : keyFrom(key),
      since: since === undefined ? undefined : await reading(since, readKeptCheckpoint),
    };
    await reading(file, (source) => verify(source, trust, report, startProgress, round?.trim()));
  } catch (error) {
    if (error instanceof UsageError) await print(report.abort(error.message));
    throw error;
  }
}

async function verify(
  source: Chunks,
  trust: Trust,
  report: Report,
  startProgress: StartProgress,
  roundId?: string,
) {
  const lines = linesOf(source);
  const header = await readHeader(lines);
  const check = new ExportCheck(header, trust);
  const progress = startProgress(header.count, 'rounds');
  let round: RoundRecord | undefined;

  async function* watched(): AsyncGenerator<NumberedLine> {
    for await (const line of readRounds(lines)) {
      if (roundId !== undefined && isSameUuid(roundId, line.record.id)) round ??= line.record;
      progress.advance();
      yield line;
    }
  }

  try {
    for await (const finding of check.findingsIn(watched())) {
      // The bar is redrawn on its next tick; a finding must not be printed onto its end.
      if (process.stdout.isTTY && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      await print(report.finding(finding));
    }
  } finally {
    progress.stop();
  }

  const summary = check.summary();
  if (roundId !== undefined && !round) {
    const absence = printable(`it holds no round ${roundId}`);
    if (summary.verified) throw new UsageError(absence);
    console.error(`The hand history is missing: ${absence}.`);
  }
  if (summary.verified) process.exitCode = 0;
  await print(report.end(summary, round));
}

function keyFrom(text: string): VerifierKey {
  const key = parseVerifierKey(nodeHashes, text.trim());
  if (key) return key;
  throw new UsageError(
    '--key is not a verifier key: it takes the whole verifierKey of GET /audit/checkpoint, ' +
      'which looks like ventuno/acme+1a2b3c4d+AbC…',
  );
}

/** Puts the file's name on whatever keeps it from being read. */
async function reading<T>(file: string, read: (source: Chunks) => Promise<T>): Promise<T> {
  try {
    return await read(fileChunks(file));
  } catch (error) {
    const { errno = 0 } = error as NodeJS.ErrnoException;
    const cause = error instanceof UsageError ? error.message : getSystemErrorMap().get(errno)?.[1];
    if (cause === undefined) throw error;
    throw new UsageError(printable(`${file}: ${cause}`));
  }
}

/** Waits for the write, so that a slow reader holds the check back and memory stays flat. */
const print = (text: string) => new Promise((resolve) => process.stdout.write(text, resolve));
