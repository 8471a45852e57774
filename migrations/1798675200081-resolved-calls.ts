import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

const STATEMENTS = `
ALTER TABLE wallet_calls ADD resolved_at timestamptz(3);
CREATE INDEX wallet_calls_paid_twice ON wallet_calls (operator_id, created_at, id) WHERE status = 'delivered' AND resolved_at IS NOT NULL`;

/** A call remembers that staff resolved it, even if the wallet then takes the call. */
export class ResolvedCalls1798675200081 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, STATEMENTS);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
