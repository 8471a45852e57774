import { isUtf8 } from 'node:buffer';
import { UsageError } from '../infra/common';
import { type Chunks, utf8Chunks } from './utf8-chunks';

export const MAX_LINE_BYTES = 1024 * 1024;

const LF = 0x0a;
const CR = 0x0d;
const CTRL_Z = '\x1a';

export interface Line {
  /** From 1, with blank lines counted, as an editor shows it. */
  number: number;
  text: string;
  isUtf8: boolean;
}

/** A fault in a file that keeps it from being read. The caller adds the file's name. */
export class BadLine extends UsageError {
  constructor(number: number, cause: string) {
    super(`line ${number}: ${cause}`);
  }
}

/** The file ends where it cannot have been meant to. */
export class CutShort extends BadLine {}

/** The lines that are not blank. They may end in LF, CRLF or CR. */
export async function* linesOf(source: Chunks): AsyncGenerator<Line, void> {
  const splitter = new Splitter();
  try {
    for await (const chunk of utf8Chunks(source)) yield* splitter.take(chunk);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') throw new CutShort(splitter.number, 'the gzip data ends early');
    if (!code?.startsWith('Z_')) throw error;
    throw new BadLine(splitter.number, `the gzip data is damaged (${message})`);
  }
  yield* splitter.endLine();
}

class Splitter {
  number = 1;
  private parts: Buffer[] = [];
  private length = 0;
  private isAfterCr = false;

  *take(chunk: Buffer): Generator<Line> {
    let start = 0;
    let [lf, cr] = [chunk.indexOf(LF), chunk.indexOf(CR)];
    while (lf >= 0 || cr >= 0) {
      const end = lf < 0 || (cr >= 0 && cr < lf) ? cr : lf;
      this.keep(chunk.subarray(start, end));
      if (!(end === lf && this.isAfterCr)) yield* this.endLine();
      this.isAfterCr = end === cr;
      start = end + 1;
      if (end === lf) lf = chunk.indexOf(LF, start);
      else cr = chunk.indexOf(CR, start);
    }
    this.keep(chunk.subarray(start));
  }

  *endLine(): Generator<Line> {
    const bytes = this.parts.length === 1 ? (this.parts[0] as Buffer) : Buffer.concat(this.parts);
    const number = this.number++;
    this.parts = [];
    this.length = 0;
    // Trimming takes off a byte-order mark too. Windows' `copy` ends a file with Ctrl-Z.
    const text = bytes.toString().trim();
    if (text !== '' && text !== CTRL_Z) yield { number, text, isUtf8: isUtf8(bytes) };
  }

  private keep(part: Buffer): void {
    if (part.length === 0) return;
    this.isAfterCr = false;
    this.parts.push(part);
    this.length += part.length;
    if (this.length > MAX_LINE_BYTES) {
      throw new BadLine(this.number, 'it is over 1 MiB long, which no line of an export is');
    }
  }
}
