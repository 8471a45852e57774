import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../platform/database/database';
import { type Pinned, TableVersion } from './table-version.entity';

interface Pin {
  operatorId: string;
  tableId: string;
  tableVersion: number;
}

/** Versions never change, so play keeps them in memory. The audit always reads the rows. */
@Injectable()
export class TableVersions {
  private readonly cache = new LRUCache<string, Pinned, Pin>({
    max: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: { operatorId, tableId, tableVersion } }) =>
      this.database.entities((entities) =>
        entities.findOneByOrFail(TableVersion, { operatorId, tableId, version: tableVersion }),
      ),
  });

  constructor(private readonly database: Database) {}

  pinnedBy(pin: Pin): Promise<Pinned> {
    const key = `${pin.operatorId}/${pin.tableId}/${pin.tableVersion}`;
    return this.cache.forceFetch(key, { context: pin });
  }
}
