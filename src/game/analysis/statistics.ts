/** A normal variable stays within this many standard deviations 99.9% of the time. */
export const Z_999 = 3.2905;

export interface TestResult {
  name: string;
  statistic: number;
  /** The chance that a fair shuffle gives a result at least this far out. */
  pValue: number;
  ok: boolean;
}

/** Shares the chance of a false alarm among the tests, so that it holds for them together. */
export const judgeTests = (tests: Omit<TestResult, 'ok'>[], falseAlarms: number): TestResult[] =>
  tests.map((test) => ({ ...test, ok: test.pValue >= falseAlarms / tests.length }));

/** The chance that a chi-square variable exceeds `statistic`, to about nine decimals. */
export function chiSquareTail(statistic: number, degrees: number): number {
  if (statistic > degrees + 50 * Math.sqrt(degrees)) return 0;
  if (statistic === 0) return 1;
  // The power series of the lower incomplete gamma function, in logarithms against overflow.
  const half = statistic / 2;
  let shape = degrees / 2;
  let logTerm = shape * Math.log(half) - half - logFactorial(shape);
  let below = 0;
  while (shape < half || logTerm > -50) {
    below += Math.exp(logTerm);
    logTerm += Math.log(half / ++shape);
  }
  return Math.max(0, 1 - below);
}

/** The chance that a standard normal variable is further from zero than `z`, on either side. */
export const normalTails = (z: number): number => chiSquareTail(z * z, 1);

export const pearson = (
  observed: ArrayLike<number>,
  expectedAt: (cell: number) => number,
): number =>
  Array.from(observed).reduce((sum, count, cell) => {
    const expected = expectedAt(cell);
    return sum + (count - expected) ** 2 / expected;
  }, 0);

/** To four decimals, and never the negative zero that JSON cannot hold. */
export const rounded = (figure: number): number => Math.round(figure * 1e4) / 1e4 + 0;

export const percentOf = (part: number, whole: number): number | null =>
  whole === 0 ? null : rounded((100 * part) / whole);

/** `value` must be a multiple of one half. */
function logFactorial(value: number): number {
  let log = Number.isInteger(value) ? 0 : Math.log(Math.PI) / 2;
  for (let factor = value; factor > 0; factor--) log += Math.log(factor);
  return log;
}
