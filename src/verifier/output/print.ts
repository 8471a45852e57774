import type { RoundRecord } from '../../evidence';
import { UsageError } from '../../infra/common';
import type { ExportCheck, Summary } from '../export-check';
import type { Finding, Verdict } from '../findings';
import type { NumberedLine } from '../input/export-reader';
import type { Report } from './text';

const EXIT_CODES: Record<Verdict, number> = { verified: 0, failed: 1, incomplete: 3 };

/** Shows how far a check has come. */
export type StartProgress = (total: number, unit: string) => { advance(): void; stop(): void };

/** Waits for the write, so that a slow reader holds the check back and memory stays flat. */
export const print = (text: string) =>
  new Promise((resolve) => process.stdout.write(text, resolve));

/** The exit code is set first, so that no early end can look like a pass. */
export async function reportingTo(report: Report, check: () => Promise<void>): Promise<void> {
  process.exitCode = 1;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    console.error(`The result could not be written: ${error.message}`);
    process.exit(2);
  });
  try {
    await check();
  } catch (error) {
    if (error instanceof UsageError) await print(report.abort(error.message));
    throw error;
  }
}

export async function conclude(
  report: Report,
  summary: Summary,
  round?: RoundRecord,
): Promise<void> {
  process.exitCode = EXIT_CODES[summary.verdict];
  await print(report.end(summary, round));
}

/** The findings in an export's rounds, with a bar that shows how far they have come. */
export async function* findingsWithProgress(
  check: ExportCheck,
  rounds: AsyncIterable<NumberedLine>,
  progress: ReturnType<StartProgress>,
  onRound?: (record: RoundRecord) => void,
): AsyncGenerator<Finding> {
  try {
    yield* check.findingsIn(rounds, ({ record }) => {
      onRound?.(record);
      progress.advance();
    });
  } finally {
    progress.stop();
  }
}
