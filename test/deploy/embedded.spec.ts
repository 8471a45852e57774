import fs from 'node:fs';
import { join } from 'node:path';
import { openFiles } from '../../src/infra/db/embedded-files';
import { scratchFolder } from '../support/database';

it('syncs the embedded database’s log to disk before it answers a commit', async () => {
  const folder = scratchFolder();
  const db = await openFiles(join(folder, 'postgres'));
  const synced = [];
  const spy = jest
    .spyOn(fs, 'fsyncSync')
    .mockImplementation((fd) => synced.push(fs.fstatSync(fd).ino));
  try {
    await db.exec('CREATE TABLE kept (id int)');
    const { rows } = await db.query('SELECT pg_walfile_name(pg_current_wal_lsn()) AS name');
    expect(synced).toContain(fs.statSync(join(folder, 'postgres/pg_wal', rows[0].name)).ino);
  } finally {
    spy.mockRestore();
    await db.close();
    fs.rmSync(folder, { recursive: true });
  }
});
