import { type Fields, isObject } from '../game/engine';

export { type Fields, isObject };

/** What a value that came from outside must be before it is used. */
export interface Expectation {
  holds: (value: unknown) => boolean;
  name: string;
}

/** What is expected of each field of an object. */
export type Shape = Record<string, Expectation>;

export const matching = (pattern: RegExp, name: string): Expectation => ({
  holds: (value) => typeof value === 'string' && pattern.test(value),
  name,
});

export const oneOf = (...values: readonly unknown[]): Expectation => ({
  holds: (value) => values.includes(value),
  name: values.map((value) => JSON.stringify(value)).join(' or '),
});

export const orNull = (expectation: Expectation): Expectation => ({
  holds: (value) => value === null || expectation.holds(value),
  name: `${expectation.name}, or null`,
});

export const optional = (expectation: Expectation): Expectation => ({
  holds: (value) => value === undefined || expectation.holds(value),
  name: expectation.name,
});

export const listOf = (expectation: Expectation, name: string): Expectation => ({
  holds: (value) => Array.isArray(value) && value.every((item) => expectation.holds(item)),
  name,
});

export const wholeFrom = (min: number): Expectation => ({
  holds: (value) => Number.isSafeInteger(value) && (value as number) >= min,
  name: `a whole number from ${min}`,
});

export const OBJECT: Expectation = { holds: isObject, name: 'an object' };
export const TEXT: Expectation = { holds: (value) => typeof value === 'string', name: 'text' };

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export const INSTANT: Expectation = {
  holds: (value) => typeof value === 'string' && RFC_3339.test(value) && !isNaN(Date.parse(value)),
  name: 'an RFC 3339 time',
};

export interface Mismatch {
  field: string;
  expected: string;
  stored: unknown;
}

/** The fields of `value` that are not as expected, each named after `prefix`. */
export function mismatchesIn(value: object, shape: Shape, prefix = ''): Mismatch[] {
  const mismatches: Mismatch[] = [];
  for (const field in shape) {
    const expectation = shape[field] as Expectation;
    const stored = (value as Fields)[field];
    if (!expectation.holds(stored))
      mismatches.push({ field: prefix + field, expected: expectation.name, stored });
  }
  return mismatches;
}
