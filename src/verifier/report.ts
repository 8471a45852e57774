import type { RoundRecord } from '../evidence/record';
import { printable } from '../platform/printable';
import type { Summary } from './export-check';
import type { CheckName, Finding } from './finding';
import { handHistoryOf } from './hand-history';

/** Text for standard output. Findings are printed as they come, so none is kept or left out. */
export interface Report {
  finding(finding: Finding): string;
  end(summary: Summary, round: RoundRecord | undefined): string;
  /** The input could not be used. */
  abort(message: string): string;
}

export class JsonReport implements Report {
  private hasBegun = false;

  finding(finding: Finding): string {
    // The comma leads, so that each finding ends its line and the progress bar has its own.
    const before = this.hasBegun ? ',' : '{"discrepancies":[';
    this.hasBegun = true;
    return `${before}${printable(JSON.stringify(finding))}\n`;
  }

  end(summary: Summary, record: RoundRecord | undefined): string {
    return this.close({ ...summary, round: record && { record, history: handHistoryOf(record) } });
  }

  abort(error: string): string {
    return this.close({ verified: false, error });
  }

  private close(fields: object): string {
    const before = this.hasBegun ? '' : '{"discrepancies":[';
    return `${before}],${printable(JSON.stringify(fields)).slice(1)}\n`;
  }
}

const MEANINGS: Record<CheckName, string> = {
  signature: 'the checkpoint is signed',
  lines: 'every announced line is there, once and in order',
  log: 'the signed log holds these very records',
  consistency: 'the log extends the kept checkpoint',
  filter: "every round matches the export's filter",
  uniqueness: 'no round id or server seed is repeated',
  commitment: 'every seed has the hash committed to',
  cards: 'every card follows from the seeds',
  actions: 'every bet and decision was allowed',
  payouts: 'every payout follows from the rules',
};

const counted = (count: number, one: string, many: string) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export class TextReport implements Report {
  private findings = 0;

  finding({ line, roundId, check, message }: Finding): string {
    this.findings += 1;
    const round = roundId === null ? '' : `, round ${roundId.slice(0, 64)}`;
    return `${printable(`${line === null ? 'Export' : `Line ${line}`}${round} [${check}] ${message}`)}\n`;
  }

  end(summary: Summary, round: RoundRecord | undefined): string {
    const { verified, partial, filter, checkpoint, checks } = summary;
    const rounds = counted(summary.rounds, 'round', 'rounds');
    const lines = [
      ...(this.findings > 0 ? [''] : []),
      ...(round ? [...handHistoryOf(round), ''] : []),
      `Log     ${checkpoint.origin}, size ${checkpoint.size}, root ${checkpoint.rootHash}`,
      `Key     ${checkpoint.verifierKey}`,
      `Export  ${partial ? `the part that matches ${JSON.stringify(filter)}` : 'the whole log'}`,
      '',
      ...checks.map(({ name, ok }) =>
        ok ? `  ok      ${name.padEnd(12)} ${MEANINGS[name]}` : `  FAILED  ${name}`,
      ),
      '',
      verified
        ? `Verified: ${rounds}.`
        : `NOT VERIFIED: ${counted(this.findings, 'discrepancy', 'discrepancies')} in an export of ${rounds}.`,
      ...limitsOf(summary),
    ];
    return lines.map((line) => `${printable(line)}\n`).join('');
  }

  abort(): string {
    return '';
  }
}

function* limitsOf({ verified, authenticated, partial }: Summary): Generator<string> {
  if (!authenticated) {
    yield verified
      ? 'The signer is not authenticated: the key came from the export itself. Give yours with --key.'
      : 'The signer is not authenticated.';
  }
  if (partial && verified) {
    yield 'A partial export proves that these rounds are in the log, not that none was left out.';
  }
}
