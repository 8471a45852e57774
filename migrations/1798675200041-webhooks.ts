import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';
import { shardNewTable } from './sharding';

const TABLES = `
CREATE TABLE webhooks (
  operator_id text COLLATE "C" NOT NULL,
  id uuid NOT NULL,
  url text NOT NULL,
  events jsonb NOT NULL,
  min_payout bigint,
  key_id uuid NOT NULL,
  created_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3),
  encrypted_secret bytea NOT NULL,
  status text NOT NULL,
  next_round bigint NOT NULL,
  next_entry bigint NOT NULL,
  failing_since timestamptz(3),
  disabled_reason text,
  stalled_reason text,
  CONSTRAINT webhooks_pkey PRIMARY KEY (operator_id, id)
) WITH (fillfactor = 50);
CREATE INDEX webhooks_in_use ON webhooks (operator_id) WHERE status <> 'deleted';

CREATE TABLE webhook_deliveries (
  operator_id text COLLATE "C" NOT NULL,
  webhook_id uuid NOT NULL,
  id text COLLATE "C" NOT NULL,
  type text NOT NULL,
  body text NOT NULL,
  signature text NOT NULL,
  status text NOT NULL,
  attempts integer NOT NULL,
  last_status integer,
  last_error text,
  created_at timestamptz(3) NOT NULL,
  due_at timestamptz(3) NOT NULL,
  attempted_at timestamptz(3),
  keep_until timestamptz(3),
  CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (id, webhook_id, operator_id)
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, due_at) WHERE status = 'pending';
CREATE INDEX webhook_deliveries_by_time ON webhook_deliveries (webhook_id, created_at, id) WHERE created_at >= '-infinity'`;

const TRIGGERS = `
CREATE TRIGGER deleted_for_good BEFORE UPDATE ON webhooks FOR EACH ROW
  WHEN (OLD.status = 'deleted' OR (NEW.operator_id, NEW.id) <> (OLD.operator_id, OLD.id))
  EXECUTE FUNCTION refuse_change('a webhook keeps its id, and a deleted webhook stays deleted')`;

/** Adds webhooks, and the log of their deliveries. */
export class Webhooks1798675200041 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, TABLES);
    for (const table of ['webhooks', 'webhook_deliveries']) await shardNewTable(runner, table);
    await runStatements(runner, TRIGGERS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
