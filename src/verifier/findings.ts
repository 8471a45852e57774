import type { Discrepancy, ReplayCheck } from '../evidence';
import type { NumberedLine } from './input/export-reader';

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
  | 'exclusions'
  | 'software'
  | 'receipts'
  | 'reports'
  | ReplayCheck;

export type Fault = Discrepancy<CheckName>;

/** A discrepancy and where it is. The positions are null if it is about the whole export. */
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
  check: CheckName | 'seeds' | 'voids';
  roundId: string | null;
  message: string;
}

/** `incomplete` means that nothing failed, but something that was asked for could not be checked. */
export type Verdict = 'verified' | 'failed' | 'incomplete';

const MAX_WARNINGS = 100_000;

export interface CheckResults {
  verdict: Verdict;
  verified: boolean;
  checks: { name: CheckName; ok: boolean }[];
  unchecked: Warning[];
  uncheckedCount: number;
  warnings: Warning[];
  warningCount: number;
}

/** Where every check puts what it has to say. */
export class Remarks {
  readonly failed = new Set<CheckName>();
  readonly warnings: Warning[] = [];
  /** With those that there was no room for. */
  warningCount = 0;
  readonly incomplete = new Set<CheckName>();
  readonly unchecked: Warning[] = [];
  /** It includes those that the list had no room for. */
  uncheckedCount = 0;
  private readonly findings: Finding[] = [];

  get verdict(): Verdict {
    if (this.failed.size > 0) return 'failed';
    return this.incomplete.size > 0 ? 'incomplete' : 'verified';
  }

  fail(found: Fault, where: Where = {}): void {
    this.failed.add(found.check);
    this.findings.push({ line: null, index: null, roundId: null, ...where, ...found });
  }

  warn(check: Warning['check'], message: string, roundId: string | null = null): void {
    if (this.warningCount++ < MAX_WARNINGS) this.warnings.push({ check, roundId, message });
  }

  /** Records something that was asked for and could not be checked. */
  skip(check: CheckName, message: string, roundId: string | null = null): void {
    this.incomplete.add(check);
    if (this.uncheckedCount++ < MAX_WARNINGS) this.unchecked.push({ check, roundId, message });
  }

  /** Gives the result so far. A check that could not be finished is not listed as passed. */
  summarize(made: CheckName[]): CheckResults {
    const { verdict, failed, incomplete, warnings, warningCount, unchecked, uncheckedCount } = this;
    const checks = [...new Set([...made, ...failed])]
      .filter((name) => failed.has(name) || !incomplete.has(name))
      .map((name) => ({ name, ok: !failed.has(name) }));
    const verified = verdict === 'verified';
    return { verdict, verified, checks, unchecked, uncheckedCount, warnings, warningCount };
  }

  /** The findings since it was last asked. */
  take(): Finding[] {
    return this.findings.splice(0);
  }
}
