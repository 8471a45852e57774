import type { MigrationInterface, QueryRunner } from 'typeorm';

/** All but what a rotation rewrites: a MAC, or a checkpoint's note. The servers' role may update none of them. */
const FIXED = {
  games: 'operator_id, id, name, rules, seats, created_at',
  table_versions: 'operator_id, table_id, version, rules, terms',
  checkpoints: 'operator_id, size, root_hash, signed_at',
  book_checkpoints:
    'operator_id, size, root_hash, signed_at, marked_rounds, marked_entries, marked_at, outside',
};

/** As only the owner may. It names a table that each worker of a sharded database has. */
const MAY_ROTATE = `has_table_privilege('operators'::regclass, 'TRUNCATE')`;

const CHANGES = `
ALTER TABLE installation
  ADD previous_fingerprint bytea,
  ADD is_moving boolean NOT NULL DEFAULT false,
  ADD epoch integer NOT NULL DEFAULT 0,
  ADD least_epoch integer NOT NULL DEFAULT 0,
  ADD signing_root bytea,
  ADD leaked_root bytea,
  ADD leaked jsonb NOT NULL DEFAULT '[]';

CREATE TABLE secret_holders (
  secrets text COLLATE "C" NOT NULL,
  seen_at timestamptz(3) NOT NULL,
  CONSTRAINT secret_holders_pkey PRIMARY KEY (secrets)
) WITH (fillfactor = 10);

CREATE FUNCTION refuse_stale_secret() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the secret has been rotated, and this process is not using the new one'
    USING ERRCODE = 'cannot_connect_now';
END $$;

CREATE OR REPLACE TRIGGER fixed_columns BEFORE UPDATE OF id, operator_id, player_id, table_id, token_hash, started_at, key_id ON sessions
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();
CREATE TRIGGER signed_by_owner BEFORE UPDATE OF mac ON sessions FOR EACH ROW
WHEN (NOT ${MAY_ROTATE}) EXECUTE FUNCTION refuse_edit();
-- Or a key could be kept out of the list, as forged, and be brought back.
CREATE TRIGGER signed_by_owner BEFORE UPDATE OF mac ON api_keys FOR EACH ROW
WHEN (NEW.mac <> OLD.mac AND NEW.revoked_at IS NOT DISTINCT FROM OLD.revoked_at AND NOT ${MAY_ROTATE})
EXECUTE FUNCTION refuse_change('a key can only be revoked, and only once');
CREATE TRIGGER never_idler BEFORE UPDATE OF idle_seconds ON sessions FOR EACH ROW
WHEN (NEW.idle_seconds > OLD.idle_seconds) EXECUTE FUNCTION refuse_edit();

${Object.entries(FIXED)
  .map(
    ([table, columns]) => `
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF ${columns} OR DELETE OR TRUNCATE ON ${table}
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();`,
  )
  .join('')}`;

/** Lets the secret be rotated. */
export class Rotation1798502400001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
