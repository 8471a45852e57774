import type { MigrationInterface, QueryRunner } from 'typeorm';
import { canonicalJson } from '../src/evidence';
import type { KeyName } from '../src/infra/crypto';
import { keyringOf } from '../src/infra/db';

const BATCH = 1000;

/** The new name of `hash` makes a server of 1.0.0 fail every route that takes a key. */
const COLUMNS = `
ALTER TABLE api_keys RENAME hash TO key_hash;
DROP INDEX api_keys_by_hash;
CREATE INDEX api_keys_by_hash ON api_keys (key_hash);
CREATE UNIQUE INDEX api_keys_stored_once ON api_keys (operator_id, key_hash);
ALTER TABLE api_keys DROP CONSTRAINT api_keys_pkey,
  ADD CONSTRAINT api_keys_pkey PRIMARY KEY (operator_id, id);

ALTER TABLE changes DROP CONSTRAINT changes_pkey,
  ADD CONSTRAINT changes_pkey PRIMARY KEY (operator_id, id);

TRUNCATE game_analyses;
ALTER TABLE game_analyses ADD mac bytea NOT NULL, DROP CONSTRAINT game_analyses_pkey,
  ADD CONSTRAINT game_analyses_pkey PRIMARY KEY (rules_hash, mac)`;

/** A MAC cannot tell a row from an older state of itself, so these keep rows from going back. */
const GUARDS = `
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% on % is refused: %', TG_OP, TG_TABLE_NAME, TG_ARGV[0]
    USING ERRCODE = 'restrict_violation';
END $$;

CREATE TRIGGER only_revoked BEFORE UPDATE ON api_keys FOR EACH ROW
WHEN (OLD.revoked_at IS NOT NULL OR NEW.revoked_at IS NULL
      OR (NEW.id, NEW.operator_id, NEW.role, NEW.key_hash, NEW.created_at)
      <> (OLD.id, OLD.operator_id, OLD.role, OLD.key_hash, OLD.created_at))
EXECUTE FUNCTION refuse_change('a key can only be revoked, and only once');

CREATE TRIGGER only_forward BEFORE UPDATE ON tables FOR EACH ROW
WHEN (NEW.version < OLD.version
      OR (NEW.operator_id, NEW.id, NEW.game_id, NEW.currency, NEW.mode)
      <> (OLD.operator_id, OLD.id, OLD.game_id, OLD.currency, OLD.mode))
EXECUTE FUNCTION refuse_change('a table keeps its name, game, currency and mode, and its version never falls');

-- A leap to the greatest integer would leave no number for the next change. The schema is named
-- so that a temporary table cannot stand in for the real one.
CREATE FUNCTION refuse_version_leap() RETURNS trigger LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  highest bigint;
BEGIN
  EXECUTE format(
    'SELECT greatest(0,
       (SELECT max(version) FROM %1$I.table_versions WHERE operator_id = $1 AND table_id = $2),
       (SELECT version FROM %1$I.tables WHERE operator_id = $1 AND id = $2))', TG_TABLE_SCHEMA)
    INTO highest USING NEW.operator_id, to_jsonb(NEW) ->> TG_ARGV[0];
  IF NEW.version > highest + 1 THEN
    RAISE EXCEPTION '% on % is refused: versions rise by one', TG_OP, TG_TABLE_NAME
      USING ERRCODE = 'restrict_violation';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER no_leap BEFORE UPDATE OF version ON tables
FOR EACH ROW EXECUTE FUNCTION refuse_version_leap('id');
CREATE TRIGGER no_leap BEFORE INSERT ON table_versions
FOR EACH ROW EXECUTE FUNCTION refuse_version_leap('table_id')`;

interface Authenticated {
  table: string;
  purpose: 'api-key' | 'game' | 'table-version';
  /** The primary key's columns, with their types. */
  key: Record<string, string>;
  /** What the MAC of row `r` covers. It is spelt out here, so that later code cannot change it. */
  fields: string;
  join?: string;
}

const AUTHENTICATED: Authenticated[] = [
  {
    table: 'api_keys',
    purpose: 'api-key',
    key: { operator_id: 'text', id: 'uuid' },
    fields: `'id', r.id, 'role', r.role, 'keyHash', encode(r.key_hash, 'hex'),
             'revokedAt', to_char(r.revoked_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
  },
  {
    table: 'games',
    purpose: 'game',
    key: { operator_id: 'text', id: 'text' },
    fields: `'id', r.id, 'name', r.name, 'rules', r.rules, 'seats', r.seats`,
  },
  {
    table: 'table_versions',
    purpose: 'table-version',
    key: { operator_id: 'text', table_id: 'text', version: 'integer' },
    fields: `'tableId', r.table_id, 'version', r.version, 'rules', r.rules, 'terms', r.terms,
             'gameId', t.game_id, 'currency', t.currency`,
    join: 'LEFT JOIN tables t ON (t.operator_id, t.id) = (r.operator_id, r.table_id)',
  },
];

type Row = Record<string, unknown> & { covered: { operatorId: string } };

/** Gives keys, games, analyses and table versions a MAC, so that none can be made without the secret. */
export class AuthenticSettings1798243200001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(COLUMNS);
    for (const each of AUTHENTICATED) {
      await runner.query(`ALTER TABLE ${each.table} ADD mac bytea, DISABLE TRIGGER USER`);
      await authenticate(runner, each);
      await runner.query(`ALTER TABLE ${each.table} ALTER mac SET NOT NULL, ENABLE TRIGGER USER`);
    }
    await runner.query(GUARDS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}

async function authenticate(runner: QueryRunner, what: Authenticated): Promise<void> {
  const { table, purpose, key, fields, join = '' } = what;
  const columns = Object.keys(key);
  const keyOf = (alias: string) => columns.map((column) => `${alias}.${column}`).join();
  const declared = Object.entries(key).map((column) => column.join(' '));
  const pastLast = `(${keyOf('r')}) > (${columns.map((_, index) => `$${index + 1}`).join()})`;

  let last: unknown[] | undefined;
  do {
    const rows = await runner.manager.query<Row[]>(
      `SELECT ${keyOf('r')}, json_build_object('operatorId', r.operator_id, ${fields}) AS covered
       FROM ${table} r ${join} WHERE ${last ? pastLast : 'true'} ORDER BY ${keyOf('r')} LIMIT ${BATCH}`,
      last,
    );
    const macs = rows.map(({ covered, ...row }) => ({
      ...row,
      mac: macOf(runner, `${purpose}/${covered.operatorId}`, covered),
    }));
    await runner.query(
      `UPDATE ${table} r SET mac = decode(made.mac, 'hex')
       FROM json_to_recordset($1) AS made (${declared.join()}, mac text)
       WHERE (${keyOf('r')}) = (${keyOf('made')})`,
      [JSON.stringify(macs)],
    );
    const lastRow = rows[BATCH - 1];
    last = lastRow && columns.map((column) => lastRow[column]);
  } while (last);
}

function macOf(runner: QueryRunner, key: KeyName, covered: object): string {
  const keyring = keyringOf(runner);
  try {
    return keyring.mac(key, canonicalJson(covered));
  } catch {
    // No server wrote JSON that has no canonical form, so the row stays unauthentic.
    return '';
  }
}
