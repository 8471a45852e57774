import { escapeIdentifier } from 'pg';
import { UsageError } from '../common';
import { type Database, only, type Transaction } from './database';
import { takeTurnToMigrate } from './migrate';
import { sql, verbatim } from './sql';
import { MAINTENANCE } from './transaction-options';

/** Everything else is history, which the role may only add to. Triggers guard open rounds. */
const UPDATED =
  'operators, api_keys, themes, tables, wallets, operator_wallets, wallet_calls, players, exclusions, refused_stakes, limit_tallies, sessions, places, last_bets, session_totals, grants, played_chips, heartbeat, seal_queue, book_queue, log_faults, witnesses, cosignatures, secret_holders, stretches, restore_guard, servers, server_commits, webhooks, webhook_deliveries';
const DELETED =
  'languages, themes, theme_images, limit_tallies, seal_queue, book_queue, log_faults, witnesses, cosignatures, stretches, checkpoints, book_checkpoints, servers, server_commits, webhook_deliveries';

/** Lets a role run servers. Not owning the tables, it cannot switch their triggers off. */
export function grantServing(database: Database, role: string): Promise<void> {
  return database.transaction(MAINTENANCE, async (tx) => {
    await takeTurnToMigrate(tx);
    const [to, schema] = [escapeIdentifier(role), escapeIdentifier(await ownedSchema(tx))];
    await checkRole(tx, role);
    for (const statement of [
      `GRANT USAGE ON SCHEMA ${schema} TO ${to}`,
      `REVOKE ALL ON ALL TABLES IN SCHEMA ${schema} FROM ${to}`,
      `GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA ${schema} TO ${to}`,
      // For pg_dump, so that backups need not hold the owner's password.
      `GRANT SELECT ON ALL SEQUENCES IN SCHEMA ${schema} TO ${to}`,
      `REVOKE INSERT ON migrations, installation FROM ${to}`,
      `GRANT UPDATE ON ${UPDATED} TO ${to}`,
      `GRANT DELETE ON ${DELETED} TO ${to}`,
    ]) {
      await tx.rows(verbatim(statement));
    }
  });
}

/** Postgres only warns of a grant by someone else, and grants nothing. */
async function ownedSchema(tx: Transaction): Promise<string> {
  const { schema, isOwner } = only(
    await tx.rows(sql<{ schema: string; isOwner: boolean }>`
      SELECT current_schema() AS schema, pg_has_role(relowner, 'USAGE') AS is_owner
      FROM pg_class WHERE oid = 'round_events'::regclass`),
  );
  if (isOwner) return schema;
  throw new UsageError('Only the owner of the tables can grant. Put that role in DATABASE_URL.');
}

/** Whoever owns the schema or the database can drop it, and whoever makes roles can become the owner. */
async function checkRole(tx: Transaction, role: string): Promise<void> {
  const [known] = await tx.rows(sql<{ isMighty: boolean }>`
    SELECT EXISTS (
      SELECT FROM pg_roles held, pg_class c, pg_namespace n, pg_database d
      WHERE pg_has_role(r.oid, held.oid, 'MEMBER') AND c.oid = 'round_events'::regclass
        AND n.oid = c.relnamespace AND d.datname = current_database()
        AND (held.oid IN (c.relowner, n.nspowner, d.datdba) OR held.rolsuper OR held.rolcreaterole
             OR held.rolname IN ('pg_write_server_files', 'pg_execute_server_program'))) AS is_mighty
    FROM pg_roles r WHERE r.rolname = ${role}`);
  if (!known) throw new UsageError(`There is no database role named "${role}": create it first.`);
  if (known.isMighty) {
    throw new UsageError(
      `The role "${role}" has or can take the owner's rights, so it could alter history. Name another role.`,
    );
  }
}
