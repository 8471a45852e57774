import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Only adds columns, so servers of the release before can go on running. */
export class Holds1798243200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE players ADD held_periods jsonb NOT NULL DEFAULT '[]';
      ALTER TABLE seal_queue ADD acknowledged_at timestamptz(3)`);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
