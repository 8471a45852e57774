import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

// The server is built before the pages.
const { argumentsOf, ENGLISH, nest } = createRequire(import.meta.url)('../dist/src/text');

function typeOf(node) {
  if (typeof node !== 'string') {
    const members = Object.entries(node).map(([name, child]) => `${name}: ${typeOf(child)};`);
    return `{\n${members.join('\n')}\n}`;
  }
  const values = [...argumentsOf(node)].map(([name, type]) => `${name}: ${type}`);
  return values.length > 0 ? `(values: { ${values.join('; ')} }) => string` : 'string';
}

/** Writes the type `Words`, so that the compiler checks each key and argument that a page uses. */
export function writeWordTypes(folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'words.ts'), `export type Words = ${typeOf(nest(ENGLISH))};\n`);
}
