import { type ExportHeader, isPartial } from '../evidence/export';
import type { RoundRecord } from '../evidence/record';
import { printable } from '../platform/printable';
import { UsageError } from '../platform/usage-error';
import type { Trust } from './checkpoint-check';
import { ExportCheck } from './export-check';
import { type NumberedLine, readHeader, readRounds } from './export-reader';
import { naming, reading } from './files';
import { isSameUuid } from './filter';
import { Remarks } from './finding';
import { readKeptCheckpoint } from './kept-checkpoint';
import { linesOf } from './lines';
import { keysFrom, ownKeyOf, type TrustOptions, witnessesFrom } from './options';
import { conclude, findingsWithProgress, print, reportingTo, type StartProgress } from './output';
import { readReplies } from './receipts/replies';
import { JsonReport, type Report, TextReport } from './report';
import { BooksReader } from './trail/books-reader';

export interface VerifyOptions extends TrustOptions {
  since?: string;
  books?: string;
  receipts?: string;
  whole?: boolean;
  round?: string;
  json?: boolean;
}

export function runVerify(
  file: string,
  options: VerifyOptions,
  startProgress: StartProgress,
): Promise<void> {
  const report = options.json ? new JsonReport() : new TextReport();
  return reportingTo(report, async () => {
    const { key, since, whole, receipts } = options;
    const trust = {
      keys: key && keysFrom(key),
      witnesses: witnessesFrom(options),
      since: since === undefined ? undefined : await reading(since, readKeptCheckpoint),
      whole,
    };
    const replies = receipts === undefined ? undefined : await reading(receipts, readReplies);
    await reading(file, async (source) => {
      const lines = linesOf(source);
      const header = await readHeader(lines);
      const remarks = new Remarks();
      const books =
        options.books === undefined
          ? undefined
          : await wholeBooks(options.books, header, trust, remarks);
      const check = new ExportCheck(header, trust, { remarks, books, receipts: replies });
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

async function wholeBooks(
  file: string,
  rounds: ExportHeader,
  { keys = ownKeyOf(rounds.checkpoint), witnesses }: Trust,
  remarks: Remarks,
) {
  const books = await BooksReader.open(file, { keys, witnesses }, remarks);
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
    if (summary.verified) throw new UsageError(absence);
    console.error(`The hand history is missing: ${absence}.`);
  }
  await conclude(report, summary, round);
}
