import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Recovery1798675200003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
