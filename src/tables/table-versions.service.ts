import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { UnreadableValue } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, RestoreGuard, sql, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import {
  type GameAndCurrency,
  type TableConfig,
  TableVersion,
  VERSION_MAC,
} from './table-version.entity';
import type { GameTable } from './table.entity';

export type TableConfigInPlay = TableConfig & GameAndCurrency;

const BATCH = 100;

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
    fetchMethod: (_key, _stale, { context }) => this.read(context),
  });

  constructor(
    private readonly database: Database,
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

  /** Like `getConfig`, but returns null if the version is missing or not authentic. */
  findConfig(key: VersionKey): Promise<TableConfigInPlay | null> {
    return this.getConfig(key).catch((error: unknown) => {
      if (error instanceof UnreadableValue) return null;
      throw error;
    });
  }

  /** A version that is not authentic is logged as an error. */
  isAuthentic(row: TableVersion & GameAndCurrency): boolean {
    if (this.keyring.isAuthentic(VERSION_MAC, row)) return true;
    const { operatorId, tableId, version } = row;
    this.logger.error({ operatorId, tableId, version }, 'a stored table version is not authentic');
    return false;
  }

  async findLatestAuthentic(
    tx: Transaction,
    table: GameTable,
  ): Promise<TableConfig & { version: number }> {
    const where = { operatorId: table.operatorId, tableId: table.id };
    for (let skip = 0; ; skip += BATCH) {
      const rows = await tx
        .repository(TableVersion)
        .find({ where, order: { version: 'DESC' }, skip, take: BATCH });
      const latest = rows.find((row) => this.isAuthentic({ ...table, ...row }));
      if (latest) return { rules: latest.rules, terms: latest.terms, version: latest.version };
      if (rows.length < BATCH)
        throw new UnreadableValue(`table ${table.id} has no authentic version`);
    }
  }

  /** Forged versions have taken their numbers too. So has the table's own `version`, which cannot fall. */
  async nextNumber(tx: Transaction, { operatorId, id, version }: GameTable): Promise<number> {
    const highest = await tx
      .repository(TableVersion)
      .maximum('version', { operatorId, tableId: id });
    return Math.max(version, highest ?? 0) + 1;
  }

  /** Stores the version that `table` names. */
  async add(tx: Transaction, table: GameTable & TableConfig): Promise<void> {
    const { operatorId, id: tableId, version, gameId, currency, rules, terms } = table;
    const fields = { tableId, version, gameId, currency, rules, terms };
    await this.books.write(tx, operatorId, [
      { type: 'table_version', at: await tx.now(), ...fields },
    ]);
    const mac = this.keyring.computeMac(VERSION_MAC, { operatorId, ...fields });
    await tx.repository(TableVersion).insert({ operatorId, tableId, version, rules, terms, mac });
  }

  private async read({
    operatorId,
    tableId,
    tableVersion,
  }: VersionKey): Promise<TableConfigInPlay> {
    const [row] = await this.database.rows(sql<TableVersion & GameAndCurrency>`
      SELECT v.*, t.game_id, t.currency FROM table_versions v
      JOIN tables t ON t.operator_id = ${operatorId} AND t.id = v.table_id
      WHERE v.operator_id = ${operatorId} AND (v.table_id, v.version) = (${tableId}, ${tableVersion})`);
    const name = `version ${tableVersion} of table ${tableId}`;
    if (!row) throw new UnreadableValue(`${name} is gone`);
    if (!this.isAuthentic(row)) throw new UnreadableValue(`${name} is not authentic`);
    const { rules, terms, gameId, currency } = row;
    return { rules, terms, gameId, currency };
  }
}
