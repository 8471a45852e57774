import { Injectable } from '@nestjs/common';
import type { Reader, Transaction } from '../platform/database/database';
import { sql } from '../platform/database/sql';
import { tableId } from '../platform/http/kinds';
import { Keyset, type Page, type PageQuery } from '../platform/http/paging';
import type { TableVersion } from './table-version.entity';
import { GameTable } from './table.entity';

type TableWithVersion = GameTable & TableVersion;

@Injectable()
export class TablesRepository {
  find(tx: Transaction, operatorId: string, id: string): Promise<GameTable | null> {
    return tx.repository(GameTable).findOneBy({ operatorId, id });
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
    query: PageQuery,
  ): Promise<Page<TableWithVersion>> {
    const keyset = new Keyset(query, tableId);
    const rows = await reader.rows(sql<TableWithVersion>`
      SELECT t.*, v.table_id, v.rules, v.terms, v.mac FROM tables t
      JOIN table_versions v ON (v.operator_id, v.table_id, v.version) = (t.operator_id, t.id, t.version)
      WHERE t.operator_id = ${operatorId} AND v.operator_id = ${operatorId}
      ${keyset.window('t.created_at', 't.id')}`);
    return keyset.page(rows, (table) => [table.createdAt, table.id]);
  }

  async insert(tx: Transaction, table: GameTable): Promise<void> {
    await tx.repository(GameTable).insert(table);
  }

  async update(tx: Transaction, table: GameTable): Promise<void> {
    const { operatorId, id, status, chips, settings, version } = table;
    await tx.repository(GameTable).update({ operatorId, id }, { status, chips, settings, version });
  }
}
