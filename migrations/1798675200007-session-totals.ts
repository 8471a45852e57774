import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { shardNewTable } from './sharding';

// A round that was edited may hold anything, so only well-formed players are counted.
const CHANGES = `
CREATE TABLE session_totals (
  session_id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  rounds bigint NOT NULL,
  staked bigint NOT NULL,
  paid bigint NOT NULL,
  CONSTRAINT session_totals_pkey PRIMARY KEY (session_id, operator_id)
) WITH (fillfactor = 70);

INSERT INTO session_totals
SELECT (player ->> 1)::uuid, operator_id, count(*), sum((player ->> 4)::bigint), sum((player ->> 5)::bigint)
FROM rounds, json_array_elements(CASE WHEN json_typeof(players) = 'array' THEN players END) player
WHERE status = 'settled' AND player ->> 1 ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'
  AND player ->> 4 ~ '^[0-9]{1,16}$' AND player ->> 5 ~ '^[0-9]{1,16}$'
GROUP BY 1, 2`;

/** Stores each session's totals, so that showing a session does not read its rounds. */
export class SessionTotals1798675200007 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, CHANGES);
    await shardNewTable(runner, 'session_totals');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
