import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function rootAbove(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : rootAbove(dirname(folder));
}

const root = rootAbove(__dirname);

/** A file of this package, wherever it is installed and whether this runs from `src` or `dist`. */
export const packagePath = (...parts: string[]): string => join(root, ...parts);

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
    .version;
}
