import type { Discrepancy, LogName } from '../evidence';
import type { CheckName } from './check-names';

export type Fault = Discrepancy<CheckName>;

/** Where a fault is. A fault in a whole file has no line, index or round. */
export interface Where {
  /** Absent for the export of the rounds. */
  file?: 'books' | 'receipts';
  line?: number | null;
  index?: number | null;
  roundId?: string | null;
}

export type Finding = Fault & Where;

/** Something that an auditor should read, and that fails no check. */
export interface Warning {
  check: CheckName | 'seeds' | 'voids';
  roundId: string | null;
  message: string;
}

/** A gap, an early timeout or a forbidden stake. It fails its check unless there is an excuse. */
export interface Anomaly {
  found: Fault;
  at: string;
  excuse?: string;
}

/** A fault that "expected this, stored that" would not explain. */
export const fault = (
  check: CheckName,
  field: string,
  message: string,
  expected: unknown = null,
  stored: unknown = null,
): Fault => ({ check, field, expected, stored, message: `${field}: ${message}` });

export const inLog = (log: LogName): Where => (log === 'books' ? { file: log } : {});

const MAX_WARNINGS = 100_000;
const TREE_CHECKS: CheckName[] = ['signature', 'lines', 'log', 'whole', 'consistency'];

/** Collects the failures, the warnings, and the things that could not be checked. */
export class Findings {
  /** True while every export is the one that was asked for, and that the key signed. */
  isAsSigned = true;
  readonly failed = new Set<CheckName>();
  readonly failures: Finding[] = [];
  readonly warnings: Warning[] = [];
  readonly unchecked: Warning[] = [];
  private readonly counts = { warningCount: 0, uncheckedCount: 0 };
  private readonly incomplete = new Set<CheckName>();

  /** `incomplete` means that nothing failed, but something could not be checked. */
  get verdict(): 'verified' | 'failed' | 'incomplete' {
    if (this.failed.size > 0) return 'failed';
    return this.incomplete.size > 0 ? 'incomplete' : 'verified';
  }

  add(found: Fault, where?: Where): void {
    if (TREE_CHECKS.includes(found.check)) this.isAsSigned = false;
    this.failed.add(found.check);
    this.failures.push({ line: null, index: null, roundId: null, ...where, ...found });
  }

  fail(check: CheckName, field: string, message: string, where?: Where): void {
    this.add(fault(check, field, message), where);
  }

  warn(check: Warning['check'], message: string, roundId: string | null = null): void {
    if (this.counts.warningCount++ < MAX_WARNINGS) this.warnings.push({ check, roundId, message });
  }

  /** Records something that was asked for and could not be checked. */
  skip(check: CheckName, message: string, roundId: string | null = null): void {
    this.incomplete.add(check);
    if (this.counts.uncheckedCount++ < MAX_WARNINGS)
      this.unchecked.push({ check, roundId, message });
  }

  /** The fork stays a failure, but the exports of the new history are judged on their own. */
  acceptFork(): void {
    this.isAsSigned = true;
  }

  /** Gives the result so far. A check that could not be finished is not listed as passed. */
  summarize(made: CheckName[]) {
    const { verdict, failed, incomplete, warnings, unchecked, counts } = this;
    const checks = [...new Set([...made, ...failed])]
      .filter((name) => failed.has(name) || !incomplete.has(name))
      .map((name) => ({ name, ok: !failed.has(name) }));
    return { verdict, verified: verdict === 'verified', checks, unchecked, warnings, ...counts };
  }

  /** Removes the failures that have been collected, and returns them. */
  take(): Finding[] {
    return this.failures.splice(0);
  }

  /** Bounds the memory of a caller that cannot print the failures yet. Their checks stay failed. */
  keepFirst(count: number): void {
    this.failures.splice(count);
  }
}
