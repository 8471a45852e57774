// Compiles TypeScript for Jest as the build does, a file at a time and without checking types.
// The compiler takes seconds to load, so it is loaded only for a file that Jest has not cached.
const { hash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { version } = require('typescript/package.json');
const { compilerOptions } = require('../../tsconfig.json');

const SETTINGS = JSON.stringify([version, compilerOptions, readFileSync(__filename, 'utf8')]);
const FOR_JEST = {
  module: 'commonjs',
  inlineSourceMap: true,
  outDir: undefined,
  rootDir: undefined,
};

module.exports = {
  getCacheKey: (source, fileName, { instrument }) =>
    hash('sha1', [SETTINGS, fileName, instrument, source].join('\0')),

  process(source, fileName) {
    const typescript = require('typescript');
    const { outputText, diagnostics } = typescript.transpileModule(source, {
      fileName,
      compilerOptions: { ...compilerOptions, ...FOR_JEST },
      reportDiagnostics: true,
    });
    const [fault] = diagnostics;
    if (!fault) return { code: outputText };
    throw new SyntaxError(
      `${fileName}: ${typescript.flattenDiagnosticMessageText(fault.messageText, '\n')}`,
    );
  },
};
