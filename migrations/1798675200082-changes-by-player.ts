import type { MigrationInterface, QueryRunner } from 'typeorm';

const INDEX = `
CREATE INDEX changes_by_player ON changes (operator_id, (after ->> 'playerId'), subject, at)
  WHERE after ->> 'playerId' IS NOT NULL`;

/** Lets a player's export find the changes that name the player, without reading all other changes. */
export class ChangesByPlayer1798675200082 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INDEX);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
