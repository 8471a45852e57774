import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer, text as readText } from 'node:stream/consumers';
import { repeatedKeyIn } from '../evidence';
import { decodeText, printable, UsageError } from '../infra/common';

const MAX_BYTES = 64 * 1024;

/** Reads a small JSON file however an editor saved it. Undefined if there is no such file. */
export async function readJsonFile(path: string): Promise<unknown> {
  try {
    const bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
    if (bytes.length > MAX_BYTES) throw new Error('the file is over 64 KiB, too large to be rules');
    const text = await readText(decodeText(Readable.from([bytes])));
    if (text.trim() === '') throw new Error('the file is empty');
    const content: unknown = JSON.parse(text);
    const repeated = repeatedKeyIn(text);
    if (repeated !== undefined) throw new Error(`${repeated} is given twice`);
    return content;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    let cause = error instanceof SyntaxError ? `the file is not JSON: ${message}` : message;
    if (code === 'EISDIR') cause = 'this is a folder, not a file';
    throw new UsageError(printable(`${path}: ${cause}`));
  }
}
