import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A new key has only scopes. An older key keeps its role, which its MAC covers. */
export class KeysWithoutRoles1798675200005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE api_keys ALTER role DROP NOT NULL');
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
