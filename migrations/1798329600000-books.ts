import type { MigrationInterface, QueryRunner } from 'typeorm';
import { keyringOf, readerOf } from '../src/infra/db';
import { openBooks } from './books/open';
import { appendOnly } from './rounds-stored-once/schema';

const TABLES = `
CREATE TABLE book_queue (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  turn bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz(3) NOT NULL,
  entry text NOT NULL,
  mac bytea NOT NULL,
  refusal text,
  acknowledged_at timestamptz(3),
  CONSTRAINT book_queue_pkey PRIMARY KEY (id, operator_id)
);
CREATE INDEX book_queue_waiting ON book_queue (operator_id, turn) WHERE refusal IS NULL;

CREATE TABLE book_leaves (
  operator_id text COLLATE "C" NOT NULL,
  index bigint NOT NULL,
  queued_as uuid,
  hashes bytea NOT NULL,
  entry text NOT NULL,
  CONSTRAINT book_leaves_pkey PRIMARY KEY (operator_id, index)
);
CREATE UNIQUE INDEX book_leaves_sealed_once ON book_leaves (queued_as, operator_id) WHERE queued_as IS NOT NULL;

CREATE TABLE book_checkpoints (
  operator_id text COLLATE "C" NOT NULL,
  size bigint NOT NULL,
  root_hash bytea NOT NULL,
  note text NOT NULL,
  signed_at timestamptz(3) NOT NULL,
  marked_rounds bigint NOT NULL,
  marked_entries bigint NOT NULL,
  marked_at timestamptz(3) NOT NULL,
  outside boolean NOT NULL,
  CONSTRAINT book_checkpoints_pkey PRIMARY KEY (operator_id, size)
);

CREATE TABLE witnesses (
  operator_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  url text NOT NULL,
  mac bytea NOT NULL,
  added_at timestamptz(3) NOT NULL,
  due_at timestamptz(3) NOT NULL,
  CONSTRAINT witnesses_pkey PRIMARY KEY (operator_id, key)
);

CREATE TABLE cosignatures (
  operator_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  log text NOT NULL,
  size bigint,
  line text,
  cosigned_at timestamptz(3),
  refusal text,
  last_error text,
  CONSTRAINT cosignatures_pkey PRIMARY KEY (operator_id, key, log)
);

CREATE INDEX changes_finishes ON changes (operator_id, at) WHERE action = 'finished';

${['book_leaves', 'book_checkpoints'].map(appendOnly).join('')}`;

/** Adds the second log, with all that it would have held so far, and the witnesses of both. */
export class Books1798329600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
    await openBooks(readerOf(runner), keyringOf(runner));
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
