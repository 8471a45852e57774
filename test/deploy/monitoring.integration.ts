import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, useFolders } from '../sdk/tools';
import { ALERTS_FILE, panelQueries } from './monitoring';

const CASES_FILE = join(__dirname, 'prometheus-alerts.test.yaml');
const newFolder = useFolders();

const namesIn = (file, pattern) => new Set(readFileSync(file, 'utf8').match(pattern));

it('fires each alert when it should, and not otherwise', async () => {
  expect(await run('promtool', ['check', 'rules', '--lint-fatal', ALERTS_FILE])).toContain(
    'SUCCESS',
  );
  expect(await run('promtool', ['test', 'rules', CASES_FILE])).toContain('SUCCESS');
  expect(namesIn(CASES_FILE, /(?<=alertname=")\w+/g)).toEqual(
    namesIn(ALERTS_FILE, /(?<=alert: )\w+/g),
  );
});

it('has valid PromQL in each panel of the dashboard', async () => {
  const rules = panelQueries().map((expr, index) => ({ record: `panel:${index}`, expr }));
  const file = join(newFolder(), 'panels.json');
  writeFileSync(file, JSON.stringify({ groups: [{ name: 'panels', rules }] }));
  expect(await run('promtool', ['check', 'rules', file])).toContain(`${rules.length} rules found`);
});
