import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchFolder } from '../support/database';

export const ROOT = join(__dirname, '../..');

/** A program of this folder's own package. */
export const tool = (name) => join(__dirname, 'node_modules/.bin', name);

/** Gives standard output. A failure's message has all of the output. */
export async function run(program, args, { env, ...options } = {}) {
  const all = { cwd: ROOT, maxBuffer: 2 ** 26, env: { ...process.env, ...env }, ...options };
  try {
    return (await promisify(execFile)(program, args, all)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Gives a maker of empty folders, which are removed after the file's tests. */
export function useFolders() {
  const folders = [];
  afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
  return () => folders[folders.push(scratchFolder()) - 1];
}
