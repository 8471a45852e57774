const js = require('@eslint/js');
const { defineConfig, globalIgnores } = require('eslint/config');
const typescript = require('typescript-eslint');

const PURE = ['engine', 'fairness', 'evidence', 'analysis'];
const MODULES = [
  'sealing',
  'access',
  'tables',
  'wallet',
  'players',
  'rounds',
  'sessions',
  'operator',
  'audit',
  'secret',
];

/** Each folder may import only those before it. */
const LAYERS = [...PURE, 'platform', 'verifier', 'lab', ...MODULES, 'server', 'cli'];

const forbid = (folder, patterns) => ({
  files: [`src/${folder}/**/*.{ts,tsx}`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message });

/** An auditor runs it with no server, so of `platform` it takes only these small helpers. */
const VERIFIER_HELPERS = ['ed25519', 'money', 'node-hashes', 'printable', 'usage-error'];
const OFFLINE = {
  regex: `^(@nestjs/|@?fastify|typeorm$|pg$|(\\.\\./)+platform/(?!(${VERIFIER_HELPERS.join('|')})$))`,
  message: 'The verifier uses no server, Nest or database.',
};

const layering = LAYERS.map((layer, index) =>
  forbid(layer, [
    folders([...LAYERS.slice(index + 1), 'web'], 'A folder imports only the layers before it.'),
    ...(PURE.includes(layer)
      ? [{ regex: '^(node:|@nestjs/|typeorm$|pg$)', message: 'This folder is pure.' }]
      : []),
    ...(layer === 'verifier' ? [OFFLINE] : []),
  ]),
);

module.exports = defineConfig(
  globalIgnores(['dist', 'coverage', '.stryker-tmp', '**/generated']),
  js.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}', 'migrations/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // DTOs and entities are classes only to carry decorators; their values are plain objects.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-misused-spread': 'off',
      // `as` after a checked index says the same as `!`, which the strict set forbids.
      '@typescript-eslint/non-nullable-type-assertion-style': 'off',
    },
  },
  { files: ['{test,examples,docs}/**/*.ts'], extends: [typescript.configs.recommended] },
  { files: ['**/*.{js,mjs,cjs}'], rules: { 'no-undef': 'off' } },
  {
    files: PURE.map((folder) => `src/${folder}/**/*.ts`),
    rules: {
      'no-restricted-globals': ['error', 'process', 'Buffer', 'setTimeout', 'crypto', 'fetch'],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random' },
        { object: 'Date', property: 'now' },
      ],
    },
  },
  layering,
  forbid('web', [folders(LAYERS.slice(PURE.length), 'The pages use only the public API.')]),
);
