import { Injectable } from '@nestjs/common';
import { found, type Time } from '../infra/common';
import { allOf, Database, Loader, NOW, type Reader, type Sql, sql } from '../infra/db';
import { Keyset, type Page } from '../infra/http';
import { tableId } from '../infra/validation';
import type { Policy } from '../operators';
import { type LastRound, selectLastRound } from './held-seats';
import type { TableVersion } from './table-version.entity';
import type { TableSearch } from './table.dto';
import type { GameTable } from './table.entity';

/** The table `t` takes bets only if both it and its operator `o` are open, and that operator is not suspended. */
export const IS_TABLE_OPEN = sql`t.status = 'open' AND o.status = 'open' AND NOT o.suspended`;

/** Null unless the policy of the operator `o` halts play on a fault. */
export const isLogStopped = (operatorId: string): Sql => sql`
  CASE WHEN o.policy @> '{"haltOnFault": true}' THEN EXISTS (SELECT FROM log_faults WHERE operator_id = ${operatorId}) END`;

/** A table with its current version, its operator's policy, and the state of its shared round. */
export interface ListedTable extends GameTable, TableVersion, LastRound {
  now: Time;
  policy: Policy | null;
  isOpen: boolean;
  isLogStopped: boolean | null;
  isDealt: boolean;
  takenSeats: unknown[];
  bettors: unknown[];
}

/** The `ShownTable` `t` as JSON, for a larger query. */
export const TABLE_JSON = sql`json_build_object(
  'operatorId', t.operator_id, 'id', t.id, 'gameId', t.game_id, 'currency', t.currency, 'status', t.status,
  'version', t.version, 'chips', t.chips, 'settings', t.settings, 'name', t.name, 'feltColour', t.felt_colour, 'themeId', t.theme_id)`;

@Injectable()
export class TablesRepository {
  private readonly byId: Loader<{ id: string }, GameTable & { policy: Policy | null }>;

  constructor(database: Database) {
    this.byId = new Loader(
      database,
      { id: 'text' },
      (operatorId) => sql`
        SELECT *, (SELECT policy FROM operators WHERE id = ${operatorId}) FROM tables
        WHERE operator_id = ${operatorId} AND id = asked.id`,
    );
  }

  /** Returns the table with its operator's policy. */
  find(operatorId: string, id: string) {
    return this.byId.find(operatorId, { id });
  }

  async get(operatorId: string, id: string) {
    return found(await this.find(operatorId, id), `table ${id}`);
  }
}

export async function listTables(
  reader: Reader,
  operatorId: string,
  query: TableSearch,
): Promise<Page<ListedTable>> {
  const keyset = new Keyset(query, tableId);
  const matches = allOf(
    query.gameId && sql`t.game_id = ${query.gameId}`,
    query.currency && sql`t.currency = ${query.currency}`,
    query.mode && sql`t.mode = ${query.mode}`,
    query.status && sql`t.status = ${query.status}`,
  );
  const rows = await reader.rows(sql<ListedTable>`
    SELECT t.*, v.table_id, v.rules, v.terms, v.mac, o.policy,
           ${IS_TABLE_OPEN} AS is_open, ${isLogStopped(operatorId)} AS is_log_stopped,
           coalesce(p.status <> 'betting' OR p.deadline <= ${NOW}, false) AS is_dealt,
           coalesce(jsonb_path_query_array(p.players::jsonb, '$[*][2][*]'), '[]') AS taken_seats,
           coalesce(jsonb_path_query_array(p.players::jsonb, '$[*][0]'), '[]') AS bettors, last.*, ${NOW} AS now
    FROM tables t JOIN operators o ON o.id = ${operatorId}
    JOIN table_versions v ON v.operator_id = ${operatorId} AND (v.table_id, v.version) = (t.id, t.version)
    LEFT JOIN places p ON p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = ('', t.id)
    LEFT JOIN LATERAL (${selectLastRound(operatorId)}) last ON true
    WHERE t.operator_id = ${operatorId} AND ${matches} ${keyset.window('t.created_at', 't.id')}`);
  return keyset.page(rows, (table) => [table.createdAt, table.id]);
}
