import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import disk from 'node:fs/promises';
import { join } from 'node:path';
import timers from 'node:timers';
import { SelfCheckService } from '../../src/ops/self-check/self-check.service';
import { Scheduler } from '../../src/infra/jobs/scheduler';
import { checkInstallation, writeManifest } from '../../src/infra/integrity/manifest';
import { packagePath } from '../../src/infra/common/package-root';
import { SelfCheck } from '../../src/infra/integrity/self-check';
import { Settings } from '../../src/infra/config/settings';
import { startServer } from '../../src/server/server';
import { useCasino } from '../support/casino';
import { eventually } from '../support/client';
import { freshDatabase, scratchFolder } from '../support/database';
import { settingsFor, ventuno } from '../support/program';
import { useHosts } from './host';
import { sha256 } from './witness';

const casino = useCasino();
const openHost = useHosts(casino);
const manifest = JSON.parse(readFileSync(packagePath('dist/manifest.json'), 'utf8'));
const { digest, rulesDigest } = manifest;

let root;
beforeEach(() => {
  root = scratchFolder();
  for (const part of ['src', 'migrations', 'web', 'manifest.json'])
    cpSync(packagePath('dist', part), join(root, 'dist', part), { recursive: true });
});
afterEach(() => {
  jest.restoreAllMocks();
  rmSync(root, { recursive: true });
});

async function check(...flags) {
  const { status, stdout } = await ventuno(['integrity', root, '--json', ...flags]);
  return { status, ...JSON.parse(stdout) };
}

it('checks an installation from outside, with a digest of its own for the rules and shuffle', async () => {
  expect(await check('--digest', digest)).toMatchObject({
    status: 0,
    intact: true,
    digest,
    rulesDigest,
  });
  const lines = Object.keys(manifest.files)
    .sort()
    .map((path) => `${manifest.files[path]}  ${path}\n`);
  expect(sha256(lines.join('')).toString('hex')).toBe(digest);

  rmSync(join(root, 'dist/web/play.html'));
  writeFileSync(join(root, 'dist/src/extra.js'), '');
  expect(await check()).toMatchObject({
    status: 1,
    rulesDigest,
    damage: ['dist/web/play.html is missing', 'dist/src/extra.js is not part of the build'],
  });
  appendFileSync(join(root, 'dist/src/game/fairness/shuffle.js'), ' ');
  expect((await check()).rulesDigest).not.toBe(rulesDigest);

  await writeManifest(root);
  expect((await check()).status).toBe(0);
  expect((await check('--digest', digest)).status).toBe(1);
  writeFileSync(join(root, 'dist/manifest.json'), '[');
  expect((await check()).status).toBe(1);
  expect(await ventuno(['integrity', join(root, 'absent')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not an installation'),
  });
});

it('serves its self-check, records it in the books, and raises the alarm when it fails', async () => {
  const { auditor } = await openHost();
  expect(await casino.anyone.read('/integrity')).toMatchObject({
    intact: true,
    digest,
    rulesDigest,
  });
  expect(await auditor.entries('software')).toMatchObject([{ intact: true, digest, rulesDigest }]);

  appendFileSync(join(root, 'dist/src/game/engine/round.js'), ' ');
  const damaged = await checkInstallation(root);
  await casino.app.get(SelfCheckService).check(root);

  expect(await casino.anyone.read('/integrity')).toMatchObject({
    intact: false,
    digest: damaged.digest,
  });
  expect((await casino.anyone.read('/health/ready')).status).toBe('degraded');
  expect(casino.logged).toContainEqual(
    expect.objectContaining({
      level: 'error',
      damage: ['dist/src/game/engine/round.js has changed'],
    }),
  );
  expect((await auditor.verify(await auditor.fetch())).said).toMatch('failed its self-check');
});

it('stays ready, on its last verdict, while a check is slow, and says when it is overdue', async () => {
  const integrity = casino.app.get(SelfCheckService);
  await integrity.check();
  writeFileSync(join(root, 'dist/src/added.js'), '');
  const { readdir } = disk;
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  jest.spyOn(disk, 'readdir').mockImplementation((...how) => resumed.then(() => readdir(...how)));
  jest.spyOn(timers, 'setTimeout').mockImplementationOnce((overdue) => setTimeout(overdue));

  const checking = integrity.check(root);
  await eventually(() => casino.logged.some(({ message }) => message.endsWith('is overdue')));
  const meanwhile = await casino.anyone.get('/health/ready');
  resume();
  await checking;

  expect(meanwhile.body).toMatchObject({ status: 'ok' });
  expect(await casino.anyone.read('/health/ready')).toMatchObject({ status: 'degraded' });
});

it('takes a pipe for damage, and does not wait for it', async () => {
  rmSync(join(root, 'dist/src/game/engine/round.js'));
  execFileSync('mkfifo', [
    join(root, 'dist/src/game/engine/round.js'),
    join(root, 'dist/src/more.js'),
  ]);

  expect((await checkInstallation(root)).damage).toEqual([
    'dist/src/game/engine/round.js cannot be read',
    'dist/src/more.js is not part of the build',
  ]);
});

it.each(['readdir', 'readFile'])('gives no verdict if a busy machine fails a %s', async (read) => {
  const busy = Object.assign(new Error('too many open files'), { code: 'EMFILE' });
  jest.spyOn(disk, read).mockRejectedValueOnce(busy);

  await expect(checkInstallation(root)).rejects.toThrow(
    'could not be checked: too many open files',
  );
  expect(await checkInstallation(root)).toMatchObject({ intact: true, digest });
});

it('has its verdict as soon as it serves, and checks again a day later', async () => {
  const { url, settings, drop } = await freshDatabase();
  const log = { info() {}, warn() {}, error() {} };
  const server = await startServer(new Settings(settingsFor(url, { ...settings, PORT: '0' })), log);
  try {
    expect(server.app.get(SelfCheck).hasPassed).toBe(true);
    const checkedAt = async () => (await server.app.get(SelfCheckService).latest()).checkedAt;
    const first = await checkedAt();
    const runJob = () => server.app.get(Scheduler).runNow('checking the installation');
    await runJob();
    expect(await checkedAt()).toBe(first);

    server.app.get(SelfCheckService).dueAt -= 86_400_000;
    await runJob();
    expect((await checkedAt()) > first).toBe(true);
  } finally {
    await server.stop();
    await drop();
  }
});
