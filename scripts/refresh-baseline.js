// At a release, makes the present OpenAPI document the one that later ones must stay compatible with.
const fs = require('node:fs');
const path = require('node:path');
const { breakingChanges } = require('./breaking-changes');

const PRESENT = path.join(__dirname, '../openapi/openapi.json');
const BASELINE = path.join(__dirname, '../openapi/baseline/openapi.json');

const changes = breakingChanges(require(BASELINE), require(PRESENT));
for (const change of changes) console.error(change);
if (changes.length > 0 && !process.argv.includes('--allow-breaking')) {
  console.error('These would break clients. If that is meant, pass --allow-breaking.');
  process.exit(1);
}
fs.copyFileSync(PRESENT, BASELINE);
console.log(`The baseline is now version ${require(PRESENT).info.version}.`);
