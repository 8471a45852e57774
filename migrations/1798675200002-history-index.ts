import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

/** Lists each player's rounds by table too. A row whose round is gone gets an empty table id. */
export class HistoryIndex1798675200002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(
      runner,
      `
      ALTER TABLE player_rounds ADD table_id text COLLATE "C" NOT NULL DEFAULT '';
      ALTER TABLE player_rounds ALTER table_id DROP DEFAULT;

      ALTER TABLE player_rounds DISABLE TRIGGER append_only;
      UPDATE player_rounds mine SET table_id = r.table_id FROM rounds r
      WHERE r.operator_id = mine.operator_id AND r.id = mine.round_id;
      ALTER TABLE player_rounds ENABLE TRIGGER append_only;

      CREATE INDEX player_rounds_by_table
        ON player_rounds ((wallet_key::text || ' ' || table_id), ended_at, round_id)`,
    );
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
