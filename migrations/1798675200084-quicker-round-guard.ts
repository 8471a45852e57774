import { escapeIdentifier } from 'pg';
import type { MigrationInterface, QueryRunner } from 'typeorm';

const guardIn = (schema: string) => `
CREATE OR REPLACE FUNCTION require_ended() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.round_id IS NOT NULL THEN
    IF EXISTS (SELECT FROM ${schema}.rounds WHERE id = NEW.round_id AND operator_id = NEW.operator_id) THEN
      RAISE EXCEPTION 'round % has ended: history is append-only', NEW.round_id USING ERRCODE = 'restrict_violation';
    END IF;
  END IF;
  IF OLD.round_id IS NOT NULL THEN
    IF NOT EXISTS (SELECT FROM ${schema}.rounds WHERE id = OLD.round_id AND operator_id = OLD.operator_id
                                                  AND starts_with(events, coalesce(OLD.events, ''))) THEN
      RAISE EXCEPTION 'round % left its place without ending: history is append-only', OLD.round_id
        USING ERRCODE = 'restrict_violation';
    END IF;
  END IF;
  RETURN NULL;
END $$`;

/** The guard checks the same things. A condition with a subquery starts a query, so each subquery now waits behind a plain condition. */
export class QuickerRoundGuard1798675200084 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(guardIn(escapeIdentifier(await runner.getCurrentSchema().then(String))));
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
