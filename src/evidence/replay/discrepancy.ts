import type { Mismatch } from '../shape';

export const REPLAY_CHECKS = ['commitment', 'cards', 'actions', 'payouts'] as const;
export type ReplayCheck = (typeof REPLAY_CHECKS)[number];

export interface Discrepancy<Name extends string = ReplayCheck> {
  check: Name;
  /** A path in the record, such as `events[4].card`. An event is numbered by its `seq`. */
  field: string;
  /** The value that belongs there, or words for it. Here and in `stored`, null is also absence. */
  expected: unknown;
  stored: unknown;
  message: string;
}

const MAX_SHOWN = 160;

/** A stored value as it may stand in a sentence: quoted, on one line, and short. */
export function show(value: unknown): string {
  if (value === undefined) return 'nothing';
  const json = typeof value === 'bigint' ? String(value) : JSON.stringify(value);
  return json.length > MAX_SHOWN ? `${json.slice(0, MAX_SHOWN).toWellFormed()}…` : json;
}

/** Use this when exactly one value is right. */
export const differs = <Name extends string>(
  check: Name,
  field: string,
  expected: unknown,
  stored: unknown,
): Discrepancy<Name> => ({
  ...mismatch(check, { field, expected: show(expected), stored }),
  expected: expected ?? null,
});

/** Use this when many values would be right. */
export const mismatch = <Name extends string>(
  check: Name,
  { field, expected, stored }: Mismatch,
): Discrepancy<Name> => ({
  check,
  field,
  expected,
  stored: stored ?? null,
  message: `${field}: expected ${expected}, stored ${show(stored)}`,
});

export interface ReplayResult {
  discrepancies: Discrepancy[];
  /** The checks that could not be finished, and the discrepancy that stopped them. */
  stopped?: { checks: readonly ReplayCheck[]; by: Discrepancy };
}
