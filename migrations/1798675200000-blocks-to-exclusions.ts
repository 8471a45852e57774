import type { MigrationInterface, QueryRunner } from 'typeorm';
import { keyringOf, readerOf, runStatements } from '../src/infra/db';
import { excludeBlockedPlayers } from './blocks-to-exclusions/exclusions';
import { storePlainIds } from './blocks-to-exclusions/plain-ids';

const COLUMNS = `
ALTER TABLE players DROP blocked, DROP blocked_until, ADD plain_id text COLLATE "C";
ALTER TABLE wallets ADD plain_id text COLLATE "C"`;

const INDEXES = `
CREATE INDEX players_by_plain_id ON players (plain_id, operator_id) WHERE plain_id IS NOT NULL;
CREATE INDEX wallets_by_plain_id ON wallets (plain_id, operator_id) WHERE plain_id IS NOT NULL;
CREATE INDEX changes_keys_created ON changes (operator_id) WHERE subject = 'key' AND action = 'created'`;

/** Turns blocks into exclusions, and adds the means to find look-alike player ids and the makers of keys. */
export class BlocksToExclusions1798675200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await excludeBlockedPlayers(readerOf(runner), keyringOf(runner));
    await runStatements(runner, COLUMNS);
    await storePlainIds(readerOf(runner));
    await runStatements(runner, INDEXES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
