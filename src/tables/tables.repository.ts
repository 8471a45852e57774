import { Injectable } from '@nestjs/common';
import { found } from '../infra/common';
import {
  allOf,
  Database,
  Loader,
  NOW,
  type Reader,
  type Sql,
  sql,
  type Transaction,
} from '../infra/db';
import { Keyset, type Page } from '../infra/http';
import { tableId } from '../infra/validation';
import type { Policy } from '../operators';
import type { TableVersion } from './table-version.entity';
import type { TableSearch } from './table.dto';
import { GameTable } from './table.entity';

type TableWithVersion = GameTable & TableVersion;

/** Whether the table `t` takes bets, which closing its operator `o` stops too. */
export const IS_TABLE_OPEN = sql`t.status = 'open' AND o.status = 'open'`;

/** Null unless the policy of the operator `o` halts play on a fault. */
export const isLogStopped = (operatorId: string): Sql => sql`
  CASE WHEN o.policy @> '{"haltOnFault": true}' THEN EXISTS (SELECT FROM log_faults WHERE operator_id = ${operatorId}) END`;

export interface Occupancy {
  id: string;
  isOpen: boolean;
  isLogStopped: boolean | null;
  isDealt: boolean;
  taken: unknown[];
}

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

  /** With its operator's policy. */
  async get(operatorId: string, id: string) {
    return found(await this.byId.find(operatorId, { id }), `table ${id}`);
  }

  find(tx: Transaction, operatorId: string, id: string): Promise<GameTable | null> {
    return tx.repository(GameTable).findOneBy({ operatorId, id });
  }

  findAllOpen(tx: Transaction, operatorId: string): Promise<GameTable[]> {
    return tx.repository(GameTable).findBy({ operatorId, status: 'open' });
  }

  lock(tx: Transaction, operatorId: string, id: string): Promise<GameTable | null> {
    return tx
      .repository(GameTable)
      .findOne({ where: { operatorId, id }, lock: { mode: 'for_no_key_update' } });
  }

  /** Each table with its current version. */
  async page(
    reader: Reader,
    operatorId: string,
    query: TableSearch,
  ): Promise<Page<TableWithVersion>> {
    const keyset = new Keyset(query, tableId);
    const matches = allOf(
      query.gameId && sql`t.game_id = ${query.gameId}`,
      query.currency && sql`t.currency = ${query.currency}`,
      query.mode && sql`t.mode = ${query.mode}`,
      query.status && sql`t.status = ${query.status}`,
    );
    const rows = await reader.rows(sql<TableWithVersion>`
      SELECT t.*, v.table_id, v.rules, v.terms, v.mac FROM tables t
      JOIN table_versions v ON (v.operator_id, v.table_id, v.version) = (t.operator_id, t.id, t.version)
      WHERE t.operator_id = ${operatorId} AND v.operator_id = ${operatorId} AND ${matches}
      ${keyset.window('t.created_at', 't.id')}`);
    return keyset.page(rows, (table) => [table.createdAt, table.id]);
  }

  findOccupancies(reader: Reader, operatorId: string, ids: string[]): Promise<Occupancy[]> {
    return reader.rows(sql<Occupancy>`
      SELECT t.id, ${IS_TABLE_OPEN} AS is_open, ${isLogStopped(operatorId)} AS is_log_stopped, coalesce(p.status <> 'betting' OR p.deadline <= ${NOW}, false) AS is_dealt,
             coalesce(jsonb_path_query_array(p.players::jsonb, '$[*][2][*]'), '[]') AS taken
      FROM tables t JOIN operators o ON o.id = ${operatorId} LEFT JOIN places p ON p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = ('', t.id)
      WHERE t.operator_id = ${operatorId} AND t.id = ANY(${ids})`);
  }

  async insert(tx: Transaction, table: GameTable): Promise<void> {
    await tx.repository(GameTable).insert(table);
  }

  async update(tx: Transaction, table: GameTable): Promise<void> {
    const { operatorId, id, status, chips, settings, version, name, feltColour } = table;
    await tx
      .repository(GameTable)
      .update({ operatorId, id }, { status, chips, settings, version, name, feltColour });
  }
}
