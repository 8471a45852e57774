import {
  BadLine,
  type Checkpoint,
  MAX_LINE_BYTES,
  parseNote,
  repeatedKeyIn,
  requireUndamaged,
} from '../../evidence';
import { isObject } from '../../game/engine';
import { type Chunks, UsageError } from '../../infra/common';
import { linesOf } from './lines';

export interface KeptCheckpoint extends Checkpoint {
  note: string;
}

export function keptCheckpointOf(note: string): KeptCheckpoint | undefined {
  const checkpoint = parseNote(note);
  return checkpoint ? { ...checkpoint, note } : undefined;
}

/** Reads a saved `GET /audit/checkpoint`, a bare note, or the header of an earlier export. */
export async function readKeptCheckpoint(source: Chunks): Promise<KeptCheckpoint> {
  const lines: string[] = [];
  let length = 0;
  let hasHeader = false;
  for await (const { number, text } of linesOf(source)) {
    if (hasHeader) {
      if (isLineOfExport(text)) continue;
      throw new BadLine(number, 'more follows the checkpoint; --since takes a file with only one');
    }
    hasHeader = lines.push(text) === 1 && isObject(jsonIn(text));
    length += text.length;
    if (length > MAX_LINE_BYTES) break;
  }
  const note = noteIn(lines);
  requireUndamaged(note);
  const checkpoint = keptCheckpointOf(note);
  if (checkpoint) return checkpoint;
  throw new UsageError(
    'it holds no signed checkpoint, or more than one; --since takes one saved answer of GET /audit/checkpoint, ' +
      'its note, or an earlier export',
  );
}

function isLineOfExport(text: string): boolean {
  const fields = jsonIn(text);
  return isObject(fields) && 'index' in fields;
}

function noteIn(lines: string[]): string {
  const text = lines.join('\n');
  const json = jsonIn(text);
  // `linesOf` drops blank lines and line ends, so a bare note's are put back here.
  if (!isObject(json)) return [...lines.slice(0, 3), '', ...lines.slice(3), ''].join('\n');
  const { note } = isObject(json.checkpoint) ? json.checkpoint : json;
  return typeof note === 'string' && repeatedKeyIn(text) === undefined ? note : '';
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
