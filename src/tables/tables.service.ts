import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { builtInGame } from '../game/engine';
import { found, Refusal, refusalOf } from '../infra/common';
import { Database, queued, type Reader, type Transaction } from '../infra/db';
import type { Page, RequestContext } from '../infra/http';
import { SelfCheck } from '../infra/integrity';
import {
  type Author,
  type ChangeDetails,
  ChangesService,
  CurrenciesService,
  OperatorsService,
  type Policy,
} from '../operators';
import { NONE, ThemesService } from '../themes';
import { GamesService } from './games.service';
import { isHalted } from './halt';
import { heldSeatsOf } from './held-seats';
import type { TableConfig } from './table-version.entity';
import { TableVersionsService } from './table-versions.service';
import { applyPolicy, viewOfTable } from './table-view';
import {
  type NewTable,
  SETTINGS,
  type TableChange,
  type TableSearch,
  type TableView,
} from './table.dto';
import { GameTable } from './table.entity';
import { type ListedTable, listTables, TablesRepository } from './tables.repository';
import { checkTable, freeSeatsOf, termsAfter, termsFor } from './terms';

const unlessNone = (value: string | null = null) => (value === NONE ? null : value);

@Injectable()
export class TablesService {
  constructor(
    private readonly database: Database,
    private readonly tables: TablesRepository,
    private readonly versions: TableVersionsService,
    private readonly games: GamesService,
    private readonly changes: ChangesService,
    private readonly operators: OperatorsService,
    private readonly currencies: CurrenciesService,
    private readonly themes: ThemesService,
    private readonly selfCheck: SelfCheck,
  ) {}

  async get(operatorId: string, id: string): Promise<TableView> {
    const { policy, ...table } = await this.tables.get(operatorId, id);
    const key = { operatorId, tableId: id, tableVersion: table.version };
    const config = await this.versions.getConfig(key);
    return applyPolicy(policy, await this.buildView({ ...table, ...config }));
  }

  /** A table whose version is forged is left out, so that the others can still be listed. */
  async list(operatorId: string, query: TableSearch): Promise<Page<TableView>> {
    await this.currencies.check(operatorId, query.currency);
    const { items, nextCursor } = await listTables(this.database, operatorId, query);
    const views: TableView[] = [];
    for (const row of items)
      if (this.versions.isAuthentic(row)) views.push(await this.buildListView(row));
    return { items: views, nextCursor };
  }

  async create(author: Author, asked: NewTable, ctx: RequestContext): Promise<TableView> {
    const { operatorId } = author;
    const { id, gameId, currency, chips = null, settings = SETTINGS } = asked;
    await this.currencies.check(operatorId, currency);
    const game = await this.games.get(operatorId, gameId);
    const config = { rules: game.rules, terms: termsFor(game, asked) };
    checkTable(config.rules, config.terms, chips);
    const { policy } = await this.operators.get(operatorId);
    await this.checkPolicy(policy, { ...asked, status: 'open' }, gameId, ctx);

    return this.underPolicy(operatorId, policy, async (tx) => {
      const table: GameTable = {
        operatorId,
        id,
        gameId,
        currency,
        mode: config.terms.mode,
        status: 'open',
        version: 1,
        chips,
        settings,
        name: asked.name ?? (builtInGame(gameId) ? null : { en: game.name }),
        feltColour: unlessNone(asked.feltColour),
        themeId: unlessNone(asked.themeId),
        createdAt: await tx.now(),
      };
      await this.themes.checkChoice(tx, operatorId, table.themeId, table);
      if (!(await tx.insertIfNew(GameTable, table)))
        throw new Refusal('already_exists', `Table ${id} exists.`);
      return this.saveVersion(tx, author, { ...table, ...config }, { action: 'created' });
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

  /** The caller must check the change against the policy. */
  async changeIn(
    tx: Transaction,
    author: Author,
    id: string,
    change: TableChange,
  ): Promise<TableView> {
    const where = { operatorId: author.operatorId, id };
    const lock = { mode: 'for_no_key_update' } as const;
    const table = found(await tx.repository(GameTable).findOne({ where, lock }), `table ${id}`);
    const {
      reason,
      status = table.status,
      chips = table.chips,
      settings = table.settings,
      name = table.name,
      feltColour = table.feltColour,
      themeId = table.themeId,
      ...newTerms
    } = change;
    // The current version may be forged, and a new MAC must not vouch for forged rules.
    const base = await this.versions.findLatestAuthentic(tx, table);
    const config = { rules: base.rules, terms: termsAfter(base.rules, base.terms, newTerms) };
    checkTable(config.rules, config.terms, chips);

    const look = { feltColour: unlessNone(feltColour), themeId: unlessNone(themeId) };
    if (change.feltColour ?? change.themeId)
      await this.themes.checkChoice(tx, author.operatorId, look.themeId, { id, ...look });

    const version = await this.versions.nextNumber(tx, table);
    const changed = { status, chips, settings, name, ...look, version };
    await tx.repository(GameTable).update(where, changed);
    const before = await this.buildView({ ...table, ...base }, tx);
    const details = { action: 'changed', reason, before };
    return this.saveVersion(tx, author, { ...table, ...changed, ...config }, details);
  }

  /** Refuses a theme that a session cannot have at this table. */
  async checkTheme(
    tx: Transaction,
    operatorId: string,
    id: string,
    themeId: string,
  ): Promise<void> {
    const table = await tx.repository(GameTable).findOneByOrFail({ operatorId, id });
    await this.themes.checkChoice(tx, operatorId, themeId, table);
  }

  /** Stores the version that `table` names, and records the change. */
  private async saveVersion(
    tx: Transaction,
    author: Author,
    table: GameTable & TableConfig,
    details: Pick<ChangeDetails, 'action' | 'reason' | 'before'>,
  ): Promise<TableView> {
    await this.versions.add(tx, table);
    const after = await this.buildView(table, tx);
    await this.changes.record(tx, author, {
      subject: 'table',
      subjectId: table.id,
      ...details,
      after,
    });
    return after;
  }

  private async buildView(table: GameTable & TableConfig, from?: Reader): Promise<TableView> {
    const currency = await this.currencies.find(table.operatorId, table.currency, from);
    return viewOfTable(table, currency?.decimals);
  }

  private async buildListView(row: ListedTable): Promise<TableView> {
    const { policy, isLogStopped } = row;
    const table = applyPolicy(policy, await this.buildView(row));
    const [haltOnFault, hasPassedSelfCheck] = [policy?.haltOnFault, this.selfCheck.hasPassed];
    const isOpen = row.isOpen && !isHalted({ haltOnFault, isLogStopped, hasPassedSelfCheck });
    const held = row.isDealt ? [] : heldSeatsOf(table, row, row.bettors).map(({ seat }) => seat);
    const freeSeats = isOpen ? freeSeatsOf(table, [...row.takenSeats, ...held]) : [];
    const takesBets = isOpen && !row.isDealt;
    return { ...table, takesBets, ...(table.mode === 'shared' && { freeSeats }) };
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
      throw refusal('settings', 'must not have speed, because the policy has noSpeedControl');
    const shortfall = status === 'open' && (await this.games.findShortfall(gameId, policy, ctx));
    if (shortfall) throw refusal('gameId', shortfall);
  }

  /** An analysis takes seconds, so the policy is checked before the transaction. This refuses if it has changed since. */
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
      return applyPolicy(policy, await work(tx));
    });
  }
}
