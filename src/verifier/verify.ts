import { isPartial, type RoundRecord } from '../evidence';
import { printable, UsageError } from '../infra/common';
import { BooksReader } from './cross-check/books-reader';
import { ExportCheck } from './export-check';
import { isSameUuid } from './filter';
import { Remarks } from './findings';
import { type NumberedLine, readHeader, readRounds } from './input/export-reader';
import { naming, reading } from './input/files';
import { readKeptCheckpoint } from './input/kept-checkpoint';
import { linesOf } from './input/lines';
import { readReplies } from './input/replies';
import type { Trust } from './log/log-reader';
import {
  conclude,
  findingsWithProgress,
  print,
  reportingTo,
  type StartProgress,
} from './output/print';
import { JsonReport, type Report, TextReport } from './output/text';
import { ReceiptsCheck } from './receipts/receipts-check';
import { keysFrom, ownKeyOf, type TrustOptions, witnessesFrom } from './trust';

export interface VerifyOptions extends TrustOptions {
  since?: string;
  books?: string;
  receipts?: string;
  whole?: boolean;
  round?: string;
  json?: boolean;
}

const NO_KEY =
  'The key came from the export itself, so anyone could have signed it. Give yours with --key.';

export function runVerify(
  file: string,
  options: VerifyOptions,
  startProgress: StartProgress,
): Promise<void> {
  const report = options.json ? new JsonReport() : new TextReport();
  return reportingTo(report, async () => {
    const { key, since, whole } = options;
    const trust = {
      keys: key && keysFrom(key),
      witnesses: witnessesFrom(options),
      since: since === undefined ? undefined : await reading(since, readKeptCheckpoint),
      whole,
    };
    await reading(file, async (source) => {
      const lines = linesOf(source);
      const header = await readHeader(lines);
      const remarks = new Remarks();
      const keys = trust.keys ?? ownKeyOf(header.checkpoint);
      if (!trust.keys) remarks.skip('signature', NO_KEY);
      // Without any key the signature fails, and no receipt can be checked.
      const receipts =
        options.receipts === undefined || keys.length === 0
          ? undefined
          : await reading(options.receipts, (replies) =>
              new ReceiptsCheck(keys, remarks).addAll(readReplies(replies)),
            );
      const books =
        options.books === undefined
          ? undefined
          : await wholeBooks(options.books, { keys, witnesses: trust.witnesses }, remarks);
      const check = new ExportCheck(header, trust, { remarks, books, receipts });
      await verify(
        check,
        readRounds(lines),
        report,
        startProgress(header.count, 'rounds'),
        options.round?.trim(),
      );
    });
  });
}

async function wholeBooks(file: string, trust: Trust, remarks: Remarks) {
  const books = await BooksReader.open(file, trust, remarks);
  if (!isPartial(books.header.filter)) return books;
  return naming(file, () =>
    Promise.reject(new UsageError('--books takes the whole books: export them without fromIndex')),
  );
}

async function verify(
  check: ExportCheck,
  rounds: AsyncIterable<NumberedLine>,
  report: Report,
  progress: ReturnType<StartProgress>,
  roundId?: string,
) {
  let round: RoundRecord | undefined;
  const keepIfWanted = (record: RoundRecord) => {
    if (roundId !== undefined && isSameUuid(roundId, record.id)) round ??= record;
  };
  for await (const finding of findingsWithProgress(check, rounds, progress, keepIfWanted)) {
    // The bar is redrawn on its next tick; a finding must not be printed onto its end.
    if (process.stdout.isTTY && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    await print(report.finding(finding));
  }

  const summary = check.summary();
  if (roundId !== undefined && !round) {
    const absence = printable(`it holds no round ${roundId}`);
    if (summary.verdict !== 'failed') throw new UsageError(absence);
    console.error(`The hand history is missing: ${absence}.`);
  }
  await conclude(report, summary, round);
}
