/** `weight` times a power of each variable, to be added to the sum of that number. */
export interface Term {
  sum: number;
  weight: number;
  powers: readonly number[];
}

/** What a variable with this value is multiplied by, to get from `power` to the next power. */
type NextFactor = (variable: number, value: number, power: number) => number;

/** Terms that agree in their sum and in all powers up to one variable share a row of its level. */
interface Level {
  /** For each row of the level before, where its rows in this level end. The sums come before the first level. */
  ends: Int32Array;
  powers: Int32Array;
  powerCount: number;
  /** By the variable's value, and then by the power. */
  factors: Float64Array[];
  /** Room for the rows of the level before. */
  merged: Step;
}

/** The rows that are left after some values were put in. They lie in `block`, from `start`. */
interface Step {
  block: Float64Array;
  start: number;
}

/** Each value must be below this. */
const MAX_VALUE = 512;

/** The steps for the first variables are too many, and too cheap, to be worth their memory. */
const FIRST_KEPT = 2;

/** Steps are cut from blocks of this many numbers, because a buffer for each would cost more than its sums. */
const BLOCK_SIZE = 2 ** 16;

/**
 * Sums of products that are worked out again and again for other values: the inner loop of an analysis.
 * As in Horner's method, the values are put in one at a time, from the last, and each step merges rows.
 * The steps are kept, so values that differ only in the first variables share most of the work.
 */
export class ProductSums {
  private readonly levels: Level[] = [];
  /** Step 0 has the weights. */
  private readonly steps: Step[];
  /** Leads from a step and the next variable's value to the next step. */
  private readonly nextSteps = new Map<number, number>();
  private block = new Float64Array(0);
  private used = 0;

  constructor(
    sumCount: number,
    terms: readonly Term[],
    private readonly nextFactor: NextFactor,
  ) {
    let rows = Array.from({ length: sumCount }, (_, sum) =>
      terms.filter((term) => term.sum === sum),
    );
    terms[0]?.powers.forEach((_, variable) => {
      const parts = rows.map((row) => byPower(row, variable));
      this.levels.push(levelOf(parts, variable));
      rows = parts.flat();
    });
    const weights = rows.map((row) => row.reduce((sum, { weight }) => sum + weight, 0));
    this.steps = [{ block: new Float64Array(weights), start: 0 }];
  }

  /** The next call overwrites the result. */
  at(values: Int32Array): Float64Array {
    let step = 0;
    for (let variable = values.length - 1; variable >= FIRST_KEPT; variable--) {
      const value = values[variable] as number;
      const key = step * MAX_VALUE + value;
      let next = this.nextSteps.get(key);
      if (next === undefined) {
        const kept = this.reserve((this.levels[variable] as Level).ends.length);
        this.merge(this.steps[step] as Step, variable, value, kept);
        this.nextSteps.set(key, (next = this.steps.push(kept) - 1));
      }
      step = next;
    }
    let rows = this.steps[step] as Step;
    for (let variable = FIRST_KEPT - 1; variable >= 0; variable--) {
      const { merged } = this.levels[variable] as Level;
      this.merge(rows, variable, values[variable] as number, merged);
      rows = merged;
    }
    return rows.block;
  }

  private merge({ block, start }: Step, variable: number, value: number, into: Step): void {
    const level = this.levels[variable] as Level;
    const { ends, powers } = level;
    const { block: merged, start: first } = into;
    const factors = (level.factors[value] ??= this.powersOf(variable, value, level.powerCount));
    for (let parent = 0, row = 0; parent < ends.length; parent++) {
      let sum = 0;
      const end = ends[parent] as number;
      for (; row < end; row++)
        sum += (block[start + row] as number) * (factors[powers[row] as number] as number);
      merged[first + parent] = sum;
    }
  }

  private powersOf(variable: number, value: number, count: number): Float64Array {
    const powers = new Float64Array(count).fill(1);
    for (let power = 1; power < count; power++)
      powers[power] = (powers[power - 1] as number) * this.nextFactor(variable, value, power - 1);
    return powers;
  }

  private reserve(rowCount: number): Step {
    if (this.used + rowCount > this.block.length) {
      this.block = new Float64Array(BLOCK_SIZE);
      this.used = 0;
    }
    const step = { block: this.block, start: this.used };
    this.used += rowCount;
    return step;
  }
}

function byPower(terms: Term[], variable: number): Term[][] {
  const rows: Term[][] = [];
  for (const term of terms) {
    const row = rows.find(([first]) => first?.powers[variable] === term.powers[variable]);
    if (row) row.push(term);
    else rows.push([term]);
  }
  return rows;
}

function levelOf(parts: Term[][][], variable: number): Level {
  const powers: number[] = [];
  const ends = parts.map((rows) =>
    powers.push(...rows.map(([first]) => first?.powers[variable] as number)),
  );
  return {
    ends: new Int32Array(ends),
    powers: new Int32Array(powers),
    powerCount: Math.max(...powers) + 1,
    factors: [],
    merged: { block: new Float64Array(parts.length), start: 0 },
  };
}
