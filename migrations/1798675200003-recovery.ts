import type { MigrationInterface, QueryRunner } from 'typeorm';

const CHANGES = `
CREATE TABLE restore_guard (
  id integer NOT NULL,
  identity text NOT NULL,
  run text NOT NULL,
  timeline integer NOT NULL,
  generation bigint NOT NULL,
  unconfirmed_generation bigint NOT NULL DEFAULT 0,
  recovered_generation bigint NOT NULL DEFAULT 0,
  halt text,
  CONSTRAINT restore_guard_one_row CHECK (id = 1),
  CONSTRAINT restore_guard_pkey PRIMARY KEY (id)
);

CREATE TABLE servers (
  id uuid NOT NULL,
  run text NOT NULL,
  seen_at timestamptz(3) NOT NULL,
  is_synchronous boolean NOT NULL,
  is_stopped boolean NOT NULL DEFAULT false,
  CONSTRAINT servers_pkey PRIMARY KEY (id)
) WITH (fillfactor = 10);

CREATE TABLE server_commits (
  server_id uuid NOT NULL,
  slot integer NOT NULL,
  commits bigint NOT NULL,
  CONSTRAINT server_commits_pkey PRIMARY KEY (server_id, slot)
) WITH (fillfactor = 10);

-- A transaction that has written nothing stays read-only.
CREATE FUNCTION count_commit(server uuid, its_slot integer) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  counted bigint;
BEGIN
  IF pg_current_xact_id_if_assigned() IS NOT NULL THEN
    INSERT INTO server_commits AS c VALUES (server, its_slot, 1)
    ON CONFLICT (server_id, slot) DO UPDATE SET commits = c.commits + 1 RETURNING commits INTO counted;
  END IF;
  RETURN counted;
END $$;

-- Citus would run a query that names a distributed table on a worker, with everything else in that query.
CREATE FUNCTION has_operators() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (SELECT FROM operators);
END $$;

CREATE FUNCTION refuse_unchecked_database() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the database has been restarted, replaced or halted since this server checked it'
    USING ERRCODE = '57V01';
END $$;`;

/** Lets servers notice a database that went back in time. */
export class Recovery1798675200003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
