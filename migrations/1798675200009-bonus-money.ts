import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

/** Rollups are dropped, and servers sum their rows again. A rollup that has raised the alarm stays. */
const CHANGES = `
ALTER TABLE wallet_calls ADD bonus_balance_after bigint, ADD bonus_amount bigint;

DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows';
ALTER TABLE round_sums ADD bonus_staked numeric NOT NULL DEFAULT 0;
ALTER TABLE round_sums ALTER bonus_staked DROP DEFAULT;
ALTER TABLE player_sums ADD bonus_staked numeric NOT NULL DEFAULT 0;
ALTER TABLE player_sums ALTER bonus_staked DROP DEFAULT`;

/** Keeps what an operator's wallet says about bonus money, and sums the bonus stakes. */
export class BonusMoney1798675200009 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runStatements(runner, CHANGES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
