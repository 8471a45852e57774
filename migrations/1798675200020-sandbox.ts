import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Notes whether a sandbox made the database. No earlier database is a sandbox's. */
export class Sandbox1798675200020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE installation ADD is_sandbox boolean NOT NULL DEFAULT false');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
