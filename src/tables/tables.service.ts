import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { ChangesService } from '../access/changes.service';
import { builtInGame } from '../engine/games';
import { paytableOf } from '../engine/paytable';
import { Database, only } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import type { Page } from '../platform/http/paging';
import { decimalsOf } from '../platform/money';
import { found, Refusal } from '../platform/refusal';
import { GamesService } from './games.service';
import { inEachLanguage, namesOfGame } from './names';
import type { Pinned } from './table-version.entity';
import { TableVersionsService } from './table-versions.service';
import {
  GREEN,
  type NewTable,
  SETTINGS,
  type TableChange,
  type TableSearch,
  type TableView,
} from './table.dto';
import type { GameTable } from './table.entity';
import { TablesRepository } from './tables.repository';
import { checkTable, chipsFor, freeSeatsOf, termsFor } from './terms';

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

  async inLobby(operatorId: string, id: string): Promise<TableView> {
    return only(await this.withFreeSeats(operatorId, [await this.get(operatorId, id)]));
  }

  /** A table whose version is forged is left out, so that the others can still be listed. */
  async list(operatorId: string, query: TableSearch): Promise<Page<TableView>> {
    const { items, nextCursor } = await this.tables.page(this.database, operatorId, query);
    const authentic = items.filter((row) => this.versions.isAuthentic(row));
    return { items: await this.withFreeSeats(operatorId, authentic.map(viewOf)), nextCursor };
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
        name: asked.name ?? (builtInGame(gameId) ? null : { en: game.name }),
        feltColour: asked.feltColour ?? null,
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
        name = table.name,
        feltColour = table.feltColour,
        ...newTerms
      } = change;
      // Not simply the current version: if that is forged, the new MAC would vouch for its rules.
      const base = await this.versions.latestAuthentic(tx, table);
      const pinned = { rules: base.rules, terms: { ...base.terms, ...newTerms } };
      checkTable(pinned.rules, pinned.terms, chips);

      const version = await this.versions.nextNumber(tx, table);
      const changed = { ...table, status, chips, settings, name, feltColour, version };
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

  private async withFreeSeats(operatorId: string, tables: TableView[]): Promise<TableView[]> {
    const shared = tables.flatMap(({ id, mode }) => (mode === 'shared' ? id : []));
    if (shared.length === 0) return tables;
    const occupancies = await this.tables.occupancies(this.database, operatorId, shared);
    return tables.map((table) => {
      const occupancy = occupancies.find(({ id }) => id === table.id);
      if (!occupancy) return table;
      return { ...table, freeSeats: occupancy.isOpen ? freeSeatsOf(table, occupancy.taken) : [] };
    });
  }
}

const viewOf = (table: GameTable & Pinned): TableView => ({
  id: table.id,
  name: table.name
    ? inEachLanguage(table.name)
    : namesOfGame(builtInGame(table.gameId) ?? { name: table.gameId }),
  feltColour: table.feltColour ?? GREEN,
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
