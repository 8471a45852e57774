const { availableParallelism } = require('node:os');

/** @type {import('jest').Config} */
module.exports = {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testRegex: '\\.spec\\.ts$',
  transform: { '\\.ts$': require.resolve('./test/support/transform.js') },
  // Coverage and mutation testing need the sources, and not the build.
  runtime: process.env.TEST_SOURCES ? undefined : '<rootDir>/test/support/runtime.js',
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
  // Most tests wait on a server or a timer, so more of them run than there are cores.
  maxWorkers: Math.min(availableParallelism() + 1, 8),
  testTimeout: 60_000,
};
