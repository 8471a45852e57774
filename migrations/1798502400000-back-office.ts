import type { MigrationInterface, QueryRunner } from 'typeorm';
import { appendOnly } from './rounds-stored-once/schema';

const KEYS = `
ALTER TABLE api_keys ADD name text, ADD scopes jsonb, ADD expires_at timestamptz(3);
CREATE OR REPLACE TRIGGER only_revoked BEFORE UPDATE ON api_keys FOR EACH ROW
WHEN ((NEW.id, NEW.operator_id, NEW.role, NEW.key_hash, NEW.created_at, NEW.name, NEW.scopes, NEW.expires_at, NEW.revoked_at)
      IS DISTINCT FROM (OLD.id, OLD.operator_id, OLD.role, OLD.key_hash, OLD.created_at, OLD.name, OLD.scopes, OLD.expires_at,
                        coalesce(OLD.revoked_at, NEW.revoked_at)))
EXECUTE FUNCTION refuse_change('a key can only be revoked, and only once');

ALTER TABLE sessions ADD key_id uuid, ADD lost bigint NOT NULL DEFAULT 0;
CREATE INDEX sessions_by_time ON sessions (operator_id, started_at, id) WHERE started_at >= '-infinity';
CREATE INDEX sessions_by_player ON sessions (operator_id, player_id, started_at) WHERE started_at >= '-infinity'`;

const PROTECTION = `
ALTER TABLE operators ADD policy jsonb;
ALTER TABLE players
  ADD excluded boolean NOT NULL DEFAULT false,
  ADD excluded_until timestamptz(3),
  ADD number bigint GENERATED ALWAYS AS IDENTITY;
CREATE INDEX players_by_number ON players (operator_id, number) WHERE number >= 1;

CREATE TABLE exclusions (
  operator_id text COLLATE "C" NOT NULL,
  id uuid NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  reason text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  until timestamptz(3),
  lifted_at timestamptz(3),
  CONSTRAINT exclusions_pkey PRIMARY KEY (operator_id, id)
);
CREATE INDEX exclusions_by_player ON exclusions (operator_id, player_id, created_at);
CREATE TRIGGER only_lifted BEFORE UPDATE OF operator_id, id, player_id, kind, reason, created_at OR DELETE OR TRUNCATE ON exclusions
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();
CREATE TRIGGER never_cut_short BEFORE UPDATE ON exclusions FOR EACH ROW
WHEN (OLD.kind <> 'operator' AND (OLD.until IS NOT NULL OR NEW.until < OLD.created_at + interval '6 months 1 day'))
EXECUTE FUNCTION refuse_change('a player''s own exclusion is never cut short')`;

const MONEY = `
CREATE TABLE currencies (
  operator_id text COLLATE "C" NOT NULL,
  code text COLLATE "C" NOT NULL,
  decimals integer NOT NULL,
  play_money boolean NOT NULL,
  created_at timestamptz(3) NOT NULL,
  CONSTRAINT currencies_pkey PRIMARY KEY (operator_id, code)
);

CREATE TABLE transfer_notes (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  key_id uuid,
  reference text,
  reason text,
  CONSTRAINT transfer_notes_pkey PRIMARY KEY (id, operator_id)
);
CREATE INDEX wallets_by_age ON wallets (operator_id, key) WHERE key >= 1;
${['currencies', 'transfer_notes'].map(appendOnly).join('')}`;

/** Adds scoped keys, exclusions, the operator's policy, its own currencies, and the back office's lists. */
export class BackOffice1798502400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const changes of [KEYS, PROTECTION, MONEY]) await runner.query(changes);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
