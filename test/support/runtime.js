// Jest would load Nest and TypeORM anew for each file, which takes longer than most files' tests.
// This gives tests the built program and the packages as Node loads them: once for each worker.
const { createRequire, isBuiltin } = require('node:module');
const path = require('node:path');
const Runtime = require('jest-runtime').default;

const ROOT = path.join(__dirname, '../..');
const OURS = /^(test|examples|src[\\/](client|web))[\\/]/;
const PROGRAM = /^(?:dist[\\/])?((?:src|migrations)[\\/](?!(?:client|web)(?:[\\/]|$)).*)/;

module.exports = class extends Runtime {
  constructor(config, environment, ...rest) {
    // Or what the program throws would be no instance of the tests' own classes.
    Object.assign(environment.global, { RangeError, TypeError });
    super(config, environment, ...rest);
  }

  requireModuleOrMock(from, name) {
    if (!OURS.test(path.relative(ROOT, from)) || isBuiltin(name) || /^(@jest\/|#)/.test(name)) {
      return super.requireModuleOrMock(from, name);
    }
    if (!name.startsWith('.')) return createRequire(from)(name);
    const [, built] = PROGRAM.exec(path.relative(ROOT, path.resolve(from, '..', name))) ?? [];
    return built ? require(path.join(ROOT, 'dist', built)) : super.requireModuleOrMock(from, name);
  }
};
