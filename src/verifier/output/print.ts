import { printable, UsageError } from '../../infra/common';
import type { Summary } from '../export-check';
import type { Findings } from '../findings';
import { findingText, summaryText } from './text';

const EXIT_CODES = { verified: 0, failed: 1, incomplete: 3 };
const JSON_START = '{"discrepancies":[';

/** Shows how far a check has come. */
export type StartProgress = (total: number, unit: string) => { advance(): void; stop(): void };

/** Waits for the write, so that a slow reader holds the check back and memory stays flat. */
const print = (text: string) => new Promise((resolve) => process.stdout.write(text, resolve));

/** Runs a check, prints its result and sets the exit code. The check may print its failures as it goes. */
export async function printResult(
  findings: Findings,
  asJson: boolean | undefined,
  check: (printFailures: () => Promise<void>) => Promise<Summary>,
): Promise<void> {
  // This is set first, so that no early end can look like a pass.
  process.exitCode = EXIT_CODES.failed;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    console.error(`The result could not be written: ${error.message}`);
    process.exit(2);
  });

  let printed = 0;
  async function printFailures(): Promise<void> {
    for (const finding of findings.take()) {
      // This clears the progress bar, which is redrawn on its next tick.
      if (process.stdout.isTTY && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      // The comma comes first, so that each finding ends its line and the bar gets a line of its own.
      const before = printed++ === 0 ? JSON_START : ',';
      await print(
        `${printable(asJson ? before + JSON.stringify(finding) : findingText(finding))}\n`,
      );
    }
  }
  const jsonEnd = (fields: object) =>
    `${printed === 0 ? JSON_START : ''}],${printable(JSON.stringify(fields)).slice(1)}\n`;

  try {
    const summary = await check(printFailures);
    await printFailures();
    process.exitCode = EXIT_CODES[summary.verdict];
    await print(asJson ? jsonEnd(summary) : summaryText(summary, printed));
  } catch (error) {
    if (asJson && error instanceof UsageError)
      await print(jsonEnd({ verified: false, error: error.message }));
    throw error;
  }
}
