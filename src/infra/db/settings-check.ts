import { UsageError } from '../common';
import { only, type Reader } from './database';
import { sql, verbatim } from './sql';

const MIN_POSTGRES = 15;

/** What matters on every node that holds rows. */
interface OfNode {
  replicationRole: string;
  unsynced: string[];
}

const OF_NODE = `json_build_object(
  'replicationRole', current_setting('session_replication_role'),
  'unsynced', ARRAY(SELECT name FROM unnest(ARRAY['fsync', 'full_page_writes']) name
                    WHERE current_setting(name) = 'off'))`;

interface Found {
  version: string;
  encoding: string;
  schema: string | null;
  /** The schema that has Ventuno's tables, if the search path does not lead there first. */
  elsewhere: string | null;
  ofNode: OfNode;
}

/**
 * Refuses the settings that no transaction can put right for itself, and gives a warning for each
 * that is only safe on special storage.
 */
export async function checkDatabaseSettings(database: Reader): Promise<string[]> {
  const { version, encoding, schema, elsewhere, ofNode } = only(
    await database.rows(sql<Found>`
      SELECT current_setting('server_version') AS version, current_setting('server_encoding') AS encoding,
             ${verbatim(OF_NODE)} AS of_node, current_schema() AS schema,
             (SELECT relnamespace::regnamespace::text FROM pg_class
              WHERE oid = to_regclass('installation') AND relnamespace::regnamespace <> quote_ident(current_schema())::regnamespace) AS elsewhere`),
  );
  demand(
    parseInt(version, 10) >= MIN_POSTGRES,
    `PostgreSQL ${MIN_POSTGRES} or later is needed, and this is ${version}.`,
  );
  // SQL_ASCII stores bytes as they come, so it holds any text too.
  demand(
    encoding === 'UTF8' || encoding === 'SQL_ASCII',
    `The database's encoding (server_encoding) is ${encoding}, which cannot hold every player's id or a checkpoint: create it with ENCODING 'UTF8', and restore any data into that.`,
  );
  demand(schema !== null, 'search_path names no schema that this role may use: set it to one.');
  demand(
    elsewhere === null,
    `search_path leads to the schema ${String(schema)} before ${String(elsewhere)}, which has the tables. Put that schema first.`,
  );
  return checkNode(ofNode);
}

/** The same for each of Citus's workers, where the rows are. */
export async function checkWorkers(database: Reader): Promise<string[]> {
  const workers = await database.rows(sql<{ name: string; success: boolean; result: string }>`
    SELECT nodename || ':' || nodeport AS name, success, result
    FROM run_command_on_workers(${`SELECT ${OF_NODE}`})`);
  return workers.flatMap(({ name, success, result }) =>
    success
      ? checkNode(JSON.parse(result) as OfNode, ` on the worker ${name}`)
      : `The settings of the worker ${name} could not be checked: ${result}`,
  );
}

function checkNode({ replicationRole, unsynced }: OfNode, where = ''): string[] {
  demand(
    replicationRole !== 'replica',
    `session_replication_role is "replica"${where}, which switches off the triggers that guard history: reset it.`,
  );
  return unsynced.map(
    (name) =>
      `PostgreSQL runs with ${name} = off${where}: unless its storage makes up for that, a power cut can lose acknowledged rounds`,
  );
}

function demand(holds: boolean, otherwise: string): void {
  if (!holds) throw new UsageError(otherwise);
}
