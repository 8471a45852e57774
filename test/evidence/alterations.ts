import fc from 'fast-check';

/** The path to every value inside this one. */
export const pathsIn = (value, path = []) =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, child]) => [
        [...path, key],
        ...pathsIn(child, [...path, key]),
      ])
    : [];

/** A copy with another value at `path`, or with none there. */
export function altered(original, path, value) {
  const copy = JSON.parse(JSON.stringify(original));
  const parent = path.slice(0, -1).reduce((object, key) => object[key], copy);
  if (value === undefined && Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else if (value === undefined) delete parent[path.at(-1)];
  else parent[path.at(-1)] = value;
  return copy;
}

export const anyValue = fc.oneof(
  fc.constantFrom(undefined, null, -1, 0, 1, 2, 8, 0.5, 2 ** 53, '', [], {}, [null], [[]]),
  fc.constantFrom('AS', 'split', 'timeout', 'void', 'bet_placed', 'round_voided', 'constructor'),
  fc.constant({ toString: null, valueOf: null }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A copy with up to three values replaced or removed. */
export const anyAlterationOf = (original) =>
  fc.array(fc.tuple(fc.nat(), anyValue), { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((copy, [pick, value]) => {
      const paths = pathsIn(copy);
      return altered(copy, paths[pick % paths.length], value);
    }, original),
  );
