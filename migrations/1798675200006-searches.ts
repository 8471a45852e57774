import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { shardNewTable } from './sharding';

/** No index has a column that a command changes, and the ledger's index leaves out bets and payouts. */
const INDEXES = `
CREATE INDEX ledger_by_kind ON ledger (operator_id, kind, at) WHERE kind NOT IN ('bet', 'payout');
CREATE INDEX wallets_by_currency ON wallets (operator_id, currency, key) WHERE key >= 1;
CREATE INDEX players_excluded ON players (operator_id, number) WHERE number >= 1 AND excluded;
CREATE INDEX players_limited ON players (operator_id, number) WHERE number >= 1 AND limits <> '[]';
CREATE INDEX sessions_open ON sessions (operator_id, started_at) WHERE started_at >= '-infinity' AND ended_at IS NULL;
CREATE INDEX sessions_by_table ON sessions (operator_id, table_id, started_at) WHERE started_at >= '-infinity';
CREATE INDEX sessions_by_key ON sessions (operator_id, key_id, started_at) WHERE started_at >= '-infinity';
CREATE INDEX changes_by_subject ON changes (operator_id, subject, at);
CREATE INDEX changes_by_subject_id ON changes (operator_id, subject_id, at)`;

/** Rollups are dropped, and servers sum their rows again. A rollup that has raised the alarm stays. */
const ROLLUPS = `
DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows';
ALTER TABLE stretches ADD sums_hash bytea NOT NULL DEFAULT '', ADD players_hash bytea NOT NULL DEFAULT '', ADD contents text NOT NULL DEFAULT '';
ALTER TABLE stretches ALTER sums_hash DROP DEFAULT;
ALTER TABLE stretches ALTER players_hash DROP DEFAULT;
ALTER TABLE stretches ALTER contents DROP DEFAULT;

CREATE TABLE player_sums (
  operator_id text COLLATE "C" NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  status text NOT NULL,
  wager text COLLATE "C" NOT NULL,
  rounds bigint NOT NULL,
  staked numeric NOT NULL,
  paid numeric NOT NULL,
  CONSTRAINT player_sums_pkey PRIMARY KEY (operator_id, starts_at, player_id, currency, status, wager)
)`;

const OF_ROLLUP = `
ALTER TABLE player_sums ADD CONSTRAINT player_sums_stretch
  FOREIGN KEY (operator_id, starts_at) REFERENCES stretches (operator_id, starts_at) ON DELETE CASCADE`;

/** Lets searches and the report by player cost what their answers cost. */
export class Searches1798675200006 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, INDEXES);
    await runStatements(runner, ROLLUPS);
    await shardNewTable(runner, 'player_sums');
    await runner.query(OF_ROLLUP);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
