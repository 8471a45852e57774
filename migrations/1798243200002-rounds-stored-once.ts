import { escapeIdentifier } from 'pg';
import type { MigrationInterface, QueryRunner } from 'typeorm';
import { keyringOf, readerOf, sql } from '../src/infra/db';
import { COPY, DROP } from './rounds-stored-once/copy';
import { guardsIn, KEYS, TABLES, VIEWS } from './rounds-stored-once/schema';
import { signAnew } from './rounds-stored-once/sign';

const WRITTEN_IN_PLAY =
  'commitments, rounds, players, wallets, ledger_entries, round_events, round_players, wallet_calls, seal_queue, sessions';

/**
 * Moves each open round into its place's row, and each ended one into a single row. It also renames
 * what the earlier release reads first, so that one left running fails before it can write.
 */
export class RoundsStoredOnce1798243200002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const [tx, keyring] = [readerOf(runner), keyringOf(runner)];
    await runner.query(`LOCK ${WRITTEN_IN_PLAY}; SET LOCAL maintenance_work_mem = '256MB'`);
    await runner.query(TABLES + COPY);
    await signAnew(tx, keyring);
    const schema = escapeIdentifier(await runner.getCurrentSchema().then(String));
    await runner.query(DROP + KEYS + VIEWS + guardsIn(schema));
    // Told that a table is all but empty, Postgres takes any index to be as good as the right one.
    const isLarge = await tx.rows(sql`SELECT FROM rounds OFFSET 1000 LIMIT 1`);
    if (isLarge.length > 0) await runner.query('ANALYZE rounds, ledger, player_rounds');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
