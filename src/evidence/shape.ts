/** What a value that came from outside must be before it is used. */
export interface Kind {
  holds: (value: unknown) => boolean;
  name: string;
}

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const matching = (pattern: RegExp, name: string): Kind => ({
  holds: (value) => typeof value === 'string' && pattern.test(value),
  name,
});

export const oneOf = (...values: readonly unknown[]): Kind => ({
  holds: (value) => values.includes(value),
  name: values.map((value) => JSON.stringify(value)).join(' or '),
});

export const orNull = (kind: Kind): Kind => ({
  holds: (value) => value === null || kind.holds(value),
  name: `${kind.name}, or null`,
});

export const optional = (kind: Kind): Kind => ({
  holds: (value) => value === undefined || kind.holds(value),
  name: kind.name,
});

export const listOf = (kind: Kind, name: string): Kind => ({
  holds: (value) => Array.isArray(value) && value.every((item) => kind.holds(item)),
  name,
});

export const wholeFrom = (min: number): Kind => ({
  holds: (value) => Number.isSafeInteger(value) && (value as number) >= min,
  name: `a whole number from ${min}`,
});

export const OBJECT: Kind = { holds: isObject, name: 'an object' };
export const TEXT: Kind = { holds: (value) => typeof value === 'string', name: 'text' };

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export const INSTANT: Kind = {
  holds: (value) => typeof value === 'string' && RFC_3339.test(value) && !isNaN(Date.parse(value)),
  name: 'an RFC 3339 time',
};

export interface Misfit {
  field: string;
  expected: string;
  stored: unknown;
}

/** The fields of `value` that are not of their kind, each named after `prefix`. */
export function misfitsIn(value: object, shape: Record<string, Kind>, prefix = ''): Misfit[] {
  const misfits: Misfit[] = [];
  for (const field in shape) {
    const kind = shape[field] as Kind;
    const stored = (value as Fields)[field];
    if (!kind.holds(stored)) misfits.push({ field: prefix + field, expected: kind.name, stored });
  }
  return misfits;
}
