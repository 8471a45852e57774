import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

const STATEMENTS = `
DROP INDEX wallet_calls_open;
DROP INDEX wallet_calls_due;
CREATE INDEX wallet_calls_open ON wallet_calls (operator_id, created_at, id)
  WHERE created_at >= '-infinity' AND status IN ('pending', 'held');
CREATE INDEX wallet_calls_due ON wallet_calls (operator_id, due_at) WHERE status = 'pending' AND type <> 'debit'`;

/** With the old indexes, a look-up of one player's or one operator's calls could read all open calls. */
export class OpenCallIndexes1798675200083 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, STATEMENTS);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
