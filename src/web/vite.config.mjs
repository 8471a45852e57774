import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';
import { writeApiTypes } from '../../scripts/write-api-types.mjs';
import { writeWordTypes } from '../../scripts/write-word-types.mjs';

const here = (path) => join(import.meta.dirname, path);

/** Made at each build and never committed, so that the client cannot drift from the document. */
const apiTypes = {
  name: 'api-types',
  async buildStart() {
    const document = JSON.parse(readFileSync(here('../../openapi/openapi.json'), 'utf8'));
    await writeApiTypes(document, here('generated'));
  },
};

const wordTypes = { name: 'word-types', buildStart: () => writeWordTypes(here('generated')) };

const compressedCopies = {
  name: 'compressed-copies',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => file.startsWith('assets/'))) {
      const file = join(dir, name);
      writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file)));
      writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
    }
  },
};

export default defineConfig({
  root: here('.'),
  // Relative addresses, for a server behind a path prefix.
  base: './',
  logLevel: 'warn',
  plugins: [apiTypes, wordTypes, compressedCopies],
  esbuild: { jsx: 'automatic', jsxImportSource: 'preact' },
  build: {
    outDir: here('../../dist/web'),
    emptyOutDir: true,
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rollupOptions: {
      input: [here('play.html'), here('round.html'), here('console.html')],
      // Otherwise an import of an index would put that whole module in the page.
      treeshake: { moduleSideEffects: (id) => !/\/src\/(game|evidence|text)\//.test(id) },
    },
  },
});
