import { escapeIdentifier } from 'pg';
import { Refusal, UsageError } from '../common';
import { type Database, only, type Reader, type Transaction } from './database';
import { sqlStateOf } from './errors';
import { allowSchemaChangesOnCitus, takeTurnToMigrate } from './migrate';
import { sql, verbatim } from './sql';
import { MAINTENANCE } from './transaction-options';

/** Every operator's rows lie with its own row of this table. */
const ANCHOR = 'operators';

const hasCitus = async (from: Reader) =>
  (await from.rows(sql`SELECT FROM pg_extension WHERE extname = 'citus'`)).length > 0;

export async function isDistributed(from: Reader): Promise<boolean> {
  return (await hasCitus(from)) && (await distributedAmong(from, [ANCHOR])).length > 0;
}

/**
 * Shards each table that is not yet by its operator, on Citus, and gives their names. It is one
 * transaction, so a failure changes nothing.
 */
export async function distribute(database: Database): Promise<string[]> {
  try {
    return await database.transaction(MAINTENANCE, async (tx) => {
      await takeTurnToMigrate(tx);
      await checkCluster(tx);
      const all = tablesOfOperators(tx);
      const done = await distributedAmong(tx, all);
      const tables = all.filter((table) => !done.includes(table));
      if (tables.length > 0) await shard(tx, tables);
      return tables;
    });
  } catch (error) {
    const cause = (error instanceof Refusal ? error.cause : error) as Error;
    if (!sqlStateOf(cause)) throw error;
    throw new UsageError(
      `The database could not be distributed, and is unchanged: ${cause.message}.`,
    );
  }
}

/** The rest belong to the installation, and stay on the coordinator. */
function tablesOfOperators({ entities }: Transaction): string[] {
  const owned = entities.dataSource.entityMetadatas.filter((entity) =>
    entity.findColumnWithPropertyName('operatorId'),
  );
  // A table can only follow the one that its foreign key names.
  const first = [ANCHOR, 'tables', 'stretches'];
  return [...new Set([...first, ...owned.map(({ tableName }) => tableName)])];
}

async function distributedAmong(from: Reader, tables: string[]): Promise<string[]> {
  const rows = await from.rows(sql<{ name: string }>`
    SELECT name FROM unnest(${tables}::text[]) name JOIN pg_dist_partition ON logicalrelid = to_regclass(name) WHERE partmethod = 'h'`);
  return rows.map(({ name }) => name);
}

async function checkCluster(tx: Reader): Promise<void> {
  if (!(await hasCitus(tx)))
    throw new UsageError(
      'This database has no Citus: run CREATE EXTENSION citus, and add workers.',
    );
  const { workers } = only(
    await tx.rows(sql<{ workers: number }>`
      SELECT count(*) AS workers FROM pg_dist_node WHERE isactive AND shouldhaveshards AND noderole = 'primary'`),
  );
  if (workers === 0) throw new UsageError('Citus has no worker: add one with citus_add_node.');
}

async function shard(tx: Reader, tables: string[]): Promise<void> {
  const run = (text: string) => tx.rows(verbatim(text));
  await allowSchemaChangesOnCitus(tx);
  await run(`SET LOCAL citus.shard_replication_factor = 1`);
  await run(`LOCK ${tables.map(escapeIdentifier).join(', ')}`);

  // They would refuse both the copy to the workers, and the emptying of what is left here.
  const triggers = await tx.rows(sql<{ remove: string; restore: string }>`
    SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass) AS remove, pg_get_triggerdef(oid) AS restore
    FROM pg_trigger WHERE tgrelid = ANY(${tables}::regclass[]) AND NOT tgisinternal`);
  for (const { remove } of triggers) await run(remove);

  await run(`SELECT create_distributed_function('require_unchanged(boolean)')`);
  for (const table of tables) {
    const [column, beside] = table === ANCHOR ? ['id', 'none'] : ['operator_id', ANCHOR];
    await tx.rows(
      sql`SELECT create_distributed_table(${table}, ${column}, colocate_with => ${beside})`,
    );
  }
  for (const table of tables)
    await tx.rows(sql`SELECT truncate_local_data_after_distributing_table(${table})`);
  for (const text of triggers.flatMap(({ restore }) => apartFromTruncate(restore))) await run(text);
}

/** Without a word, Citus gives the shards no trigger that also fires on TRUNCATE. So that part gets its own. */
function apartFromTruncate(definition: string): string[] {
  const [, start, rest] =
    /^(CREATE TRIGGER \w+) BEFORE .* OR TRUNCATE (ON .*)$/.exec(definition) ?? [];
  return start && rest
    ? [definition.replace(' OR TRUNCATE', ''), `${start}_truncate BEFORE TRUNCATE ${rest}`]
    : [definition];
}
