import { type Fields, isObject } from '../../game/engine';
import { show } from '../replay/discrepancy';
import { mismatchesIn, type Shape } from '../shape';
import { BadLine, type Line } from './line';
import { repeatedKeyIn } from './repeated-key';

const MAX_DEPTH = 16;

export class NotJson extends BadLine {}

/**
 * Refuses JSON that other programs could read differently. With a repeated key, a spreadsheet
 * might show the first value while the last was verified.
 */
export function parseObject({ number, text }: Line): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new NotJson(number, `it is not a whole JSON value; it starts ${show(text.slice(0, 40))}`);
  }

  if (!isObject(value)) throw new BadLine(number, 'it is not a JSON object');
  const keys = countKeys(value, 1, number);
  // A key ends in a quote or a space before its colon. If the two counts agree, no key is repeated, and the slow scan is not needed.
  const repeated = keys === countKeyEnds(text) ? undefined : repeatedKeyIn(text);
  if (repeated !== undefined) throw new BadLine(number, `the key ${show(repeated)} is repeated`);
  return value;
}

export function requireShape(line: Line, value: object, shape: Shape, prefix = '') {
  const [fault] = mismatchesIn(value, shape, prefix);
  if (!fault) return;
  const { field, expected, stored } = fault;
  throw new BadLine(line.number, `${field} should be ${expected}, but is ${show(stored)}`);
}

function countKeys(value: unknown, depth: number, line: number): number {
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new BadLine(line, 'it holds a number too large for JSON');
  }
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > MAX_DEPTH) throw new BadLine(line, `it nests more than ${MAX_DEPTH} levels deep`);
  const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
  let keys = Array.isArray(value) ? 0 : children.length;
  for (const child of children) keys += countKeys(child, depth + 1, line);
  return keys;
}

/** The count may be above the number of keys in the text, but is never below it. */
function countKeyEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf(':'); at >= 0; at = text.indexOf(':', at + 1)) {
    if (text.charCodeAt(at - 1) <= 0x22) count += 1;
  }
  return count;
}
