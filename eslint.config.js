const path = require('node:path');
const js = require('@eslint/js');
const { defineConfig, globalIgnores } = require('eslint/config');
const typescript = require('typescript-eslint');

const PURE = ['game/engine', 'game/fairness', 'evidence', 'game/analysis', 'text', 'palette'];
const OFFLINE = [...PURE, 'infra/common', 'infra/crypto', 'verifier', 'lab'];

/** Each module may import only the modules before it. */
const MODULES = [
  ...OFFLINE,
  ...['validation', 'integrity', 'config', 'db', 'jobs', 'http'].map((name) => `infra/${name}`),
  ...[
    'log',
    'operators',
    'witnesses',
    'themes',
    'tables',
    'wallet',
    'players',
    'promotions',
    'rounds',
    'sessions',
  ],
  ...[
    'languages',
    'branding',
    'policy',
    'reports',
    'webhooks',
    'ops',
    'partners',
    'audit',
    'sandbox',
    'server',
    'cli',
  ],
];

/** These modules may import no code of the server. */
const IN_BROWSERS = ['client', 'web'];

const moduleOf = (file) =>
  [...MODULES, ...IN_BROWSERS].find((name) => `${file}/`.startsWith(`${name}/`));
const inSource = (file) =>
  path.relative(path.join(__dirname, 'src'), file).replaceAll(path.sep, '/');

/** It resolves each path, because `no-restricted-imports` cannot tell `audit` from `verifier/audit`. */
const boundaries = {
  create(context) {
    const own = moduleOf(inSource(context.filename));
    const allowed = IN_BROWSERS.includes(own)
      ? PURE
      : own
        ? MODULES.slice(0, MODULES.indexOf(own))
        : MODULES;
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const target = inSource(path.resolve(context.filename, '..', source.value));
      const other = moduleOf(target);
      const report = (message) => context.report({ node: source, message });
      if (!other || other === own) return;
      if (!allowed.includes(other)) report(`${own} may not import ${other}.`);
      else if (target !== other) report(`Import ${other} through its index.`);
    };
    return {
      'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};

const forbid = (modules, regex, message) => ({
  files: modules.map((name) => `src/${name}/**/*.ts`),
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

module.exports = defineConfig(
  globalIgnores(['dist', 'coverage', '.stryker-tmp', '**/generated']),
  js.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}', 'migrations/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { ventuno: { rules: { boundaries } } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      'ventuno/boundaries': 'error',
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
  forbid(OFFLINE, '^(@nestjs/|@?fastify|typeorm$|pg$)', 'This module uses no server or database.'),
  forbid(PURE, '^(node:|@nestjs/|@?fastify|typeorm$|pg$)', 'This module is pure.'),
);
