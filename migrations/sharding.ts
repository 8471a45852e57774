import type { QueryRunner } from 'typeorm';
import { isDistributed, readerOf } from '../src/infra/db';

/** On a database that Citus has sharded, a new table of operators' rows must be sharded too, before anything refers to it. */
export async function shardNewTable(runner: QueryRunner, table: string): Promise<void> {
  if (!(await isDistributed(readerOf(runner)))) return;
  await runner.query(
    `SELECT create_distributed_table($1, 'operator_id', colocate_with => 'operators')`,
    [table],
  );
}
