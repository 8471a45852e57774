/** @type {import('jest').Config} */
module.exports = {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testRegex: '\\.spec\\.ts$',
  transform: { '\\.ts$': ['ts-jest', { diagnostics: false }] },
  testTimeout: 60_000,
};
