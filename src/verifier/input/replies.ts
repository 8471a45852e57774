import type { Fields } from '../../game/engine';
import { type Chunks, decodeText, UsageError } from '../../infra/common';
import { requireUndamaged } from './damaged-note';
import { BadLine, type Line, MAX_LINE_BYTES } from './lines';
import { parseObject } from './strict-json';

export interface SavedReply {
  /** The line on which it begins. */
  line: number;
  fields: Fields;
}

/** What each reply signed is held in memory. */
const MAX_REPLIES = 100_000;

/** Reads saved replies: one a line, as an array, or indented one after another. */
export async function* readReplies(source: Chunks): AsyncGenerator<SavedReply> {
  let count = 0;
  const splitter = new ObjectSplitter();
  try {
    for await (const chunk of decodeText(source)) {
      for (const line of splitter.objectsIn(chunk)) {
        if (++count > MAX_REPLIES)
          throw new BadLine(line.number, `there are over ${MAX_REPLIES} replies: split the file`);
        yield replyIn(line);
      }
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new UsageError(`the gzip data is damaged (${message})`) : error;
  }
  splitter.end();
  if (count === 0) throw new UsageError('it holds no reply');
}

function replyIn(line: Line): SavedReply {
  const fields = parseObject(line);
  if (typeof fields.receipt === 'string') {
    requireUndamaged(fields.receipt, line.number);
    return { line: line.number, fields };
  }
  const what =
    'checkpoint' in fields
      ? 'it is an export'
      : 'items' in fields
        ? 'it is a list, whose rounds carry none'
        : 'code' in fields
          ? 'it is an error from the server'
          : 'save the whole reply to a bet, an action or a transfer';
  throw new BadLine(line.number, `this has no receipt: ${what}`);
}

/**
 * Finds where each outermost object begins and ends. Reading by lines would not do, because
 * `curl >> FILE` puts no line end between replies, and `jq` indents each reply over many lines.
 */
class ObjectSplitter {
  private line = 1;
  private previous = '';
  private start = 1;
  private text = '';
  private depth = 0;
  private state: 'plain' | 'text' | 'escape' = 'plain';

  *objectsIn(chunk: string): Generator<Line> {
    for (const character of chunk) {
      if (character === '\r' || (character === '\n' && this.previous !== '\r')) this.line += 1;
      this.previous = character;
      if (this.depth === 0) {
        if (/[\s[\],]/.test(character)) continue;
        if (character !== '{')
          throw new BadLine(this.line, 'it is not a JSON object, nor an array of them');
        [this.start, this.text] = [this.line, ''];
      }
      this.text += character;
      if (this.text.length > MAX_LINE_BYTES)
        throw new BadLine(this.start, 'it is over 1 MiB long, which no reply is');
      this.follow(character);
      if (this.depth === 0) yield { number: this.start, text: this.text };
    }
  }

  end(): void {
    if (this.depth > 0) throw new BadLine(this.start, 'the file ends in the middle of this reply');
  }

  private follow(character: string): void {
    if (this.state === 'escape') this.state = 'text';
    else if (character === '"') this.state = this.state === 'text' ? 'plain' : 'text';
    else if (this.state === 'text') this.state = character === '\\' ? 'escape' : 'text';
    else this.depth += Number(character === '{') - Number(character === '}');
  }
}
