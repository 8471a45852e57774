import type { Discrepancy, ReplayCheck } from '../evidence/replay/discrepancy';
import type { NumberedLine } from './export-reader';

export type CheckName =
  | 'signature'
  | 'lines'
  | 'log'
  | 'consistency'
  | 'filter'
  | 'uniqueness'
  | 'whole'
  | 'witnesses'
  | 'books'
  | 'terms'
  | 'balances'
  | 'gaps'
  | 'clocks'
  | 'receipts'
  | 'reports'
  | ReplayCheck;

export type Fault = Discrepancy<CheckName>;

/** A discrepancy and where it is. The places are null for one in the export as a whole. */
export interface Finding extends Fault {
  line: number | null;
  index: number | null;
  roundId: string | null;
  /** Which file `line` is in, unless it is the export. */
  file?: 'books' | 'receipts';
}

/** A discrepancy that "expected this, stored that" would not explain. */
export const fault = (check: CheckName, field: string, message: string): Fault => ({
  check,
  field,
  expected: null,
  stored: null,
  message: `${field}: ${message}`,
});

export type Where = Partial<Omit<Finding, keyof Fault>>;

export const whereIs = ({ number, index, record }: NumberedLine): Where => ({
  line: number,
  index,
  roundId: typeof record.id === 'string' ? record.id : null,
});

/** Something that an auditor should read, and that fails nothing. */
export interface Warning {
  check: CheckName | 'seeds' | 'software' | 'voids';
  roundId: string | null;
  message: string;
}

const MAX_WARNINGS = 100_000;

/** Where every check puts what it has to say. */
export class Remarks {
  readonly failed = new Set<CheckName>();
  readonly warnings: Warning[] = [];
  /** With those that there was no room for. */
  warningCount = 0;
  private readonly findings: Finding[] = [];

  fail(found: Fault, where: Where = {}): void {
    this.failed.add(found.check);
    this.findings.push({ line: null, index: null, roundId: null, ...where, ...found });
  }

  warn(check: Warning['check'], message: string, roundId: string | null = null): void {
    if (this.warningCount++ < MAX_WARNINGS) this.warnings.push({ check, roundId, message });
  }

  /** The findings since it was last asked. */
  take(): Finding[] {
    return this.findings.splice(0);
  }
}
