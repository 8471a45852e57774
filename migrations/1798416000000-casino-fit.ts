import type { MigrationInterface, QueryRunner } from 'typeorm';

const CHANGES = `
ALTER TABLE sessions
  ADD encrypted_reference bytea,
  ADD lobby_url text,
  ADD cashier_url text,
  ADD display_ids jsonb,
  ADD max_bet bigint;

-- Or a player could be led to a false cashier. A reference opens for its own session alone, so it can only be lost.
CREATE TRIGGER launched_for_good BEFORE UPDATE OF encrypted_reference, lobby_url, cashier_url, display_ids, max_bet ON sessions
FOR EACH ROW
WHEN ((NEW.encrypted_reference IS NULL, NEW.lobby_url, NEW.cashier_url, NEW.display_ids, NEW.max_bet)
      IS DISTINCT FROM (OLD.encrypted_reference IS NULL, OLD.lobby_url, OLD.cashier_url, OLD.display_ids, OLD.max_bet))
EXECUTE FUNCTION refuse_edit();

ALTER TABLE tables ADD name jsonb, ADD felt_colour text;
UPDATE tables t SET name = jsonb_build_object('en', g.name)
FROM games g WHERE (g.operator_id, g.id) = (t.operator_id, t.game_id);

ALTER TABLE wallet_calls ADD delivered_at timestamptz(3), ADD wallet_transaction_id text, ADD balance_after bigint;
CREATE INDEX wallet_calls_owed ON wallet_calls (player_id, operator_id) WHERE status IN ('pending', 'held') AND type <> 'debit';
CREATE INDEX wallet_calls_by_time ON wallet_calls (operator_id, created_at, id) WHERE created_at >= '-infinity';
CREATE INDEX wallet_calls_by_player ON wallet_calls (operator_id, player_id, created_at) WHERE created_at >= '-infinity';
CREATE INDEX wallet_calls_rare ON wallet_calls (operator_id, created_at, id)
  WHERE created_at >= '-infinity' AND (status IN ('refused', 'rolled_back', 'resolved') OR type = 'rollback');
CREATE INDEX wallet_calls_by_wallet_id ON wallet_calls (wallet_transaction_id, operator_id) WHERE wallet_transaction_id IS NOT NULL;
CREATE INDEX wallet_calls_by_round ON wallet_calls (round_id, operator_id)`;

/** Adds what a casino launches a session with, the lobby's names, and the means to find any wallet call. */
export class CasinoFit1798416000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
