// The checks that need more than PostgreSQL. .ci/integration installs it and runs them.
module.exports = {
  ...require('../../jest.config'),
  rootDir: '../..',
  testRegex: '\\.integration\\.ts$',
  testTimeout: 360_000,
};
