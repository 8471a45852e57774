import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

const CHANGES = `
ALTER TABLE operators ADD partner_id text COLLATE "C", ADD suspended boolean NOT NULL DEFAULT false;
ALTER TABLE api_keys ADD partner_id text COLLATE "C"`;

/** An operator may belong to a partner, whose keys then work at that operator. */
export class Partners1798675200040 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, CHANGES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
