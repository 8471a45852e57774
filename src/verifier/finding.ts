import type { Discrepancy, ReplayCheck } from '../evidence/replay/discrepancy';

export type CheckName =
  'signature' | 'lines' | 'log' | 'consistency' | 'filter' | 'uniqueness' | ReplayCheck;

export type Fault = Discrepancy<CheckName>;

/** A discrepancy and where it is. The places are null for one in the export as a whole. */
export interface Finding extends Fault {
  line: number | null;
  index: number | null;
  roundId: string | null;
}

/** A discrepancy that "expected this, stored that" would not explain. */
export const fault = (check: CheckName, field: string, message: string): Fault => ({
  check,
  field,
  expected: null,
  stored: null,
  message: `${field}: ${message}`,
});
