import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Game } from '../game/engine';
import { found, Refusal, refusalOf } from '../infra/common';
import { Database, queued, type Reader, type Transaction } from '../infra/db';
import { type Page, type PutResult, type RequestContext, shouldWrite } from '../infra/http';
import { SelfCheck } from '../infra/integrity';
import {
  type Author,
  type ChangeDetails,
  ChangesService,
  CurrenciesService,
  OperatorsService,
  type Policy,
} from '../operators';
import { ThemesService } from '../themes';
import { changesToFixed } from './fixed-fields';
import { GamesService } from './games.service';
import { isHalted } from './halt';
import { heldSeatsOf } from './held-seats';
import {
  changeableOf,
  changesToGameRules,
  type ConfiguredTable,
  lookFor,
  tableAfterPatch,
  tableAfterPut,
  withDefaultsKept,
  withOwnValues,
} from './table-setup';
import type { TableConfig } from './table-version.entity';
import { TableVersionsService } from './table-versions.service';
import { applyPolicy, type ShownTable, viewOfTable } from './table-view';
import type { NewTable, TableChange, TableSearch, TableSetup, TableView } from './table.dto';
import { GameTable } from './table.entity';
import { type ListedTable, listTables, TablesRepository } from './tables.repository';
import { checkTable, freeSeatsOf, termsFor } from './terms';

/** The `ETag` is of the table as a GET shows it, which depends on the policy. */
interface Condition {
  ifMatch?: string;
  policy?: Policy | null;
}

