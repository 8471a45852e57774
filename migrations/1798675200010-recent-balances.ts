import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Notes when the last answer of an operator's wallet no longer has the player's balance. */
export class RecentBalances1798675200010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE wallets ADD balance_changed_at timestamptz(3)');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
