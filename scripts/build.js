// Installs what is missing and builds. With --if-needed it does nothing when dist/ is up to date.
// It uses only Node's own modules, since on a fresh clone there are no others.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const manifest = require('../package.json');

process.chdir(path.join(__dirname, '..'));

const STAMP = 'dist/.built';
const SOURCES = ['src', 'migrations', 'openapi', 'package.json', 'tsconfig.json'];

function run(command, ...args) {
  const shell = command === 'npm' && process.platform === 'win32';
  // All to standard error: `npm pack` and `npm start` keep standard output for themselves.
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], shell });
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled([name, version]) {
  const file = `node_modules/${name}/package.json`;
  return fs.existsSync(file) && JSON.parse(fs.readFileSync(file, 'utf8')).version === version;
}

function changedAt(source) {
  const stats = fs.statSync(source);
  const inside = stats.isDirectory() ? fs.readdirSync(source) : [];
  return Math.max(stats.mtimeMs, ...inside.map((name) => changedAt(path.join(source, name))));
}

const isBuilt = () =>
  fs.existsSync(STAMP) && Math.max(...SOURCES.map(changedAt)) <= changedAt(STAMP);

if (!Object.entries({ ...manifest.dependencies, ...manifest.devDependencies }).every(isInstalled)) {
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
if (!process.argv.includes('--if-needed') || !isBuilt()) {
  console.error('Building…');
  run(process.execPath, 'node_modules/@nestjs/cli/bin/nest.js', 'build');
  for (const config of ['src/client/vite.config.mjs', 'src/web/vite.config.mjs'])
    run(process.execPath, 'node_modules/vite/bin/vite.js', 'build', '-c', config);
  fs.chmodSync(manifest.bin.ventuno, 0o755);
  run(process.execPath, '-e', "require('./dist/src/infra/integrity/manifest').writeManifest()");
  fs.writeFileSync(STAMP, '');
}
