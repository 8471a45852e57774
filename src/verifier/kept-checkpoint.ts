import { type Checkpoint, parseNote } from '../evidence/checkpoint';
import { isObject } from '../evidence/shape';
import { UsageError } from '../platform/usage-error';
import { linesOf, MAX_LINE_BYTES } from './lines';
import type { Chunks } from './utf8-chunks';

export interface KeptCheckpoint extends Checkpoint {
  note: string;
}

/** Reads a saved `GET /audit/checkpoint`, a bare note, or the header of an earlier export. */
export async function readKeptCheckpoint(source: Chunks): Promise<KeptCheckpoint> {
  const lines: string[] = [];
  let length = 0;
  for await (const { text } of linesOf(source)) {
    lines.push(text);
    length += text.length;
    if (length > MAX_LINE_BYTES || (lines.length === 1 && jsonIn(text))) break;
  }
  const note = noteIn(lines);
  const checkpoint = parseNote(note);
  if (checkpoint) return { ...checkpoint, note };
  throw new UsageError(
    'it holds no signed checkpoint; --since takes the saved answer of GET /audit/checkpoint, ' +
      'its note, or an earlier export',
  );
}

function noteIn(lines: string[]): string {
  const json = jsonIn(lines.join('\n'));
  // A bare note's empty line and line ends were lost in reading, whatever an editor made of them.
  if (!isObject(json)) return [...lines.slice(0, 3), '', ...lines.slice(3), ''].join('\n');
  const { note } = isObject(json.checkpoint) ? json.checkpoint : json;
  return typeof note === 'string' ? note : '';
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
