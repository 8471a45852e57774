import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { pgTool } from './postgres';

export const fixture = (...parts) => join(__dirname, '../fixtures', ...parts);

export function restoreFixture(name, url) {
  // Older versions of psql do not know the dump's \restrict lines.
  const input = gunzipSync(readFileSync(fixture(name, 'database.sql.gz')))
    .toString()
    .replace(/^\\(un)?restrict .*$/gm, '');
  execFileSync(pgTool('psql'), ['--quiet', '--set=ON_ERROR_STOP=1', url], { input });
}
