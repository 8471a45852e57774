import { isUtf8 } from 'node:buffer';
import type { Fields } from '../../game/engine';
import { UsageError } from '../../infra/common';
import { requireUndamaged } from '../damaged-note';
import { BadLine, type Line, MAX_LINE_BYTES } from '../lines';
import { parseObject } from '../strict-json';
import { type Chunks, utf8Chunks } from '../utf8-chunks';

export interface SavedReply {
  /** The line on which it begins. */
  line: number;
  fields: Fields;
}

/** What each reply signed is held in memory. */
const MAX_REPLIES = 100_000;

const [QUOTE, BACKSLASH, OPEN, CLOSE, LF, CR] = Buffer.from('"\\{}\n\r');

/** What may stand between replies: blanks, an array's brackets and commas, a byte-order mark and Ctrl-Z. */
const BETWEEN = new Set(Buffer.from(' \t\r\n[],\ufeff\x1a'));

/** Reads saved replies: one a line, as an array, or indented one after another. */
export async function* readReplies(source: Chunks): AsyncGenerator<SavedReply> {
  let count = 0;
  const cutter = new Cutter();
  try {
    for await (const chunk of utf8Chunks(source)) {
      for (const line of cutter.objectsIn(chunk)) {
        if (++count > MAX_REPLIES)
          throw new BadLine(line.number, `there are over ${MAX_REPLIES} replies: split the file`);
        yield replyIn(line);
      }
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new UsageError(`the gzip data is damaged (${message})`) : error;
  }
  cutter.end();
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

/** Finds where each outermost object begins and ends, however long the lines are. */
class Cutter {
  private line = 1;
  private previous: number | undefined;
  private start = 1;
  private bytes: number[] = [];
  private depth = 0;
  private state: 'plain' | 'text' | 'escape' = 'plain';

  *objectsIn(chunk: Buffer): Generator<Line> {
    for (const byte of chunk) {
      if (byte === CR || (byte === LF && this.previous !== CR)) this.line += 1;
      this.previous = byte;
      if (this.depth === 0) {
        if (BETWEEN.has(byte)) continue;
        if (byte !== OPEN)
          throw new BadLine(this.line, 'it is not a JSON object, nor an array of them');
        this.start = this.line;
      }
      if (this.bytes.push(byte) > MAX_LINE_BYTES)
        throw new BadLine(this.start, 'it is over 1 MiB long, which no reply is');
      this.follow(byte);
      if (this.depth > 0) continue;
      const bytes = Buffer.from(this.bytes);
      this.bytes = [];
      yield { number: this.start, text: bytes.toString(), isUtf8: isUtf8(bytes) };
    }
  }

  end(): void {
    if (this.depth > 0) throw new BadLine(this.start, 'the file ends in the middle of this reply');
  }

  private follow(byte: number): void {
    if (this.state === 'escape') this.state = 'text';
    else if (byte === QUOTE) this.state = this.state === 'text' ? 'plain' : 'text';
    else if (this.state === 'text') this.state = byte === BACKSLASH ? 'escape' : 'text';
    else this.depth += Number(byte === OPEN) - Number(byte === CLOSE);
  }
}
