import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { defineConfig } from 'vite';
import { writeApiTypes } from '../../scripts/write-api-types.mjs';

const here = (path) => join(import.meta.dirname, path);
const readJson = (path) => JSON.parse(readFileSync(here(path), 'utf8'));

/** The document lists an open set's values in words, so that generated SDKs accept new values. */
function withKnownValues(_key, schema) {
  const listed = schema?.type === 'string' && /Known values: (.*)/.exec(schema.description)?.[1];
  return listed ? { ...schema, enum: listed.match(/(?<=`)\w+(?=`)/g) } : schema;
}

/** Types only the schemas that a player meets, at each build, so that they cannot drift. */
const apiTypes = {
  name: 'api-types',
  async buildStart() {
    const { openapi, info, components } = readJson('../../openapi/openapi.json');
    const names = new Set(['Round', 'Session', 'Problem', 'Bet', 'Action', 'Analysis']);
    const schemas = {};
    for (const name of names) {
      const text = JSON.stringify(components.schemas[name]);
      schemas[name] = JSON.parse(text, withKnownValues);
      for (const [, used] of text.matchAll(/#\/components\/schemas\/(\w+)/g)) names.add(used);
    }
    const document = { openapi, info, paths: {}, components: { schemas } };
    await writeApiTypes(document, here('generated'));
  },
};

/** Adds one file of declarations and a manifest, so that the folder is a package by itself. */
const packageFiles = {
  name: 'package-files',
  async writeBundle({ dir }) {
    const plugins = [dts({ tsconfig: here('tsconfig.json') })];
    const declarations = await rollup({ input: here('index.ts'), plugins });
    await declarations.write({ file: join(dir, 'index.d.ts') });
    const { version, license, engines } = readJson('../../package.json');
    const manifest = {
      name: 'ventuno-client',
      version,
      description: 'Plays at a Ventuno blackjack table, from a browser or from Node',
      license,
      engines,
      type: 'module',
      types: './index.d.ts',
      exports: './index.js',
      sideEffects: false,
    };
    writeFileSync(join(dir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  },
};

export default defineConfig({
  root: here('../..'),
  logLevel: 'warn',
  publicDir: false,
  plugins: [apiTypes, packageFiles],
  build: {
    outDir: here('../../dist/client'),
    lib: { entry: here('index.ts'), formats: ['es'], fileName: () => 'index.js' },
    minify: false,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    reportCompressedSize: false,
    // Otherwise an import of an index would put that whole module in the library.
    rollupOptions: {
      treeshake: { moduleSideEffects: (id) => !/\/src\/(game|evidence)\//.test(id) },
    },
  },
});
