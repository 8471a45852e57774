import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { printable, UsageError } from '../infra/common';
import { repeatedKeyIn, utf16Of } from '../verifier';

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
  // The decoder drops a byte order mark.
  const text = new TextDecoder(utf16Of(bytes) ?? 'utf-8').decode(bytes);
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
