import { isPartial, type RoundRecord } from '../evidence';
import { fileChunks, printable, UsageError } from '../infra/common';
import type { CrossCheckInputs } from './cross-check/cross-check';
import { ExportCheck } from './export-check';
import { isSameUuid } from './filter';
import { Findings } from './findings';
import { named, naming } from './input/files';
import { readKeptCheckpoint } from './input/kept-checkpoint';
import { LogReader } from './log/log-reader';
import { handHistoryOf } from './output/hand-history';
import { printResult, type StartProgress } from './output/print';
import { ReceiptsCheck } from './receipts/receipts-check';
import { keysFrom, type Trust, type TrustOptions, witnessesFrom } from './trust';

export interface VerifyOptions extends TrustOptions {
  since?: string;
  books?: string;
  receipts?: string;
  whole?: boolean;
  round?: string;
  json?: boolean;
}

const NO_KEY =
  'The key came from the export itself, so anyone could have signed it. Give your own copy with --key.';

export function runVerify(
  file: string,
  options: VerifyOptions,
  startProgress: StartProgress,
): Promise<void> {
  const findings = new Findings();
  return printResult(findings, options.json, async (printFailures) => {
    const check = await openFiles(file, options, findings);
    const roundId = options.round?.trim();
    let record: RoundRecord | undefined;
    await check.run((line) => {
      if (roundId !== undefined && isSameUuid(roundId, line.record.id)) record ??= line.record;
      return printFailures();
    }, startProgress);
    if (roundId !== undefined && !record) {
      const absence = printable(`${file}: it holds no round ${roundId}`);
      if (findings.verdict !== 'failed') throw new UsageError(absence);
      console.error(`The hand history is missing. ${absence}.`);
    }
    const finish = record && check.crossCheck.booksState.findFinish(record.id);
    const round = record && { record, history: handHistoryOf(record, finish) };
    return { ...check.summary(), round };
  });
}

async function openFiles(file: string, options: VerifyOptions, findings: Findings) {
  const { key, since, whole, books: booksFile } = options;
  const trust: Trust = { keys: key && keysFrom(key), witnesses: witnessesFrom(options), whole };
  if (since !== undefined)
    trust.since = await naming(since, () => readKeptCheckpoint(fileChunks(since)));
  const log = await LogReader.open('rounds', file, fileChunks(file), trust, findings);
  if (!trust.keys) findings.skip('signature', NO_KEY);

  const inputs: CrossCheckInputs = {};
  // If the export has no usable key either, its signature fails, and no receipt can be checked.
  if (options.receipts !== undefined && log.keys.length > 0)
    inputs.receipts = await new ReceiptsCheck(log.keys, findings).addFile(options.receipts);
  if (booksFile !== undefined) {
    const booksTrust = { keys: log.keys, witnesses: trust.witnesses };
    inputs.books = await LogReader.open(
      'books',
      booksFile,
      fileChunks(booksFile),
      booksTrust,
      findings,
    );
    if (isPartial(inputs.books.header.filter))
      throw named(
        booksFile,
        new UsageError('--books takes the whole books: export them without fromIndex'),
      );
  }
  return new ExportCheck(log, inputs);
}
