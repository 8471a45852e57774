import type { MigrationInterface, QueryRunner } from 'typeorm';
import { shardNewTable } from './sharding';

const TABLE = `
CREATE TABLE languages (
  operator_id text COLLATE "C" NOT NULL,
  locale text COLLATE "C" NOT NULL,
  sentences jsonb NOT NULL,
  CONSTRAINT languages_pkey PRIMARY KEY (operator_id, locale)
)`;

/** Adds operators' own sentences for the table. */
export class Languages1798675200030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLE);
    await shardNewTable(runner, 'languages');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
