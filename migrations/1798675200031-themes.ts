import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { shardNewTable } from './sharding';

const CHANGES = `
CREATE TABLE themes (
  operator_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  content jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL,
  CONSTRAINT themes_pkey PRIMARY KEY (operator_id, id)
);

CREATE TABLE theme_images (
  operator_id text COLLATE "C" NOT NULL,
  hash text COLLATE "C" NOT NULL,
  media_type text NOT NULL,
  bytes bytea NOT NULL,
  CONSTRAINT theme_images_pkey PRIMARY KEY (operator_id, hash)
);

ALTER TABLE tables ADD theme_id text COLLATE "C";
ALTER TABLE sessions ADD theme_id text COLLATE "C"`;

/** Adds themes and their images. A table or a session can name a theme. */
export class Themes1798675200031 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, CHANGES);
    for (const table of ['themes', 'theme_images']) await shardNewTable(runner, table);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
