import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer, text as readText } from 'node:stream/consumers';
import { decodeText, printable, repeatedKeyIn, UsageError } from '../infra/common';

const MAX_BYTES = 64 * 1024;

/** Reads a small JSON file however an editor saved it. Undefined if there is no such file. */
export async function readJsonFile(path: string): Promise<unknown> {
  const refusal = (cause: string) => new UsageError(printable(`${path}: ${cause}`));
  let bytes: Buffer;
  try {
    bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw refusal(code === 'EISDIR' ? 'this is a folder, not a file' : message);
  }
  if (bytes.length > MAX_BYTES) throw refusal('the file is over 64 KiB, too large to be rules');
  const text = await readText(decodeText(Readable.from([bytes]))).catch((error: unknown) => {
    throw refusal((error as Error).message);
  });
  if (text.trim() === '') throw refusal('the file is empty');
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw refusal(`the file is not JSON: ${(error as SyntaxError).message}`);
  }
  const repeated = repeatedKeyIn(text);
  if (repeated !== undefined) throw refusal(`${repeated} is given twice`);
  return content;
}
