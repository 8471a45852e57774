// At a release, makes the present OpenAPI documents those that later ones must stay compatible with.
const fs = require('node:fs');
const path = require('node:path');
const { changesSinceRelease, DOCUMENTS } = require('./breaking-changes');

process.chdir(path.join(__dirname, '../openapi'));

const changes = changesSinceRelease();
for (const change of changes) console.error(change);
if (changes.length > 0 && !process.argv.includes('--allow-breaking')) {
  console.error('These would break partners. If that is meant, pass --allow-breaking.');
  process.exit(1);
}
for (const file of Object.keys(DOCUMENTS)) fs.copyFileSync(file, path.join('baseline', file));
console.log('The baseline is refreshed.');
