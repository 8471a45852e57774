import { readdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, run, useFolders } from '../sdk/tools';
import { document } from '../support/contract';
import { freePort } from '../support/ports';
import { startDaemon } from './daemons';
import { copySources, expectDemoRound, expectPages } from './installed';
import { useSite } from './support';

const site = useSite();
const newFolder = useFolders();

async function tarball() {
  const cwd = await copySources(newFolder());
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  return join(cwd, (await run('npm', ['pack', '--silent'], { cwd })).trim());
}

async function gitUrl() {
  const cwd = await copySources(newFolder());
  const git = (...args) =>
    run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'The work tree');
  return `git+file://${cwd}`;
}

describe.each([
  ['a tarball', tarball],
  ['a git URL', gitUrl],
])('installed in an empty folder from %s', (_, source) => {
  const cwd = newFolder();
  let url;

  beforeAll(async () => {
    const options = ['--prefix', cwd, '--prefer-offline', '--no-audit', '--no-fund'];
    await run('npm', ['install', ...options, await source()], { cwd });
    const port = await freePort();
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, PORT: String(port) };
    await startDaemon(site, port, ['npx', '--no', 'ventuno', 'serve'], { cwd, env });
    url = `http://127.0.0.1:${port}`;
  });

  it('plays a round', () => expectDemoRound(url));

  it('serves the pages and the document', () => expectPages(url));

  it('exports the documents, the client and no other code', async () => {
    const resolves = (path) =>
      run(process.execPath, ['-e', `require.resolve('${path}')`], { cwd }).then(
        () => true,
        () => false,
      );
    for (const path of ['ventuno', 'ventuno/dist/src/game/engine/round.js']) {
      expect([path, await resolves(path)]).toEqual([path, false]);
    }
    expect(createRequire(join(cwd, 'index.js'))('ventuno/openapi.json')).toEqual(document);
    expect(await resolves('ventuno/operator-wallet.json')).toBe(true);
    expect(await resolves('ventuno/client')).toBe(true);
  });

  it('ships no sources, tests or baseline', () => {
    const files = readdirSync(join(cwd, 'node_modules/ventuno'), { recursive: true });
    const isMeant = (file) =>
      /^(README\.md|package\.json|(dist|node_modules|docs|examples)(\/.*)?|openapi(\/[\w-]+\.json)?)$/.test(
        file,
      );
    expect(files.filter((file) => !isMeant(file))).toEqual([]);
  });
});
