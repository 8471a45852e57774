import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

const INDEXES = `
CREATE INDEX ledger_transfers ON ledger (id, operator_id) WHERE kind IN ('deposit', 'withdrawal');
CREATE INDEX transfer_notes_by_reference ON transfer_notes (reference, operator_id) WHERE reference IS NOT NULL`;

/** Lets staff find a transfer by its id or its reference. Play writes to neither index. */
export class TransferLookup1798675200080 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, INDEXES);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