interface Update extends Condition {
  before: ConfiguredTable;
  after: ConfiguredTable;
  reason?: string;
}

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
    return this.getView(table, policy);
  }

  async getView(table: ShownTable, policy: Policy | null): Promise<TableView> {
    const key = { operatorId: table.operatorId, tableId: table.id, tableVersion: table.version };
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
    const { policy } = await this.operators.get(author.operatorId);
    const table = await this.createIfNew(author, asked, policy, ctx);
    if (table) return table;
    throw new Refusal('already_exists', `Table ${asked.id} exists.`);
  }

  async put(
    author: Author,
    given: TableSetup,
    ctx: RequestContext,
    ifMatch?: string,
  ): Promise<PutResult<TableView>> {
    const [{ operatorId }, { id, reason }] = [author, given];
    await this.checkDecimals(operatorId, given);
    const stored = await this.tables.find(operatorId, id);
    const { policy } = stored ?? (await this.operators.get(operatorId));
    const asked = withOwnValues(given, policy);
    if (!stored && shouldWrite(ifMatch, { before: null, after: asked })) {
      const created = await this.createIfNew(author, asked, policy, ctx, withDefaultsKept);
      if (created) return { body: created, isNew: true };
    }

    // If another request has just made the table with another game, `tableAfterPut` refuses this one.
    const game = await this.games.get(operatorId, (stored ?? asked).gameId);
    await this.checkPolicy(policy, asked, game.id, ctx);
    const body = await this.underPolicy(operatorId, policy, async (tx) => {
      const { before, isIntact } = await this.lock(tx, operatorId, id);
      const after = tableAfterPut(before, asked, game, policy);
      if (isIntact && isDeepStrictEqual(after, before)) return this.buildView(before, tx);
      return this.update(tx, author, { before, after, reason, ifMatch, policy });
    });
    return { body, isNew: false };
  }

  async change(
    author: Author,
    id: string,
    change: TableChange,
    ctx: RequestContext,
    ifMatch?: string,
  ): Promise<TableView> {
    const { operatorId } = author;
    const { policy, gameId } = await this.tables.get(operatorId, id);
    await this.checkPolicy(policy, change, gameId, ctx);
    return this.underPolicy(operatorId, policy, (tx) =>
      this.changeIn(tx, author, id, change, { ifMatch, policy }),
    );
  }

  /** The caller must check the change against the policy. */
  async changeIn(
    tx: Transaction,
    author: Author,
    id: string,
    change: TableChange,
    condition: Condition = {},
  ): Promise<TableView> {
    const { before } = await this.lock(tx, author.operatorId, id);
    const after = tableAfterPatch(before, change);
    return this.update(tx, author, { before, after, reason: change.reason, ...condition });
  }

  /** Two operators may define one code with different decimals, and the same limits then mean other amounts. */
  private async checkDecimals(operatorId: string, { currency, currencyDecimals }: TableSetup) {
    const known = await this.currencies.find(operatorId, currency);
    if (!known || currencyDecimals === undefined) return;
    const faults = changesToFixed({ currencyDecimals: known.decimals }, { currencyDecimals });
    if (faults.length > 0) throw refusalOf('invalid_table', faults);
  }

  /** Returns null if the table exists. */
  private async createIfNew(
    author: Author,
    asked: TableSetup,
    policy: Policy | null,
    ctx: RequestContext,
    adjust: (table: ConfiguredTable, game: Game) => ConfiguredTable = (table) => table,
  ): Promise<TableView | null> {
    const { operatorId } = author;
    const { id, gameId, currency, status = 'open', reason } = asked;
    await this.currencies.check(operatorId, currency);
    const game = await this.games.get(operatorId, gameId);
    const [{ rules }, terms, look] = [game, termsFor(game, asked), lookFor(game, asked)];
    const faults = changesToGameRules(rules, asked);
    if (faults.length > 0) throw refusalOf('invalid_table', faults);
    checkTable(rules, terms, look.chips);
    await this.checkPolicy(policy, { ...asked, status }, gameId, ctx);

    return this.underPolicy(operatorId, policy, async (tx) => {
      const fixed = {
        operatorId,
        id,
        gameId,
        currency,
        mode: terms.mode,
        createdAt: await tx.now(),
      };
      const table = adjust({ ...fixed, ...look, status, version: 1, rules, terms }, game);
      await this.themes.checkChoice(tx, operatorId, table.themeId, table);
      if (!(await tx.insertIfNew(GameTable, { ...fixed, ...changeableOf(table) }))) return null;
      return this.saveVersion(tx, author, table, { action: 'created', reason });
    });
  }

  /** The current version may be forged, and a new MAC must not vouch for forged rules. So this gives the latest authentic ones. */
  private async lock(tx: Transaction, operatorId: string, id: string) {
    const [where, lock] = [{ operatorId, id }, { mode: 'for_no_key_update' } as const];
    const table = found(await tx.repository(GameTable).findOne({ where, lock }), `table ${id}`);
    const { version, ...config } = await this.versions.findLatestAuthentic(tx, table);
    return { before: { ...table, ...config }, isIntact: version === table.version };
  }

  private async update(
    tx: Transaction,
    author: Author,
    { before, after, reason, ifMatch, policy = null }: Update,
  ): Promise<TableView> {
    const view = await this.buildView(before, tx);
    if (!shouldWrite(ifMatch, { before, after, shown: applyPolicy(policy, view) })) return view;

    checkTable(after.rules, after.terms, after.chips);
    const table = { ...after, version: await this.versions.nextNumber(tx, before) };
    const { operatorId, id, themeId, feltColour } = table;
    if (themeId !== before.themeId || feltColour !== before.feltColour)
      await this.themes.checkChoice(tx, operatorId, themeId, table);
    await tx.repository(GameTable).update({ operatorId, id }, changeableOf(table));
    return this.saveVersion(tx, author, table, { action: 'changed', reason, before: view });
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

  private async buildView(table: ShownTable & TableConfig, from?: Reader): Promise<TableView> {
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
  private underPolicy<Result extends TableView | null>(
    operatorId: string,
    policy: Policy | null,
    work: (tx: Transaction) => Promise<Result>,
  ) {
    return this.database.transaction(queued(operatorId), async (tx) => {
      if (!isDeepStrictEqual(await this.operators.holdPolicy(tx, operatorId), policy))
        throw new Refusal(
          'unavailable',
          'The policy has just changed. Send the same request again.',
        );
      const table = await work(tx);
      return table && applyPolicy(policy, table);
    });
  }
}
