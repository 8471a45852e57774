import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { builtInGame } from '../game/engine';
import { found, Refusal, refusalOf } from '../infra/common';
import {
  Database,
  isDuplicate,
  ORDINARY,
  queued,
  type Reader,
  type Transaction,
} from '../infra/db';
import type { Page, RequestContext } from '../infra/http';
import { SelfCheck } from '../infra/integrity';
import {
  type Author,
  ChangesService,
  CurrenciesService,
  OperatorsRepository,
  type Policy,
} from '../operators';
import { GamesService } from './games.service';
import { isHalted } from './halt';
import { ReturnFloorService } from './return-floor.service';
import type { TableConfig } from './table-version.entity';
import { TableVersionsService } from './table-versions.service';
import { under, viewOfTable } from './table-view';
import {
  type NewTable,
  SETTINGS,
  type TableChange,
  type TableSearch,
  type TableView,
} from './table.dto';
import type { GameTable } from './table.entity';
import { TablesRepository } from './tables.repository';
import { checkTable, freeSeatsOf, termsAfter, termsFor } from './terms';

@Injectable()
export class TablesService {
  constructor(
    private readonly database: Database,
    private readonly tables: TablesRepository,
    private readonly versions: TableVersionsService,
    private readonly games: GamesService,
    private readonly changes: ChangesService,
    private readonly operators: OperatorsRepository,
    private readonly currencies: CurrenciesService,
    private readonly floor: ReturnFloorService,
    private readonly selfCheck: SelfCheck,
  ) {}

  async get(operatorId: string, id: string): Promise<TableView> {
    const { policy, ...table } = await this.tables.get(operatorId, id);
    const pin = { operatorId, tableId: id, tableVersion: table.version };
    return under(
      policy,
      await this.buildView({ ...table, ...(await this.versions.getConfig(pin)) }),
    );
  }

  /** A table whose version is forged is left out, so that the others can still be listed. */
  async list(operatorId: string, query: TableSearch): Promise<Page<TableView>> {
    await this.currencies.check(operatorId, query.currency);
    const { items, nextCursor } = await this.tables.page(this.database, operatorId, query);
    const policy = await this.findPolicy(operatorId);
    const views: TableView[] = [];
    for (const row of items)
      if (this.versions.isAuthentic(row)) views.push(under(policy, await this.buildView(row)));
    return { items: await this.addOccupancy(operatorId, views), nextCursor };
  }

  async create(author: Author, asked: NewTable, ctx: RequestContext): Promise<TableView> {
    const { operatorId } = author;
    const { id, gameId, currency, chips = null, settings = SETTINGS } = asked;
    await this.currencies.check(operatorId, currency);
    const game = await this.games.get(operatorId, gameId);
    const config = { rules: game.rules, terms: termsFor(game, asked) };
    checkTable(config.rules, config.terms, chips);
    const policy = await this.findPolicy(operatorId);
    await this.checkPolicy(policy, { ...asked, status: 'open' }, gameId, ctx);

    return this.underPolicy(operatorId, policy, async (tx) => {
      const { mode } = config.terms;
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
      await this.versions.add(tx, table, config);
      const after = await this.buildView({ ...table, ...config }, tx);
      await this.changes.record(tx, author, {
        subject: 'table',
        subjectId: id,
        action: 'created',
        after,
      });
      return after;
    });
  }

  async change(
    author: Author,
    id: string,
    change: TableChange,
    ctx: RequestContext,
  ): Promise<TableView> {
    const { operatorId } = author;
    const { policy, gameId } = await this.tables.get(operatorId, id);
    await this.checkPolicy(policy, change, gameId, ctx);
    return this.underPolicy(operatorId, policy, (tx) => this.changeIn(tx, author, id, change));
  }

  /** The caller answers for the policy. */
  async changeIn(
    tx: Transaction,
    author: Author,
    id: string,
    change: TableChange,
  ): Promise<TableView> {
    const table = found(await this.tables.lock(tx, author.operatorId, id), `table ${id}`);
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
    const base = await this.versions.findLatestAuthentic(tx, table);
    const config = { rules: base.rules, terms: termsAfter(base.rules, base.terms, newTerms) };
    checkTable(config.rules, config.terms, chips);

    const version = await this.versions.nextNumber(tx, table);
    const changed = { ...table, status, chips, settings, name, feltColour, version };
    await this.versions.add(tx, changed, config);
    await this.tables.update(tx, changed);
    const before = await this.buildView({ ...table, ...base }, tx);
    const after = await this.buildView({ ...changed, ...config }, tx);
    await this.changes.record(tx, author, {
      subject: 'table',
      subjectId: id,
      action: 'changed',
      reason,
      before,
      after,
    });
    return after;
  }

  private findPolicy(operatorId: string): Promise<Policy | null> {
    return this.database.transaction(ORDINARY, (tx) => this.operators.findPolicy(tx, operatorId));
  }

  private async buildView(table: GameTable & TableConfig, from?: Reader): Promise<TableView> {
    return viewOfTable(
      table,
      await this.currencies.findDecimals(table.operatorId, table.currency, from),
    );
  }

  private async checkPolicy(
    policy: Policy | null,
    { status, settings }: Pick<TableChange, 'status' | 'settings'>,
    gameId: string,
    ctx: RequestContext,
  ): Promise<void> {
    const refusal = (field: string, why: string) =>
      refusalOf('invalid_table', [{ field, message: `${field} ${why}` }]);
    if (policy?.noSpeedControl && settings?.includes('speed'))
      throw refusal('settings', "must not have speed, by the policy's noSpeedControl");
    const shortfall = status === 'open' && (await this.floor.findShortfall(gameId, policy, ctx));
    if (shortfall) throw refusal('gameId', shortfall);
  }

  /** `policy` was checked outside the transaction, since an analysis takes seconds. */
  private underPolicy(
    operatorId: string,
    policy: Policy | null,
    work: (tx: Transaction) => Promise<TableView>,
  ) {
    return this.database.transaction(queued(operatorId), async (tx) => {
      if (!isDeepStrictEqual(await this.operators.holdPolicy(tx, operatorId), policy))
        throw new Refusal(
          'unavailable',
          'The policy has just changed. Send the same request again.',
        );
      return under(policy, await work(tx));
    });
  }

  private async addOccupancy(operatorId: string, tables: TableView[]): Promise<TableView[]> {
    const occupancies = await this.tables.findOccupancies(
      this.database,
      operatorId,
      tables.map(({ id }) => id),
    );
    return tables.map((table) => {
      const occupancy = occupancies.find(({ id }) => id === table.id);
      const { isLogStopped = null, isDealt, taken = [] } = occupancy ?? {};
      const [haltOnFault, hasPassedSelfCheck] = [isLogStopped !== null, this.selfCheck.hasPassed];
      const isOpen =
        !!occupancy?.isOpen && !isHalted({ haltOnFault, isLogStopped, hasPassedSelfCheck });
      const freeSeats = isOpen ? freeSeatsOf(table, taken) : [];
      return {
        ...table,
        takesBets: isOpen && !isDealt,
        ...(table.mode === 'shared' && { freeSeats }),
      };
    });
  }
}
