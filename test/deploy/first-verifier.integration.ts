import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, useFolders } from '../sdk/tools';
import { Auditor, linesIn } from '../support/auditor';
import { ok } from '../support/client';
import { operatorAt, useSite } from './support';
import { boldly, openRound, playShared } from './workload';

const RELEASE = '3023a45';
const hasRelease = spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: ROOT }).status === 0;

const site = useSite();
const newFolder = useFolders();

// A shallow clone or an archive has no history to build it from.
(hasRelease ? it : it.skip)('the verifier of 1.0.0 accepts an export of today', async () => {
  const cwd = newFolder();
  await run('git', ['archive', '--output', join(cwd, 'release.tar'), RELEASE]);
  await run('tar', ['-xf', 'release.tar'], { cwd });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  await run(join(ROOT, 'node_modules/.bin/tsc'), ['--noCheck'], { cwd });

  const env = await site.database();
  const operator = await operatorAt(await site.server(env), env);
  const solo = await operator.seat(await operator.createTable());
  for (let i = 0; i < 20; i++) await solo.finish(ok(await solo.bet()), boldly);
  ok(await operator.post(`/rounds/${(await openRound(solo)).id}/void`, { reason: 'A test' }));
  const shared = await operator.createTable({ mode: 'shared', seats: 2 });
  await playShared([await operator.seat(shared), await operator.seat(shared)]);

  const auditor = await Auditor.of(operator);
  site.afterwards(() => auditor.remove());
  const { log } = await auditor.fetch();
  const args = ['verify', auditor.save(log), '--key', auditor.key, '--json'];
  const said = await run(process.execPath, [join(cwd, 'dist/src/cli/main.js'), ...args]);
  const rounds = linesIn(log).length - 1;
  expect(rounds).toBeGreaterThan(21);
  expect(JSON.parse(said)).toMatchObject({ verified: true, authenticated: true, rounds });
});
