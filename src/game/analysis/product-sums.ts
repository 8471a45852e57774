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
  /** For each row, its row in the level before. The sums come before the first level. */
  parents: Int32Array;
  powers: Int32Array;
  powerCount: number;
  /** By the variable's value, and then by the power. */
  factors: Float64Array[];
  /** Room for the rows of the level before. */
  merged: Float64Array;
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
  /** The rows that each step left. Step 0 has the weights. */
  private readonly steps: Float64Array[];
  /** Leads from a step and the next variable's value to the next step. */
  private readonly nextSteps = new Map<number, number>();
  private block = new Float64Array(0);
  private used = 0;

  constructor(
    sumCount: number,
    terms: readonly Term[],
    private readonly nextFactor: NextFactor,
  ) {
    const rowsOfTerms = terms.map(({ sum }) => sum);
    let rowCount = sumCount;
    terms[0]?.powers.forEach((_, variable) => {
      const powers = terms.map((term) => term.powers[variable] as number);
      const level = addLevel(rowsOfTerms, rowCount, powers);
      this.levels.push(level);
      rowCount = level.parents.length;
    });
    const rows = new Float64Array(rowCount);
    terms.forEach(({ weight }, term) => ((rows[rowsOfTerms[term] as number] as number) += weight));
    this.steps = [rows];
  }

  /** The next call overwrites the result. */
  at(values: Int32Array): Float64Array {
    let step = 0;
    for (let variable = values.length - 1; variable >= FIRST_KEPT; variable--) {
      const value = values[variable] as number;
      const key = step * MAX_VALUE + value;
      let next = this.nextSteps.get(key);
      if (next === undefined) {
        const rows = this.merge(this.steps[step] as Float64Array, variable, value);
        this.nextSteps.set(key, (next = this.steps.push(this.keep(rows)) - 1));
      }
      step = next;
    }
    let rows = this.steps[step] as Float64Array;
    for (let variable = FIRST_KEPT - 1; variable >= 0; variable--)
      rows = this.merge(rows, variable, values[variable] as number);
    return rows;
  }

  private merge(rows: Float64Array, variable: number, value: number): Float64Array {
    const level = this.levels[variable] as Level;
    const { parents, powers, merged } = level;
    const factors = (level.factors[value] ??= this.powersOf(variable, value, level.powerCount));
    merged.fill(0);
    for (let row = 0; row < rows.length; row++) {
      (merged[parents[row] as number] as number) +=
        (rows[row] as number) * (factors[powers[row] as number] as number);
    }
    return merged;
  }

  private powersOf(variable: number, value: number, count: number): Float64Array {
    const powers = new Float64Array(count).fill(1);
    for (let power = 1; power < count; power++)
      powers[power] = (powers[power - 1] as number) * this.nextFactor(variable, value, power - 1);
    return powers;
  }

  private keep(rows: Float64Array): Float64Array {
    if (this.used + rows.length > this.block.length) {
      this.block = new Float64Array(BLOCK_SIZE);
      this.used = 0;
    }
    this.block.set(rows, this.used);
    return this.block.subarray(this.used, (this.used += rows.length));
  }
}

/** Moves each term in `rowsOfTerms` to its row in the new level. */
function addLevel(rowsOfTerms: number[], parentCount: number, powersOfTerms: number[]): Level {
  const powerCount = Math.max(...powersOfTerms) + 1;
  const rows = new Int32Array(parentCount * powerCount).fill(-1);
  const parents: number[] = [];
  const powers: number[] = [];
  powersOfTerms.forEach((power, term) => {
    const parent = rowsOfTerms[term] as number;
    const place = power * parentCount + parent;
    if (rows[place] === -1) {
      rows[place] = parents.push(parent) - 1;
      powers.push(power);
    }
    rowsOfTerms[term] = rows[place] as number;
  });
  return {
    parents: new Int32Array(parents),
    powers: new Int32Array(powers),
    powerCount,
    factors: [],
    merged: new Float64Array(parentCount),
  };
}
