import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { shardNewTable } from './sharding';

const TABLES = `
CREATE TABLE refused_stakes (
  operator_id text COLLATE "C" NOT NULL,
  id uuid NOT NULL,
  player_id text COLLATE "C",
  type text NOT NULL,
  kind text,
  period text,
  currency text COLLATE "C",
  amount bigint,
  first_at timestamptz(3) NOT NULL,
  last_at timestamptz(3) NOT NULL,
  count integer NOT NULL,
  CONSTRAINT refused_stakes_pkey PRIMARY KEY (id, operator_id)
);
CREATE INDEX refused_stakes_by_time ON refused_stakes (operator_id, first_at);
CREATE INDEX refused_stakes_by_player ON refused_stakes (operator_id, player_id, first_at);

CREATE INDEX exclusions_by_start ON exclusions (operator_id, created_at) WHERE created_at >= '-infinity';
CREATE INDEX exclusions_by_end ON exclusions (operator_id, until) WHERE until >= '-infinity';
CREATE INDEX changes_of_limits ON changes (operator_id, at) WHERE subject = 'player' AND action = 'changed'`;

const TRIGGERS = `
CREATE TRIGGER append_only
  BEFORE UPDATE OF operator_id, id, player_id, type, kind, period, currency, amount, first_at OR DELETE
  ON refused_stakes FOR EACH ROW EXECUTE FUNCTION refuse_change('a refused stake stays on record');
CREATE TRIGGER append_only_truncate BEFORE TRUNCATE ON refused_stakes
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change('a refused stake stays on record');
CREATE TRIGGER count_only_grows BEFORE UPDATE ON refused_stakes FOR EACH ROW WHEN (NEW.count <= OLD.count)
  EXECUTE FUNCTION refuse_change('the count of refused stakes only grows')`;

/** Adds the record of refused stakes, and the indexes of the protection report. */
export class RefusedStakes1798675200070 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, TABLES);
    await shardNewTable(runner, 'refused_stakes');
    await runStatements(runner, TRIGGERS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
