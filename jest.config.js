const { availableParallelism } = require('node:os');

/** The tests in these folders start processes, clusters or browsers. */
const SLOW = '/test/(browser|cli|deploy|faults|servers|survival|trust)/';

/** These packages are only ES modules, which Jest cannot load by itself. */
const ES_MODULES = '(@noble/ed25519|@formatjs|intl-messageformat|encoding-sniffer|@exodus)';

const project = (displayName, selection) => ({
  displayName,
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  transform: { [`\\.ts$|/${ES_MODULES}/`]: require.resolve('./test/support/transform.js') },
  transformIgnorePatterns: [`/node_modules/(?!${ES_MODULES}/)`],
  // Coverage and mutation testing need the sources, and not the build.
  runtime: process.env.TEST_SOURCES ? undefined : '<rootDir>/test/support/runtime.js',
  ...selection,
});

/** @type {import('jest').Config} */
module.exports = {
  projects: [
    project('fast', { testRegex: '\\.spec\\.ts$', testPathIgnorePatterns: [SLOW] }),
    project('slow', { testRegex: `${SLOW}.*\\.spec\\.ts$` }),
  ],
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
  // Most tests wait on a server or a timer, so more of them run than there are cores.
  maxWorkers: Math.min(availableParallelism() + 1, 8),
  testTimeout: 60_000,
};
