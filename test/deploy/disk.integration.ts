import { execFileSync } from 'node:child_process';
import { chownSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/client';
import { scratchFolder } from '../support/database';
import { createDatabase, query } from '../support/postgres';
import { settingsFor } from '../support/program';
import { operatorAt, useSite } from './support';

const site = useSite();
const DISK_MB = 48;

/** Only root can mount the small disk. */
const itAsRoot = process.getuid?.() === 0 ? it : it.skip;

itAsRoot('is not ready while the database’s disk is full, and says so', async () => {
  const disk = scratchFolder();
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_MB}m,mode=700`, 'tmpfs', disk]);
  site.afterwards(() => [
    execFileSync('umount', ['--lazy', disk]),
    rmSync(disk, { recursive: true }),
  ]);
  const cluster = await site.cluster();
  const { uid, gid } = statSync(cluster.folder);
  chownSync(disk, uid, gid);
  await query(cluster.url, `CREATE TABLESPACE small LOCATION '${disk}'`);
  const env = settingsFor((await createDatabase(cluster.url, 'TABLESPACE small')).url);
  const operator = await operatorAt(await site.server(env), env);
  const player = await operator.seat(await operator.createTable(), { balance: 1_000_000 });
  await player.play();

  const filler = join(disk, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(DISK_MB * 2 ** 20))).toThrow('ENOSPC');
  const full = { status: 503, body: { detail: expect.stringContaining('disk is full') } };
  expect(await operator.get('/health/ready')).toMatchObject(full);
  const refused = await eventually(async () => {
    const answer = await operator.deposit(player.playerId, 1);
    return answer.status !== 201 && answer;
  });
  expect(refused).toMatchObject(full);

  rmSync(filler);
  expect((await operator.get('/health/ready')).status).toBe(200);
  expect((await player.play()).status).toBe('settled');
});
