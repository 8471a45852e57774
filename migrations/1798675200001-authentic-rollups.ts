import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

/**
 * Gives each stretch a MAC. Earlier stretches may have been edited, so none is signed: they are dropped,
 * and servers sum their rows again. One that raised the alarm stays, unsigned, so that the alarm stays too.
 */
export class AuthenticRollups1798675200001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(
      runner,
      `
      ALTER TABLE stretches ADD mac bytea NOT NULL DEFAULT '';
      ALTER TABLE stretches ALTER mac DROP DEFAULT;
      DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows'`,
    );
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
