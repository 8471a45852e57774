import type { MigrationInterface, QueryRunner } from 'typeorm';

const HISTORY = [
  'round_events',
  'ledger_entries',
  'log_leaves',
  'checkpoints',
  'changes',
  'table_versions',
  'games',
];

/** Their rows change until the named column is set, and are history from then on. */
const CLOSED_BY = { rounds: 'ended_at', round_players: 'paid' };

/** Their rows are rewritten all the time, which is cheapest with room on the same page. */
const BUSY = ['heartbeat', 'commitments', 'players', 'wallets', 'sessions'];

/** What entities cannot express: triggers, functions and storage settings. */
export class Guards1798156800001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE FUNCTION refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        RAISE EXCEPTION '% on % is refused: history is append-only', TG_OP, TG_TABLE_NAME
          USING ERRCODE = 'restrict_violation';
      END $$;

      CREATE FUNCTION require_unchanged(holds boolean) RETURNS void LANGUAGE plpgsql AS $$
      BEGIN
        IF NOT holds THEN
          RAISE EXCEPTION 'another command committed first' USING ERRCODE = 'serialization_failure';
        END IF;
      END $$;

      INSERT INTO heartbeat (id, beat_at, resumed_at) VALUES (1, 'epoch', 'epoch')`);

    for (const table of HISTORY) {
      await runner.query(`
        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ${table}
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit()`);
    }
    for (const [table, column] of Object.entries(CLOSED_BY)) {
      await runner.query(`
        CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON ${table}
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();
        CREATE TRIGGER closed_for_good BEFORE UPDATE ON ${table}
        FOR EACH ROW WHEN (OLD.${column} IS NOT NULL) EXECUTE FUNCTION refuse_edit()`);
    }
    for (const table of BUSY) await runner.query(`ALTER TABLE ${table} SET (fillfactor = 70)`);

    // By default vacuum waits for a fifth of a table to be dead, and the indexes of open rounds and
    // pending calls would fill with dead entries as history grew.
    for (const table of ['rounds', 'wallet_calls']) {
      await runner.query(`
        ALTER TABLE ${table}
        SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000)`);
    }
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
