import { Injectable } from '@nestjs/common';
import { Keyring } from '../../infra/crypto';
import { Database } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { InstallationRepository } from './installation.repository';

export const WATCH_MS = 1000;

/** A server's part in a rotation: it says which secrets it has, and follows the database from one to the other. */
@Injectable()
export class SecretWatchService {
  constructor(
    database: Database,
    keyring: Keyring,
    installation: InstallationRepository,
    scheduler: Scheduler,
  ) {
    scheduler.every(WATCH_MS, 'following the secret', () =>
      database.followSecret().then(() => false),
    );
    scheduler.every(WATCH_MS, 'noting its secrets', () =>
      installation.noteHolder(database, keyring.held).then(() => false),
    );
  }
}
