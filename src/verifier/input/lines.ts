import { BadLine, type Line, MAX_LINE_BYTES } from '../../evidence';
import { type Chunks, decodeText } from '../../infra/common';

/** A CR at the end of a chunk may be half of a CRLF, so it waits for the next character. */
const LINE_END = /\r\n|\n|\r(?!$)/;

/** The file ends in the middle of its data. */
export class CutShort extends BadLine {}

/** The lines that are not blank. `node:readline` is not used, because it would hold a line of any length. */
export async function* linesOf(source: Chunks): AsyncGenerator<Line, void> {
  let [number, unfinished] = [1, ''];
  const checked = (line: string) => {
    if (line.length <= MAX_LINE_BYTES + 1) return line;
    throw new BadLine(number, 'it is over 1 MiB long, which is too long for an export');
  };
  try {
    for await (const chunk of decodeText(source)) {
      const lines = (checked(unfinished) + chunk).split(LINE_END);
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        if (checked(line).trim() !== '') yield { number, text: line.trim() };
        number += 1;
      }
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') throw new CutShort(number, 'the gzip data ends early');
    throw code?.startsWith('Z_')
      ? new BadLine(number, `the gzip data is damaged (${message})`)
      : error;
  }
  if (checked(unfinished).trim() !== '') yield { number, text: unfinished.trim() };
}
