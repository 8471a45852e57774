import type { Fields } from '../../game/engine';
import { requireUndamaged } from './damaged-note';
import { BadFile, BadLine, type Line, MAX_LINE_BYTES } from './line';
import { parseObject } from './strict-json';

export interface SavedReply {
  /** The line on which it begins. */
  line: number;
  fields: Fields;
}

/** The signed part of each reply is kept in memory, so their number is bounded. */
const MAX_REPLIES = 100_000;

/** Reads saved replies: one a line, as an array, or indented one after another. */
export async function* readReplies(text: AsyncIterable<string>): AsyncGenerator<SavedReply> {
  let count = 0;
  for await (const line of objectsIn(text)) {
    if (++count > MAX_REPLIES)
      throw new BadLine(line.number, `there are over ${MAX_REPLIES} replies: split the file`);
    yield replyIn(line);
  }
  if (count === 0) throw new BadFile('it holds no reply');
}

function replyIn(line: Line): SavedReply {
  const fields = parseObject(line);
  if (typeof fields.receipt === 'string') {
    requireUndamaged(fields.receipt, line.number);
    return { line: line.number, fields };
  }
  throw new BadLine(line.number, `this has no receipt: ${describeOther(fields)}`);
}

function describeOther(fields: Fields): string {
  if ('Receipt' in fields)
    return 'its fields were renamed, as in Receipt: save the body as the server sent it';
  if ('checkpoint' in fields) return 'it is an export';
  if ('items' in fields) return 'it is a list, and rounds in a list have no receipts';
  if ('code' in fields) return 'it is an error from the server';
  return 'save the whole reply to a bet, an action or a transfer';
}

/**
 * Finds where each outermost object begins and ends. Reading by lines would not do, because
 * `curl >> FILE` puts no line end between replies, and `jq` indents each reply over many lines.
 */
async function* objectsIn(text: AsyncIterable<string>): AsyncGenerator<Line> {
  let [number, previous, depth] = [1, '', 0];
  let object: Line = { number, text: '' };
  let state = 'plain' as 'plain' | 'string' | 'escape';
  for await (const chunk of text) {
    for (const character of chunk) {
      if (character === '\r' || (character === '\n' && previous !== '\r')) number += 1;
      previous = character;
      if (depth === 0) {
        if (/[\s[\],]/.test(character)) continue;
        if (character !== '{')
          throw new BadLine(number, 'it is not a JSON object, nor an array of them');
        object = { number, text: '' };
      }
      object.text += character;
      if (object.text.length > MAX_LINE_BYTES)
        throw new BadLine(object.number, 'it is over 1 MiB long, which is too long for a reply');
      if (state === 'escape') state = 'string';
      else if (character === '"') state = state === 'string' ? 'plain' : 'string';
      else if (state === 'string') state = character === '\\' ? 'escape' : 'string';
      else depth += Number(character === '{') - Number(character === '}');
      if (depth === 0) yield object;
    }
  }
  if (depth > 0) throw new BadLine(object.number, 'the file ends in the middle of this reply');
}
