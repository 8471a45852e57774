import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AuthenticRollups1798675200001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
