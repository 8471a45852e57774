import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { UsageError } from '../platform/usage-error';
import { printable } from '../platform/printable';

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
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.trim() === '') throw refusal('the file is empty');
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw refusal(`the file is not JSON: ${(error as SyntaxError).message}`);
  }
  const repeated = repeatedName(text);
  if (repeated !== undefined) throw refusal(`${repeated} is given twice`);
  return content;
}

/** `JSON.parse` would keep the later value without a word. `json` must be valid. */
function repeatedName(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, text, colon] of json.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === '{') objects.push(new Set());
    else if (token === '}') objects.pop();
    else if (text && colon) {
      const name = JSON.parse(text) as string;
      if (objects.at(-1)?.has(name)) return name;
      objects.at(-1)?.add(name);
    }
  }
  return undefined;
}

/** Notepad's "Unicode" and PowerShell's `>` write UTF-16, where ASCII has a zero in each pair. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xff || second === 0) return 'utf-16le';
  return first === 0xfe || first === 0 ? 'utf-16be' : 'utf-8';
}
