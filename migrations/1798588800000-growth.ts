import type { MigrationInterface, QueryRunner } from 'typeorm';

const OF_STRETCH = (table: string) => `
  CONSTRAINT ${table}_stretch FOREIGN KEY (operator_id, starts_at)
    REFERENCES stretches (operator_id, starts_at) ON DELETE CASCADE`;

const SUMS = `
CREATE TABLE stretches (
  operator_id text COLLATE "C" NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  ends_at timestamptz(3) NOT NULL,
  checked_at timestamptz(3) NOT NULL,
  finding text,
  CONSTRAINT stretches_in_time CHECK (
    starts_at >= '0001-01-01Z' AND starts_at < ends_at AND ends_at < '9999-01-01Z' AND checked_at BETWEEN 'epoch' AND '9999-01-01Z'),
  CONSTRAINT stretches_pkey PRIMARY KEY (operator_id, starts_at)
);
CREATE INDEX stretches_by_check ON stretches (checked_at);
CREATE INDEX stretches_by_end ON stretches (ends_at);
CREATE INDEX stretches_unlike ON stretches (operator_id) WHERE finding = 'sums_unlike_rows';

CREATE TABLE round_sums (
  operator_id text COLLATE "C" NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  game_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  status text NOT NULL,
  rounds bigint NOT NULL,
  staked numeric NOT NULL,
  paid numeric NOT NULL,
  side_staked numeric NOT NULL,
  side_paid numeric NOT NULL,
  CONSTRAINT round_sums_pkey PRIMARY KEY (operator_id, starts_at, game_id, table_id, currency, status),
  ${OF_STRETCH('round_sums')}
);

CREATE TABLE ledger_sums (
  operator_id text COLLATE "C" NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  currency text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  external boolean NOT NULL,
  amount numeric NOT NULL,
  house numeric NOT NULL,
  CONSTRAINT ledger_sums_pkey PRIMARY KEY (operator_id, starts_at, currency, kind, external),
  ${OF_STRETCH('ledger_sums')}
);`;

const STANDBY = `ALTER TABLE heartbeat ADD marked_at timestamptz(3) NOT NULL DEFAULT 'epoch';`;

const FIXED = {
  checkpoints: 'operator_id, size, root_hash, signed_at',
  book_checkpoints:
    'operator_id, size, root_hash, signed_at, marked_rounds, marked_entries, marked_at, outside',
};

const PRUNING = `
CREATE FUNCTION require_superseded() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superseded boolean;
BEGIN
  EXECUTE format('SELECT EXISTS (SELECT FROM %I.%I WHERE operator_id = $1 AND size > $2)', TG_TABLE_SCHEMA, TG_TABLE_NAME)
    INTO is_superseded USING OLD.operator_id, OLD.size;
  IF NOT is_superseded THEN
    RAISE EXCEPTION 'the latest checkpoint stays: history is append-only' USING ERRCODE = 'restrict_violation';
  END IF;
  RETURN OLD;
END $$;
${Object.entries(FIXED)
  .map(
    ([table, columns]) => `
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF ${columns} OR TRUNCATE ON ${table}
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();
CREATE TRIGGER kept_for_a_day BEFORE DELETE ON ${table} FOR EACH ROW
WHEN (OLD.signed_at > now() - interval '24 hours') EXECUTE FUNCTION refuse_edit();
CREATE TRIGGER latest_kept BEFORE DELETE ON ${table} FOR EACH ROW EXECUTE FUNCTION require_superseded();`,
  )
  .join('')}`;

/** Adds the reports' kept sums and a standby's mark, and lets old checkpoints go. Servers fill the sums in. */
export class Growth1798588800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SUMS + STANDBY + PRUNING);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
