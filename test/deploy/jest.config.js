// The checks that need more than PostgreSQL. .ci/integration installs it and runs them.
const { projects, ...shared } = require('../../jest.config');

module.exports = {
  ...shared,
  ...projects[1],
  displayName: 'integration',
  rootDir: '../..',
  testRegex: '\\.integration\\.ts$',
  testTimeout: 360_000,
};
