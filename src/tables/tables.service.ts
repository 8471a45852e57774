import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { ChangesService } from '../access/changes.service';
import { paytableOf } from '../engine/paytable';
import { Database } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import type { Page, PageQuery } from '../platform/http/paging';
import { decimalsOf } from '../platform/money';
import { found, Refusal } from '../platform/refusal';
import { GamesService } from './games.service';
import type { Pinned } from './table-version.entity';
import { TableVersionsService } from './table-versions.service';
import { type NewTable, SETTINGS, type TableChange, type TableView } from './table.dto';
import type { GameTable } from './table.entity';
import { TablesRepository } from './tables.repository';
import { checkTable, chipsFor, termsFor } from './terms';

@Injectable()
export class TablesService {
  constructor(
    private readonly database: Database,
    private readonly tables: TablesRepository,
    private readonly versions: TableVersionsService,
    private readonly games: GamesService,
    private readonly changes: ChangesService,
  ) {}

  async get(operatorId: string, id: string): Promise<TableView> {
    const row = await this.database.read((tx) => this.tables.find(tx, operatorId, id));
    const table = found(row, `table ${id}`);
    const pin = { operatorId, tableId: id, tableVersion: table.version };
    return viewOf({ ...table, ...(await this.versions.pinnedBy(pin)) });
  }

  /** A table whose version is forged is left out, so that the others can still be listed. */
  async list(operatorId: string, query: PageQuery): Promise<Page<TableView>> {
    const { items, nextCursor } = await this.tables.page(this.database, operatorId, query);
    const authentic = items.filter((row) => this.versions.isAuthentic(row));
    return { items: authentic.map(viewOf), nextCursor };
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
      await this.tables.insert(tx, table).catch((error: unknown) => {
        throw isDuplicate(error) ? new Refusal('already_exists', `Table ${id} exists.`) : error;
      });
      await this.versions.add(tx, table, pinned);
      const after = viewOf({ ...table, ...pinned });
      await this.changes.record(tx, author, {
        subject: 'table',
        subjectId: id,
        action: 'created',
        after,
      });
      return after;
    });
  }

  change(author: Author, id: string, change: TableChange): Promise<TableView> {
    const { operatorId } = author;
    return this.database.transactionAbout(operatorId, async (tx) => {
      const table = found(await this.tables.lock(tx, operatorId, id), `table ${id}`);
      const {
        reason,
        status = table.status,
        chips = table.chips,
        settings = table.settings,
        ...newTerms
      } = change;
      // Not simply the current version: if that is forged, the new MAC would vouch for its rules.
      const base = await this.versions.latestAuthentic(tx, table);
      const pinned = { rules: base.rules, terms: { ...base.terms, ...newTerms } };
      checkTable(pinned.rules, pinned.terms, chips);

      const version = await this.versions.nextNumber(tx, table);
      const changed = { ...table, status, chips, settings, version };
      await this.versions.add(tx, changed, pinned);
      await this.tables.update(tx, changed);
      const [before, after] = [viewOf({ ...table, ...base }), viewOf({ ...changed, ...pinned })];
      await this.changes.record(tx, author, {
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
