const { availableParallelism } = require('node:os');

/** @type {import('jest').Config} */
module.exports = {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testRegex: '\\.spec\\.ts$',
  transform: { '\\.ts$': require.resolve('./test/support/transform.js') },
  // A global is slow to reach from inside Jest's sandbox, and the analysis uses these in its loops.
  sandboxInjectedGlobals: ['Math', 'Number', 'Array', 'Object'],
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
  // Most tests wait on a server or a timer, so more of them run than there are cores.
  maxWorkers: Math.min(availableParallelism() + 1, 8),
  testTimeout: 60_000,
};
