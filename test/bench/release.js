// Builds an earlier release from this repository's history, and runs it beside this build.
const { execFileSync, execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { Client } = require('../support/client');
const { withRig } = require('./rig');

const ROOT = path.join(__dirname, '../..');
const RELEASES = { '1.1.0': '46f2d3c' };

/** `name` is a release, or anything that Git knows as a commit. Gives the path of its program. */
function buildRelease(name) {
  const revision = `${RELEASES[name] ?? name}^{commit}`;
  const commit = execFileSync('git', ['rev-parse', '--verify', '--end-of-options', revision], {
    cwd: ROOT,
    encoding: 'utf8',
  }).trim();
  const folder = path.join(ROOT, 'node_modules/.cache/releases', commit);
  if (!fs.existsSync(path.join(folder, 'dist/manifest.json'))) {
    console.log(`Building ${name}, which is needed only once.`);
    fs.mkdirSync(folder, { recursive: true });
    const files = execFileSync('git', ['archive', commit], { cwd: ROOT, maxBuffer: 2 ** 30 });
    execFileSync('tar', ['-x'], { cwd: folder, input: files });
    execSync('npm ci --no-audit --no-fund', {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
  return path.join(folder, 'dist/src/cli/main.js');
}

/** Gives `work` two rigs, this build's and then the release's, each on a cluster of its own. */
function withRelease(name, options, work) {
  const settings = { PROGRAM: buildRelease(name) };
  Client.isUnchecked = true;
  return withRig(options, (ours) =>
    withRig({ ...options, settings }, (theirs) => work([ours, theirs])),
  );
}

module.exports = { withRelease };
