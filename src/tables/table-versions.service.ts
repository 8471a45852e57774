import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { UnreadableValue } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, ORDINARY, RestoreGuard, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import {
  type GameAndCurrency,
  type TableConfig,
  type TableVersion,
  VERSION_MAC,
} from './table-version.entity';
import { TableVersionsRepository } from './table-versions.repository';
import type { GameTable } from './table.entity';
import { TablesRepository } from './tables.repository';

export type TableConfigInPlay = TableConfig & GameAndCurrency;

interface VersionKey {
  operatorId: string;
  tableId: string;
  tableVersion: number;
}

@Injectable()
export class TableVersionsService {
  /** Versions never change, so play keeps them in memory. The audit always reads the rows. */
  private readonly cache = new LRUCache<string, TableConfigInPlay, VersionKey>({
    max: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) =>
      this.database.transaction(ORDINARY, (tx) => this.read(tx, context)),
  });

  constructor(
    private readonly database: Database,
    private readonly tables: TablesRepository,
    private readonly versions: TableVersionsRepository,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
    private readonly books: BooksService,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.cache.clear());
  }

  /** Throws `UnreadableValue` if the version is missing or not authentic. */
  getConfig(key: VersionKey): Promise<TableConfigInPlay> {
    const name = `${key.operatorId}/${key.tableId}/${key.tableVersion}`;
    return this.cache.forceFetch(name, { context: key });
  }

  /** The same, but null if the version is missing or not authentic. */
  findConfig(key: VersionKey): Promise<TableConfigInPlay | null> {
    return this.getConfig(key).catch((error: unknown) => {
      if (error instanceof UnreadableValue) return null;
      throw error;
    });
  }

  /** It logs a version that is not authentic. */
  isAuthentic(row: TableVersion & GameAndCurrency): boolean {
    if (this.keyring.isAuthentic(VERSION_MAC, row)) return true;
    const { operatorId, tableId, version } = row;
    this.logger.error({ operatorId, tableId, version }, 'a stored table version is not authentic');
    return false;
  }

  async findLatestAuthentic(tx: Transaction, table: GameTable): Promise<TableConfig> {
    for await (const row of this.versions.newestFirst(tx, table)) {
      if (this.isAuthentic({ ...table, ...row })) return { rules: row.rules, terms: row.terms };
    }
    throw new UnreadableValue(`table ${table.id} has no authentic version`);
  }

  /** The table's own number counts, since it may have been moved ahead and cannot go back. */
  async nextNumber(tx: Transaction, table: GameTable): Promise<number> {
    return Math.max(table.version, await this.versions.highestNumber(tx, table)) + 1;
  }

  /** Stores the version that `table` names. */
  async add(tx: Transaction, table: GameTable, { rules, terms }: TableConfig): Promise<void> {
    const { operatorId, id: tableId, version, gameId, currency } = table;
    const row = { operatorId, tableId, version, rules, terms };
    const entry = { tableId, version, gameId, currency, rules, terms };
    await this.books.write(tx, operatorId, [
      { type: 'table_version', at: await tx.now(), ...entry },
    ]);
    await this.versions.insert(tx, {
      ...row,
      mac: this.keyring.computeMac(VERSION_MAC, { ...row, gameId, currency }),
    });
  }

  private async read(tx: Transaction, key: VersionKey): Promise<TableConfigInPlay> {
    const table = await this.tables.find(tx, key.operatorId, key.tableId);
    const row = table && (await this.versions.find(tx, table, key.tableVersion));
    const name = `version ${key.tableVersion} of table ${key.tableId}`;
    if (!table || !row) throw new UnreadableValue(`${name} is gone`);
    if (!this.isAuthentic({ ...table, ...row }))
      throw new UnreadableValue(`${name} is not authentic`);
    const { rules, terms } = row;
    return { rules, terms, gameId: table.gameId, currency: table.currency };
  }
}
