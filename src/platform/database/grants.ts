import { escapeIdentifier } from 'pg';
import { UsageError } from '../usage-error';
import type { Database } from './database';
import { sql, verbatim } from './sql';

/** Everything else is history, which the role may only add to. Triggers guard ended rounds. */
const UPDATED =
  'operators, api_keys, tables, wallets, operator_wallets, wallet_calls, players, sessions, commitments, rounds, round_players, heartbeat, seal_queue, log_faults';
const DELETED = 'seal_queue, log_faults';

/** Lets a role run servers. Not owning the tables, it cannot switch their triggers off. */
export function grantServing(database: Database, role: string): Promise<void> {
  return database.transaction(async (tx) => {
    const [known] = await tx.rows(sql<{ schema: string; isOwner: boolean }>`
      SELECT current_schema() AS schema, pg_has_role(r.oid, c.relowner, 'MEMBER') AS is_owner
      FROM pg_roles r, pg_class c WHERE rolname = ${role} AND c.oid = 'round_events'::regclass`);
    if (!known) throw new UsageError(`There is no database role named "${role}": create it first.`);
    if (known.isOwner)
      throw new UsageError(
        `The role "${role}" has the owner's rights, so it could alter history: name another.`,
      );
    const [to, schema] = [escapeIdentifier(role), escapeIdentifier(known.schema)];
    for (const statement of [
      `REVOKE ALL ON ALL TABLES IN SCHEMA ${schema} FROM ${to}`,
      `GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA ${schema} TO ${to}`,
      `REVOKE INSERT ON migrations, installation FROM ${to}`,
      `GRANT UPDATE ON ${UPDATED} TO ${to}`,
      `GRANT DELETE ON ${DELETED} TO ${to}`,
    ]) {
      await tx.rows(verbatim(statement));
    }
  });
}
