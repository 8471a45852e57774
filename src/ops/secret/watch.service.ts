import { Injectable } from '@nestjs/common';
import { Keyring } from '../../infra/crypto';
import { Database, type Installation, only, ORDINARY, sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';

export const WATCH_MS = 1000;

/** Keeps the keyring in step with a rotation, records which secrets this server has, and notices a later release's schema. */
@Injectable()
export class SecretWatchService {
  constructor(database: Database, keyring: Keyring, scheduler: Scheduler) {
    scheduler.every(WATCH_MS, 'following the installation', async () => {
      const read = sql<Installation>`TABLE installation`;
      keyring.follow(only(await database.rows(read, { ...ORDINARY, passes: 'secret' })));
      await database.checkSchema();
      await database.rows(sql`
        INSERT INTO secret_holders (secrets, seen_at) VALUES (${keyring.held.map(({ id }) => id).join(' ')}, now())
        ON CONFLICT (secrets) DO UPDATE SET seen_at = excluded.seen_at`);
    });
  }
}
