import { Injectable } from '@nestjs/common';
import { Keyring } from '../../infra/crypto';
import { Database, type Installation, only, ORDINARY, sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { InstallationRepository } from './installation.repository';

export const WATCH_MS = 1000;

/** Follows the database from one secret to the next, says which secrets this server has, and notices a later release's schema. */
@Injectable()
export class SecretWatchService {
  constructor(
    database: Database,
    keyring: Keyring,
    installation: InstallationRepository,
    scheduler: Scheduler,
  ) {
    scheduler.every(WATCH_MS, 'following the installation', async () => {
      const read = sql<Installation>`TABLE installation`;
      keyring.follow(only(await database.rows(read, { ...ORDINARY, passes: 'secret' })));
      await database.checkSchema();
      await installation.noteHolder(database, keyring.held);
    });
  }
}
