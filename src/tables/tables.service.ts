import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { recordChange } from '../access/changes';
import { paytableOf } from '../engine/paytable';
import { Database } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import { type Sql, sql } from '../platform/database/sql';
import { tableId } from '../platform/http/kinds';
import { Keyset, mapPage, type Page, type PageQuery } from '../platform/http/paging';
import { decimalsOf } from '../platform/money';
import { found, Refusal } from '../platform/refusal';
import { GamesService } from './games.service';
import { type Pinned, TableVersion } from './table-version.entity';
import { type NewTable, SETTINGS, type TableChange, type TableView } from './table.dto';
import { GameTable } from './table.entity';
import { checkTable, chipsFor, termsFor } from './terms';

const tablesOf = (operatorId: string, more: Sql) => sql<GameTable & Pinned>`
  SELECT t.*, v.rules, v.terms FROM tables t
  JOIN table_versions v ON (v.operator_id, v.table_id, v.version) = (t.operator_id, t.id, t.version)
  WHERE t.operator_id = ${operatorId} ${more}`;

@Injectable()
export class TablesService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
  ) {}

  async get(operatorId: string, id: string): Promise<TableView> {
    const [table] = await this.database.rows(tablesOf(operatorId, sql`AND t.id = ${id}`));
    return viewOf(found(table, `table ${id}`));
  }

  async list(operatorId: string, query: PageQuery): Promise<Page<TableView>> {
    const keyset = new Keyset(query, tableId);
    const rows = await this.database.rows(
      tablesOf(operatorId, keyset.window('t.created_at', 't.id')),
    );
    return mapPage(
      keyset.page(rows, (table) => [table.createdAt, table.id]),
      viewOf,
    );
  }

  async create(author: Author, asked: NewTable): Promise<TableView> {
    const { operatorId } = author;
    const { id, gameId, currency, chips = null, settings = SETTINGS } = asked;
    const game = await this.games.get(operatorId, gameId);
    const pinned = { rules: game.rules, terms: termsFor(game, asked) };
    checkTable(pinned.rules, pinned.terms, chips);

    return this.database.transactionAbout(operatorId, async (tx) => {
      const { mode } = pinned.terms;
      const createdAt = await tx.now();
      const table: GameTable = {
        operatorId,
        id,
        gameId,
        currency,
        mode,
        status: 'open',
        version: 1,
        chips,
        settings,
        createdAt,
      };
      await tx.entities.insert(GameTable, table).catch((error: unknown) => {
        throw isDuplicate(error) ? new Refusal('already_exists', `Table ${id} exists.`) : error;
      });
      await tx.entities.insert(TableVersion, { operatorId, tableId: id, version: 1, ...pinned });
      const after = viewOf({ ...table, ...pinned });
      await recordChange(tx, author, { subject: 'table', subjectId: id, action: 'created', after });
      return after;
    });
  }

  change(author: Author, id: string, change: TableChange): Promise<TableView> {
    const { operatorId } = author;
    return this.database.transactionAbout(operatorId, async (tx) => {
      // Locked on its own: a join would lose the row if its version moved during the wait.
      await tx.rows(
        sql`SELECT FROM tables WHERE (operator_id, id) = (${operatorId}, ${id}) FOR NO KEY UPDATE`,
      );
      const [row] = await tx.rows(tablesOf(operatorId, sql`AND t.id = ${id}`));
      const table = found(row, `table ${id}`);
      const {
        reason,
        status = table.status,
        chips = table.chips,
        settings = table.settings,
        ...newTerms
      } = change;
      const { rules } = table;
      const terms = { ...table.terms, ...newTerms };
      checkTable(rules, terms, chips);

      const changed = { status, chips, settings, version: table.version + 1 };
      await tx.entities.update(GameTable, { operatorId, id }, changed);
      await tx.entities.insert(TableVersion, {
        operatorId,
        tableId: id,
        version: changed.version,
        rules,
        terms,
      });
      const [before, after] = [viewOf(table), viewOf({ ...table, ...changed, terms })];
      await recordChange(tx, author, {
        subject: 'table',
        subjectId: id,
        action: 'changed',
        reason,
        before,
        after,
      });
      return after;
    });
  }
}

const viewOf = (table: GameTable & Pinned): TableView => ({
  id: table.id,
  gameId: table.gameId,
  currency: table.currency,
  currencyDecimals: decimalsOf(table.currency) ?? 2,
  status: table.status,
  ...table.terms,
  chips: table.chips ? [...new Set(table.chips)].sort((a, b) => a - b) : chipsFor(table.terms),
  settings: [...new Set(table.settings)],
  rules: table.rules,
  paytable: paytableOf(table.rules),
});
