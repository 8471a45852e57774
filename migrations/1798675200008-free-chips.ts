import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { roundEventsView } from './rounds-stored-once/schema';
import { shardNewTable } from './sharding';

const CHANGES = `
CREATE TABLE grants (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  amount bigint NOT NULL,
  count integer NOT NULL,
  used integer NOT NULL,
  table_ids jsonb,
  campaign text COLLATE "C",
  reason text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  ends_at timestamptz(3) NOT NULL,
  key_hash bytea NOT NULL,
  request_hash bytea NOT NULL,
  position integer NOT NULL,
  mac bytea NOT NULL,
  CONSTRAINT grants_pkey PRIMARY KEY (id, operator_id),
  CONSTRAINT grants_used CHECK (used BETWEEN 0 AND count)
) WITH (fillfactor = 90);
CREATE UNIQUE INDEX grants_by_key ON grants (key_hash, position, operator_id);
CREATE INDEX grants_by_player ON grants (player_id, expires_at, operator_id);
CREATE INDEX grants_by_time ON grants (operator_id, created_at, id) WHERE created_at >= '-infinity';
CREATE INDEX grants_by_end ON grants (operator_id, ends_at) WHERE ends_at >= '-infinity';
CREATE INDEX grants_by_campaign ON grants (operator_id, campaign, created_at, id) WHERE campaign IS NOT NULL;

CREATE TABLE played_chips (
  round_id uuid NOT NULL,
  seat integer NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  grant_id uuid NOT NULL,
  ended_at timestamptz(3),
  won bigint,
  is_returned boolean,
  CONSTRAINT played_chips_pkey PRIMARY KEY (round_id, seat, operator_id)
);
CREATE INDEX played_chips_by_end ON played_chips (operator_id, ended_at) WHERE ended_at >= '-infinity';

CREATE OR REPLACE VIEW round_events AS ${roundEventsView(", substring(line FROM ' free:([^ ]*)') AS grant_id")}`;

const TRIGGERS = `
CREATE TRIGGER cancelled_for_good BEFORE UPDATE OF ends_at ON grants FOR EACH ROW WHEN (NEW.ends_at > OLD.ends_at)
EXECUTE FUNCTION refuse_change('a cancelled grant stays cancelled');
CREATE TRIGGER ended_for_good BEFORE UPDATE ON played_chips FOR EACH ROW WHEN (OLD.ended_at IS NOT NULL)
EXECUTE FUNCTION refuse_change('a chip of an ended round never changes')`;

/** Adds grants of free chips. The view `round_events` gains the column `grant_id`. */
export class FreeChips1798675200008 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, CHANGES);
    for (const table of ['grants', 'played_chips']) await shardNewTable(runner, table);
    await runStatements(runner, TRIGGERS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
